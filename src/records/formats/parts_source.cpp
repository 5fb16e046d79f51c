// A table that Spark, Arrow or a warehouse wrote as a folder of files.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "records/formats/formats.hpp"
#include "records/limits.hpp"

namespace pathsweep::records {
namespace {

namespace fs = std::filesystem;

bool is_part(const fs::path& file) {
    const std::string extension = lowered(file.extension().string());
    const std::string name = file.filename().string();
    // Hive and Athena number their parts, and give them no extension.
    return extension == ".parquet" || extension == ".parq" || extension == ".pq" ||
           name.starts_with("part-") || (extension.empty() && is_digit(name.front()));
}

/// Sorted, which fixes the rows' numbers.
std::vector<fs::path> list_parts(const fs::path& folder) try {
    std::vector<fs::path> parts;
    std::size_t seen = 0;
    for (auto entry = fs::recursive_directory_iterator(
             folder, fs::directory_options::follow_directory_symlink);
         entry != fs::recursive_directory_iterator(); ++entry) {
        const std::string name = entry->path().filename().string();
        if (name == "_delta_log" || name == ".hoodie" || name.ends_with(".metadata.json")) {
            throw InputError(folder.string(),
                             "this is a Delta, Hudi or Iceberg table, whose folder also holds "
                             "rows that were deleted",
                             "export it as plain Parquet");
        }
        if (++seen > kMaxParts) {
            throw InputError(folder.string(),
                             fmt::format("there are more files than the limit of {}", kMaxParts),
                             "name the folder of one table, or write it in fewer parts");
        }
        if (name.starts_with('_') || name.starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (!entry->is_directory() && is_part(entry->path())) {
            parts.push_back(entry->path());
        }
    }
    if (parts.empty()) {
        throw InputError(folder.string(),
                         "this folder has no Parquet parts, and is neither OMOP nor MEDS",
                         "name the files of events in it");
    }
    std::ranges::sort(parts);
    return parts;
} catch (const fs::filesystem_error& error) {
    throw InputError(error.path1().empty() ? folder.string() : error.path1().string(),
                     "cannot read this folder: " + error.code().message(), "check its permissions");
}

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned byte = 0;
        const char* digits = text.data() + at + 1;
        const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                               std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        decoded += is_escape ? static_cast<char>(byte) : text[at];
        if (is_escape) at += 2;
    }
    return decoded;
}

/// The columns that a part's path gives, as in year=2019/ward=A/part-0.parquet.
std::map<std::string, std::string> partition_of(const fs::path& part, const fs::path& folder) {
    std::map<std::string, std::string> cells;
    for (const fs::path& step : part.parent_path().lexically_relative(folder)) {
        const std::string name = step.string();
        const std::size_t equals = name.find('=');
        if (equals == std::string::npos) continue;
        const std::string value = percent_decoded(name.substr(equals + 1));
        cells[percent_decoded(name.substr(0, equals))] =
            value == "__HIVE_DEFAULT_PARTITION__" ? "" : trimmed(value);
    }
    return cells;
}

class PartsSource final : public Source {
public:
    PartsSource(const fs::path& folder, Wanted wanted)
        : Source(folder), wanted_(std::move(wanted)), parts_(list_parts(folder)) {
        part_ = open_source(parts_.front(), wanted_);
        names = part_->names;
        nested = part_->nested;
        names_may_be_data = part_->names_may_be_data;
        may_have_decimal_commas = part_->may_have_decimal_commas;
        takes_long_cells = true;  // each part checks its own
        for (const auto& [name, cell] : partition_of(parts_.front(), path)) {
            if (!part_->find(name)) names.push_back(name);
        }
    }

private:
    /// Parts may order their columns differently.
    void find_columns(const std::vector<std::size_t>& columns) {
        const auto partition = partition_of(parts_[index_], path);
        stored_.clear();
        constants_.clear();
        for (const std::size_t column : columns) {
            const std::string& name = names[column];
            if (partition.contains(name) && !part_->find(name)) {
                constants_.emplace_back(partition.at(name));
            } else {
                constants_.emplace_back();
                stored_.push_back(part_->require(name, "give all parts the same columns"));
            }
        }
        if (stored_.empty()) stored_.push_back(0);  // to learn how many rows there are
    }

    bool read(const std::vector<std::size_t>& columns, Batch& batch) override {
        if (!part_) return false;
        if (constants_.empty()) find_columns(columns);
        if (!part_->next(stored_, batch_)) {
            part_ = ++index_ < parts_.size() ? open_source(parts_[index_], wanted_) : nullptr;
            constants_.clear();
            return true;
        }
        auto stored = batch_.columns.begin();
        for (std::size_t index = 0; index < columns.size(); ++index) {
            Cells& cells = batch.columns[index];
            if (!constants_[index]) {
                std::swap(cells, *stored++);
                continue;
            }
            cells.kind = Cells::Kind::indexed;
            cells.text.push_back(*constants_[index]);
            cells.indices.assign(batch_.size(), 0);
        }
        std::swap(batch.lines, batch_.lines);
        std::swap(batch.malformed, batch_.malformed);
        return true;
    }

    Wanted wanted_;
    std::vector<fs::path> parts_;
    std::size_t index_ = 0;
    std::unique_ptr<Source> part_;
    std::vector<std::size_t> stored_;                    ///< the columns to read from `part_`
    std::vector<std::optional<std::string>> constants_;  ///< for each column: what the path gives
    Batch batch_;
};

}  // namespace

std::unique_ptr<Source> open_parts(const fs::path& folder, const Wanted& wanted) {
    return std::make_unique<PartsSource>(folder, wanted);
}

}  // namespace pathsweep::records
