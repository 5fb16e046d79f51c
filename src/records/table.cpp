#include "pathsweep/records/table.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "pathsweep/core/error.hpp"
#include "records/cells/text.hpp"
#include "records/cells/values.hpp"
#include "records/formats/source.hpp"

namespace pathsweep::records {
namespace {

[[noreturn]] void refuse_cell(const Table& table, std::size_t column, std::size_t row,
                              std::string_view expected) {
    throw InputError(table.place(row),
                     fmt::format("{} is not {}", shown(table.columns[column][row]), expected),
                     "correct the value, or export the table again");
}

void take_as_text(Cells& cells, TextColumn& text) {
    if (cells.kind == Cells::Kind::text) {
        std::swap(text, cells.text);
        return;
    }
    text.clear();
    for (std::size_t row = 0; row < cells.size(); ++row) text.push_back(cells.spelled(row));
}

}  // namespace

std::string Table::place(std::size_t row) const { return place_of(path, lines[row]); }

std::int64_t Table::integer(std::size_t column, std::size_t row) const {
    std::string_view cell = columns[column][row];
    // pandas writes whole numbers so, in a column that has a missing value.
    if (cell.ends_with(".0")) cell.remove_suffix(2);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
    if (error != std::errc() || end != cell.end())
        refuse_cell(*this, column, row, "a whole number");
    return value;
}

double Table::number(std::size_t column, std::size_t row) const {
    const double value = read_plain_number(columns[column][row]);
    if (value == kUnreadable) refuse_cell(*this, column, row, "a finite number");
    return value;
}

double Table::date(std::size_t column, std::size_t row) const {
    const Readings date = read_date(columns[column][row]);
    if (!date.readable() || date.first != date.second) {
        refuse_cell(*this, column, row, "a date such as 2019-01-13");
    }
    return date.first;
}

void scan_table(const std::filesystem::path& path, const std::vector<std::string>& required,
                const std::vector<std::string>& optional,
                const std::function<void(const Table&)>& take) {
    const auto source = open_source(path, {.named = required, .usual = optional});
    std::vector<std::size_t> columns;
    columns.reserve(required.size() + optional.size());
    for (const std::string& name : required) {
        columns.push_back(
            source->require(name, "add the column, or check that this is the right file"));
    }
    std::vector<std::size_t> absent;
    for (const std::string& name : optional) {
        if (const auto column = source->find(name)) {
            columns.push_back(*column);
        } else {
            absent.push_back(columns.size() + absent.size());
        }
    }
    Table table{.path = path};
    for (Batch batch; source->next(columns, batch);) {
        if (!batch.malformed.empty()) {
            throw InputError(
                batch.lines.place(batch.malformed.front()),
                fmt::format("this row does not have the header's {} fields", source->names.size()),
                "correct the row, or export the table again");
        }
        table.columns.resize(columns.size());
        for (std::size_t column = 0; column < columns.size(); ++column) {
            take_as_text(batch.columns[column], table.columns[column]);
        }
        for (const std::size_t position : absent) {
            TextColumn& cells = *table.columns.emplace(table.columns.begin() + position);
            while (cells.size() < batch.size()) cells.push_back("");
        }
        table.lines.resize(batch.size());
        for (std::size_t row = 0; row < batch.size(); ++row) table.lines[row] = batch.lines[row];
        take(table);
    }
}

Table read_table(const std::filesystem::path& path, const std::vector<std::string>& required,
                 const std::vector<std::string>& optional) {
    Table table{.path = path,
                .columns = std::vector<TextColumn>(required.size() + optional.size())};
    scan_table(path, required, optional, [&](const Table& batch) {
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            for (std::size_t row = 0; row < batch.row_count(); ++row) {
                table.columns[column].push_back(batch.columns[column][row]);
            }
        }
        table.lines.insert(table.lines.end(), batch.lines.begin(), batch.lines.end());
    });
    return table;
}

}  // namespace pathsweep::records
