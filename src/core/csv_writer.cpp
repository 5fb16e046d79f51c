#include "pathsweep/core/csv_writer.hpp"

#include <algorithm>
#include <cmath>

#include "pathsweep/core/event_log.hpp"

namespace pathsweep {
namespace {

bool reads_as_formula(std::string_view text) {
    if (text.empty()) return false;
    if (text[0] == '-' || text[0] == '+') {
        return text.find_first_not_of("0123456789.", 1) != std::string_view::npos;
    }
    return text[0] == '=' || text[0] == '@' || text[0] == '\t' || text[0] == '\r';
}

/// Some spreadsheets split at semicolons and tabs too.
bool needs_quotes(char letter) {
    return letter == ',' || letter == ';' || letter == '\t' || letter == '"' || letter == '\r' ||
           letter == '\n';
}

}  // namespace

void CsvWriter::cell(std::string_view text) {
    start_cell();
    const bool quoted = std::ranges::any_of(text, needs_quotes);
    if (quoted) text_ += '"';
    if (reads_as_formula(text)) text_ += '\'';
    if (!quoted) {
        text_ += text;
        return;
    }
    for (const char letter : text) {
        if (letter == '"') text_ += '"';
        text_ += letter;
    }
    text_ += '"';
}

void CsvWriter::end_row() {
    text_ += '\n';
    row_started_ = false;
}

void CsvWriter::start_cell() {
    if (row_started_) text_ += ',';
    row_started_ = true;
}

void add_variables(CsvWriter& csv, const EventLog& events, std::size_t event) {
    for (const CategoricalVariable& variable : events.categorical) {
        const std::int32_t code = variable.codes[event];
        csv.cell(code == kMissingCode ? std::string_view() : variable.vocabulary[code]);
    }
    for (const NumericVariable& variable : events.numeric) {
        std::isnan(variable.values[event]) ? csv.cell("") : csv.cell(variable.values[event]);
    }
}

}  // namespace pathsweep
