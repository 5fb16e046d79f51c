#include "records/formats/csv_layout.hpp"

#include <arrow/csv/parser.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_set>

#include "pathsweep/records/spelling.hpp"
#include "records/cells/text.hpp"
#include "records/cells/values.hpp"
#include "records/limits.hpp"

namespace pathsweep::records {
namespace {

struct Row {
    std::vector<std::string> cells;
    std::size_t start = 0;
    std::size_t end = 0;

    /// Up to the last cell that has any text.
    [[nodiscard]] std::size_t used_width() const {
        std::size_t width = cells.size();
        while (width > 0 && cells[width - 1].empty()) --width;
        return width;
    }
};

/// The first rows that are not empty, whatever their widths.
std::vector<Row> first_rows(std::string_view text, char delimiter) {
    constexpr std::size_t kRowsBelowHeader = 10;
    arrow::csv::ParseOptions options;
    options.delimiter = delimiter;
    std::vector<Row> rows;
    std::size_t start = 0;
    for (std::size_t tried = 0; tried < kMaxLinesAboveHeader + 1 + kRowsBelowHeader; ++tried) {
        start = std::min(text.find_first_not_of("\r\n", start), text.size());
        arrow::csv::BlockParser parser(options, -1, -1, 1);
        std::uint32_t used = 0;
        if (!parser.ParseFinal(text.substr(start), &used).ok() || parser.num_rows() == 0) break;
        Row row{.start = start, .end = start + used};
        std::ignore = parser.VisitLastRow([&](const std::uint8_t* data, std::uint32_t size, bool) {
            std::string_view cell = trimmed({reinterpret_cast<const char*>(data), size});
            if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"')) {
                cell = cell.substr(1, cell.size() - 2);
            }
            row.cells.emplace_back(cell);
            return arrow::Status::OK();
        });
        start = row.end;
        const bool too_wide = row.cells.size() > kMaxColumns;
        if (row.used_width() > 0) rows.push_back(std::move(row));
        if (too_wide) break;
    }
    return rows;
}

/// The most frequent width from rows[first] on; of equally frequent ones, the greatest.
std::size_t usual_width(const std::vector<Row>& rows, std::size_t first) {
    std::map<std::size_t, std::size_t> counts;
    std::pair<std::size_t, std::size_t> best;
    for (std::size_t index = first; index < rows.size(); ++index) {
        const std::size_t width = rows[index].cells.size();
        best = std::max(best, {++counts[width], width});
    }
    return best.second;
}

bool is_value(std::string_view cell) {
    return read_date(cell).readable() || read_number(cell).readable();
}

/// A date, a number, or a cell that recurs from rows[data] on but for its digits, is no column's
/// name.
bool looks_like_data(const std::vector<Row>& rows, std::size_t header, std::size_t data) {
    const auto masked = [](std::string cell) {
        const bool had_digits = std::erase_if(cell, is_digit) > 0;
        return std::pair(had_digits, cell);
    };
    for (std::size_t column = 0; column < rows[header].cells.size(); ++column) {
        const std::string& cell = rows[header].cells[column];
        if (cell.empty()) continue;
        if (is_value(cell)) return true;
        for (std::size_t below = data; below < rows.size(); ++below) {
            const std::vector<std::string>& cells = rows[below].cells;
            if (column < cells.size() && masked(cells[column]) == masked(cell)) return true;
        }
    }
    return false;
}

/// Whether the cells of this column, from rows[first] on, are nearly all dates or numbers.
bool holds_values(const std::vector<Row>& rows, std::size_t first, std::size_t column) {
    std::size_t values = 0;
    std::size_t others = 0;
    for (std::size_t index = first; index < rows.size(); ++index) {
        if (column >= rows[index].cells.size()) continue;
        const std::string& cell = rows[index].cells[column];
        if (!marks_missing(cell)) ++(is_value(cell) ? values : others);
    }
    return values >= 3 && others <= kMaxFurtherHeaders;
}

/// Labels, units or a data dictionary's keys, or a rule of dashes. Such a row is like no row below
/// it, and has words where they have dates or numbers.
bool is_further_header(const std::vector<Row>& rows, std::size_t index) {
    if (looks_like_data(rows, index, index + 1)) return false;
    const std::vector<std::string>& cells = rows[index].cells;
    // A quote that is left in a cell means that the row goes on in the next line.
    const auto has_quote = [](const std::string& cell) { return cell.starts_with('"'); };
    if (std::ranges::any_of(cells, has_quote)) return false;
    const auto is_dashes = [](const std::string& cell) {
        return cell.find_first_not_of('-') == std::string::npos;
    };
    if (std::ranges::all_of(cells, is_dashes)) return true;
    for (std::size_t column = 0; column < cells.size(); ++column) {
        if (!marks_missing(cells[column]) && holds_values(rows, index + 1, column)) return true;
    }
    return false;
}

/// Some programs end the header with a delimiter but not the rows, or the reverse.
std::size_t data_width(const std::vector<Row>& rows, std::size_t header) {
    const std::size_t named = rows[header].used_width();
    const std::size_t width = usual_width(rows, header + 1);
    const bool rest_is_empty =
        std::all_of(rows.begin() + header + 1, rows.end(),
                    [&](const Row& row) { return row.used_width() <= named; });
    return width >= named && rest_is_empty ? width : rows[header].cells.size();
}

}  // namespace

