// SAS, Stata and SPSS files, through ReadStat.

#include <arrow/util/utf8.h>
#include <fmt/format.h>
#include <readstat.h>

#include <array>
#include <cmath>
#include <exception>
#include <fstream>
#include <set>
#include <utility>

#include "records/cells/values.hpp"
#include "records/formats/formats.hpp"
#include "records/formats/statistical_dates.hpp"
#include "records/limits.hpp"

namespace pathsweep::records {
namespace {

using Parse = readstat_error_t (*)(readstat_parser_t*, const char*, void*);

struct Dialect {
    const char* name;
    Parse parse;
};

/// In the order of `Package`.
constexpr std::array<Dialect, 5> kDialects{{{"SAS", readstat_parse_sas7bdat},
                                            {"SAS transport", readstat_parse_xport},
                                            {"Stata", readstat_parse_dta},
                                            {"SPSS", readstat_parse_sav},
                                            {"SPSS portable", readstat_parse_por}}};

struct Variable {
    bool is_text = false;
    bool single_precision = false;
    std::optional<Calendar> calendar;
    std::string label_set;
    std::vector<Cells*> takers;  ///< the columns that are filled from it
};

/// Value labels, by the value that they stand for.
struct LabelSet {
    std::map<double, std::string> of_number;
    std::map<std::string, std::string, std::less<>> of_text;
};

/// Two values with one label must stay two ids or codes.
template <class Labels>
void keep_apart(Labels& labels) {
    std::multiset<std::string> all;
    for (const auto& [value, label] : labels) all.insert(label);
    for (auto& [value, label] : labels) {
        if (all.count(label) > 1) label += fmt::format(" ({})", value);
    }
}

/// ReadStat pushes a whole file at its caller, so the file is parsed once for its columns, and
/// once more for one batch of all rows.
class StatisticalSource final : public Source {
public:
    StatisticalSource(const std::filesystem::path& file, Package package, Wanted wanted)
        : Source(file), package_(package), wanted_(std::move(wanted)) {
        arrow::util::InitializeUTF8();
        const Parser parser = make_parser();
        readstat_set_metadata_handler(parser.get(), handler<&StatisticalSource::check_size>);
        readstat_set_variable_handler(parser.get(), handler<&StatisticalSource::add_variable>);
        readstat_set_value_label_handler(parser.get(), handler<&StatisticalSource::add_label>);
        run(parser, dialect(), path);
        if (package == Package::sas || package == Package::sas_transport) read_catalogue();
        for (auto& [name, labels] : label_sets_) {
            keep_apart(labels.of_number);
            keep_apart(labels.of_text);
        }
    }

private:
    using Parser = std::unique_ptr<readstat_parser_t, void (*)(readstat_parser_t*)>;

    /// Calls a member for ReadStat, whose last argument is the source. An exception must not pass
    /// through C.
    template <auto Member, class... Arguments>
    static int handler(Arguments... arguments) {
        auto& source = *static_cast<StatisticalSource*>(
            std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)));
        try {
            return (source.*Member)(arguments...);
        } catch (...) {
            source.failure_ = std::current_exception();
            return READSTAT_HANDLER_ABORT;
        }
    }

    [[nodiscard]] const Dialect& dialect() const { return kDialects[static_cast<int>(package_)]; }

    [[nodiscard]] Parser make_parser() const {
        Parser parser(readstat_parser_init(), &readstat_parser_free);
        if (!is_utf8_name(wanted_.encoding)) {
            readstat_set_file_character_encoding(parser.get(), wanted_.encoding.c_str());
        }
        return parser;
    }

    void run(const Parser& parser, const Dialect& format, const std::filesystem::path& file) {
        const readstat_error_t error = format.parse(parser.get(), file.c_str(), this);
        if (failure_) std::rethrow_exception(failure_);
        if (error == READSTAT_OK) return;
        throw InputError(
            file.string(),
            fmt::format("cannot read this {} file: {}", format.name, readstat_error_message(error)),
            "if it is cut off or damaged, copy it again; if its text is not in the encoding that "
            "it states, name that with --encoding");
    }

    /// SAS keeps value labels in a file of their own.
    void read_catalogue() {
        for (const auto& file : {std::filesystem::path(path).replace_extension(".sas7bcat"),
                                 path.parent_path() / "formats.sas7bcat"}) {
            if (!exists(file)) continue;
            const Parser parser = make_parser();
            readstat_set_value_label_handler(parser.get(), handler<&StatisticalSource::add_label>);
            run(parser, {"SAS catalogue", readstat_parse_sas7bcat}, file);
            notes.emplace_back("Value labels were taken from the SAS catalogue beside the file.");
            return;
        }
    }

    [[nodiscard]] std::string_view checked_text(const char* text) const {
        const std::string_view cell = trimmed(text != nullptr ? text : "");
        if (arrow::util::ValidateUTF8(cell)) return cell;
        throw InputError(path.string(), "this file's text is not UTF-8",
                         "name its encoding with --encoding (data.encoding), such as windows-1252");
    }

