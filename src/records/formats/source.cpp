#include "records/formats/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "pathsweep/core/error.hpp"
#include "pathsweep/records/spelling.hpp"
#include "records/cells/text.hpp"
#include "records/limits.hpp"

namespace pathsweep::records {

std::string list_names(const std::vector<std::string>& names) {
    constexpr std::size_t kMost = 60;
    std::string list;
    for (std::size_t index = 0; index < std::min(names.size(), kMost); ++index) {
        list += (index == 0 ? "" : ", ") + shown(names[index]);
    }
    return names.size() > kMost ? fmt::format("{} and {} more", list, names.size() - kMost) : list;
}

std::optional<std::size_t> Source::find(std::string_view name) const {
    const std::vector<std::size_t> found = columns_named(names, name);
    if (found.size() > 1) {
        throw InputError(path.string(),
                         fmt::format("columns {} and {} are both named {}", found[0] + 1,
                                     found[1] + 1, shown(name)),
                         "rename or remove one of them");
    }
    if (!found.empty()) return found.front();
    if (!name.contains(',')) return std::nullopt;
    for (const std::string& other : split(name, ',')) {
        if (const auto column = find(other)) return column;
    }
    return std::nullopt;
}

Problem Source::lacks(std::string_view name, const std::string& remedy) const {
    if (names_may_be_data) {
        return {
            path.string(),
            fmt::format("no column is named {}, and the first row looks like data", shown(name)),
            "add a header line that names the columns"};
    }
    return {
        path.string(),
        fmt::format("no column is named {}; the columns are {}", shown(name), list_names(names)),
        remedy};
}

std::size_t Source::require(std::string_view name, const std::string& remedy) const {
    if (const auto column = find(name)) return *column;
    throw InputError({lacks(name, remedy)});
}

std::vector<std::size_t> Source::flat_columns() const {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < names.size(); ++column) {
        if (!names[column].empty() && !std::ranges::binary_search(nested, column)) {
            columns.push_back(column);
        }
    }
    return columns;
}

bool Source::next(const std::vector<std::size_t>& columns, Batch& batch) {
    for (const std::size_t column : columns) {
        if (!std::ranges::binary_search(nested, column)) continue;
        throw InputError(path.string(),
                         fmt::format("column {} holds lists or records", shown(names[column])),
                         "export one row an event, with one value in each column");
    }
    batch.columns.resize(columns.size());
    for (Cells& column : batch.columns) column.clear();
    batch.lines = {};
    batch.lines.enter(path);
    batch.malformed.clear();
    if (!read(columns, batch)) return false;
    for (std::size_t column = 0; column < columns.size() && !takes_long_cells; ++column) {
        const Cells& cells = batch.columns[column];
        for (std::size_t word = 0; word < cells.text.size(); ++word) {
            if (cells.text[word].size() <= kMaxFieldBytes) continue;
            throw InputError(
                cells.kind == Cells::Kind::text ? batch.lines.place(word) : path.string(),
                fmt::format("a value of {} is longer than the limit of {} bytes",
                            shown(names[columns[column]]), kMaxFieldBytes),
                "choose a column of codes, not of free text");
        }
    }
    return true;
}

void Source::refuse_columns() const {
    throw InputError(path.string(),
                     fmt::format("there are more columns than the limit of {}", kMaxColumns),
                     "export one row an event, with only the columns that you need");
}

}  // namespace pathsweep::records