std::size_t count_wanted(const std::vector<std::string>& names, const Wanted& wanted) {
    std::unordered_set<std::string> cells;
    for (const std::string& cell : names) cells.insert(column_key(cell));
    const auto is_in_row = [&](const std::string& name) {
        return cells.contains(column_key(name));
    };
    return std::ranges::count_if(wanted.named, is_in_row) +
           std::ranges::count_if(wanted.usual, is_in_row);
}

CsvLayout find_layout(std::string_view start, const Wanted& wanted) {
    CsvLayout layout;
    // Where no name is found, the likeliest header still serves to list the columns.
    std::tuple<std::size_t, bool, std::size_t> best_rank;
    for (const char delimiter : {',', ';', '\t', '|'}) {
        const std::vector<Row> rows = first_rows(start, delimiter);
        const std::size_t width = usual_width(rows, 0);
        for (std::size_t index = 0; index < std::min(rows.size(), kMaxLinesAboveHeader + 1);
             ++index) {
            const Row& row = rows[index];
            const std::size_t found = count_wanted(row.cells, wanted);
            const std::tuple rank{found, found > 0 || row.cells.size() == width,
                                  found > 0 ? row.used_width() : width};
            if (rank <= best_rank) continue;
            best_rank = rank;
            std::size_t last = index;
            while (last + 1 < rows.size() && last - index < kMaxFurtherHeaders &&
                   row.cells.size() <= kMaxColumns && is_further_header(rows, last + 1)) {
                ++last;
            }
            layout = {.delimiter = delimiter,
                      .names = row.cells,
                      .names_may_be_data = found < 2 && looks_like_data(rows, index, last + 1),
                      .further_headers = last - index,
                      .header_start = row.start,
                      .data_start = rows[last].end};
            layout.names.resize(data_width(rows, index));
        }
    }
    return layout;
}

void drop_spaces_before_quotes(std::string& text, char delimiter) {
    if (text.find('"') == std::string::npos || text.find(" \"") == std::string::npos) return;
    enum { field_start, bare, quoted, after_quote } state = field_start;
    std::size_t kept = 0;
    std::size_t field = 0;
    for (const char letter : text) {
        if (state == quoted) {
            if (letter == '"') state = after_quote;
        } else if (letter == '"' && state != bare) {
            if (state == field_start) kept = field;
            state = quoted;
        } else if (letter == delimiter || letter == '\n' || letter == '\r') {
            state = field_start;
            field = kept + 1;
        } else if (letter != ' ' || state == after_quote) {
            state = bare;
        }
        text[kept++] = letter;
    }
    text.resize(kept);
}

}  // namespace pathsweep::records
