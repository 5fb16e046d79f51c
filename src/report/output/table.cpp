#include "report/output/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "pathsweep/core/csv_writer.hpp"
#include "report/output/cells.hpp"
#include "report/output/text.hpp"

namespace pathsweep::report {
namespace {

constexpr std::size_t kLettersOfCell = 160;

std::string_view class_of(const Column& column) {
    if (column.kind == Column::Kind::text) return "";
    return column.kind == Column::Kind::number ? " class=number" : " class=detail";
}

}  // namespace

Cell text_cell(std::string_view text) {
    return {std::string(text), escape_markup(shorten(text, kLettersOfCell))};
}

Cell count_cell(const publish::Count& count) { return {cell(count), count_text(count)}; }

Cell share_cell(std::optional<double> share) {
    return share ? Cell{fmt::format("{:.4g}", *share), escape_markup(percent(*share))} : Cell{};
}

Cell number_cell(std::optional<double> number, int decimals) {
    return number ? text_cell(fmt::format("{:.{}f}", *number, decimals)) : Cell{};
}

Cell time_cell(const std::optional<publish::Gap>& time, TimeScale scale) {
    return time ? Cell{gap_cell(*time, scale), format_gap(time->time, scale)} : Cell{};
}

std::string Table::csv() const {
    CsvWriter writer;
    for (const Column& column : columns) {
        if (!column.key.empty()) writer.cell(column.key);
    }
    writer.end_row();
    for (const Row& row : rows) {
        for (std::size_t at = 0; at < columns.size(); ++at) {
            if (!columns[at].key.empty()) writer.cell(row.cells[at].value);
        }
        writer.end_row();
    }
    return std::move(writer).text();
}

std::string Table::html(std::string_view part) const {
    std::vector<const Row*> own;
    for (const Row& row : rows) {
        if (row.part == part) own.push_back(&row);
    }
    if (own.empty()) return "";
    std::string text = fmt::format(R"(<div class="table"><table data-file="{}"><thead><tr>)", file);
    std::vector<std::size_t> shown;
    for (std::size_t at = 0; at < columns.size(); ++at) {
        const Column& column = columns[at];
        const auto is_empty = [&](const Row* row) { return row->cells[at].markup.empty(); };
        if (column.heading.empty() || std::ranges::all_of(own, is_empty)) continue;
        shown.push_back(at);
        text += fmt::format(R"(<th scope="col" data-column="{}"{}>{})", column.key,
                            class_of(column), escape_markup(column.heading));
    }
    text += "<tbody>\n";
    // End tags of rows and cells are optional, and would be a tenth of a large page.
    for (const Row* row : own) {
        text += row->id.empty() ? "<tr>" : fmt::format(R"(<tr id="{}">)", row->id);
        for (const std::size_t at : shown) {
            const auto& [value, markup] = row->cells[at];
            text += fmt::format("<td{}", class_of(columns[at]));
            const std::string escaped = escape_markup(shorten(value, kLettersOfCell));
            if (escaped != markup) text += fmt::format(R"( data-value="{}")", escaped);
            text += ">" + markup;
        }
        text += '\n';
    }
    return text +
           fmt::format(R"(</table></div><p class="file">In full: <a href="{0}">{0}</a></p>)", file);
}

}  // namespace pathsweep::report