    int check_size(readstat_metadata_t* metadata, void* /*source*/) {
        if (std::cmp_greater(metadata->var_count, kMaxColumns)) refuse_columns();
        expected_rows = std::max<std::int64_t>(metadata->row_count, 0);
        return READSTAT_HANDLER_OK;
    }

    int add_variable(int /*index*/, readstat_variable_t* variable, const char* label_set,
                     void* /*source*/) {
        if (names.size() == kMaxColumns) refuse_columns();
        names.emplace_back(checked_text(variable->name));
        const bool is_text =
            readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_STRING;
        variables_.push_back(
            {.is_text = is_text,
             .single_precision = variable->type == READSTAT_TYPE_FLOAT,
             .calendar = is_text ? std::nullopt : calendar_of(package_, variable->format),
             .label_set = label_set != nullptr ? label_set : ""});
        return READSTAT_HANDLER_OK;
    }

    int add_label(const char* label_set, readstat_value_t value, const char* label,
                  void* /*source*/) {
        const std::string_view text = checked_text(label);
        if (text.empty()) return READSTAT_HANDLER_OK;
        LabelSet& labels = label_sets_[label_set];
        if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING) {
            labels.of_text.emplace(checked_text(readstat_string_value(value)), text);
        } else if (const double number = readstat_double_value(value); !std::isnan(number)) {
            labels.of_number.emplace(number, text);
        }
        return READSTAT_HANDLER_OK;
    }

    int choose_variable(int index, readstat_variable_t* /*variable*/, const char* /*label_set*/,
                        void* /*source*/) {
        return variables_.at(index).takers.empty() ? READSTAT_HANDLER_SKIP_VARIABLE
                                                   : READSTAT_HANDLER_OK;
    }

    int add_value(int /*row*/, readstat_variable_t* stored, readstat_value_t value,
                  void* /*source*/) {
        const Variable& variable = variables_.at(stored->index);
        const bool is_missing = readstat_value_is_missing(value, stored) != 0;
        if (variable.is_text) {
            std::string_view cell = is_missing ? "" : checked_text(readstat_string_value(value));
            if (const auto set = label_sets_.find(variable.label_set); set != label_sets_.end()) {
                const auto label = set->second.of_text.find(cell);
                if (label != set->second.of_text.end() && !cell.empty()) cell = label->second;
            }
            for (Cells* cells : variable.takers) cells->text.push_back(cell);
            return READSTAT_HANDLER_OK;
        }
        double number = is_missing ? kMissing : readstat_double_value(value);
        if (variable.calendar && !std::isnan(number)) number = variable.calendar->seconds(number);
        for (Cells* cells : variable.takers) cells->values.push_back(number);
        return READSTAT_HANDLER_OK;
    }

    void prepare(Variable& variable, Cells& cells) {
        variable.takers.push_back(&cells);
        if (variable.is_text) return;
        cells.single_precision = variable.single_precision;
        cells.kind = !variable.calendar             ? Cells::Kind::numbers
                     : variable.calendar->has_clock ? Cells::Kind::moments
                                                    : Cells::Kind::dates;
        if (const auto set = label_sets_.find(variable.label_set); set != label_sets_.end()) {
            cells.labels = std::make_shared<std::map<double, std::string>>(set->second.of_number);
        }
    }

    bool read(const std::vector<std::size_t>& columns, Batch& batch) override {
        if (std::exchange(ended_, true)) return false;
        for (std::size_t index = 0; index < columns.size(); ++index) {
            prepare(variables_[columns[index]], batch.columns[index]);
        }
        const Parser parser = make_parser();
        readstat_set_row_limit(parser.get(), static_cast<long>(wanted_.sample_rows));
        readstat_set_variable_handler(parser.get(), handler<&StatisticalSource::choose_variable>);
        readstat_set_value_handler(parser.get(), handler<&StatisticalSource::add_value>);
        run(parser, dialect(), path);
        const std::size_t rows = batch.columns.front().size();
        const auto is_whole = [&](const Cells& cells) { return cells.size() == rows; };
        if (!std::ranges::all_of(batch.columns, is_whole) || lacks_its_end()) {
            throw InputError(path.string(), "this file is cut off", "copy or export it again");
        }
        batch.lines.push_back(1, rows);
        return true;
    }

    /// ReadStat misses two cuts. A SAS transport file does not state its rows, but is made of whole
    /// records of 80 bytes. A Stata file may have lost only its value labels, which come last.
    [[nodiscard]] bool lacks_its_end() const {
        if (package_ == Package::sas_transport) return file_size(path) % 80 != 0;
        std::ifstream file(path, std::ios::binary);
        if (package_ != Package::stata || file.peek() != '<') return false;
        std::string last(64, ' ');
        file.seekg(-std::ssize(last), std::ios::end).read(last.data(), std::ssize(last));
        return last.find("</stata_dta>") == std::string::npos;
    }

    Package package_;
    Wanted wanted_;
    std::vector<Variable> variables_;
    std::map<std::string, LabelSet> label_sets_;
    std::exception_ptr failure_;
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<Source> open_statistical(const std::filesystem::path& path, Package package,
                                         const Wanted& wanted) {
    return std::make_unique<StatisticalSource>(path, package, wanted);
}

}  // namespace pathsweep::records
