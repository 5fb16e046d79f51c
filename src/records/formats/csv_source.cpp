#include <arrow/csv/parser.h>
#include <arrow/util/utf8.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/text.hpp"
#include "records/cells/text.hpp"
#include "records/formats/csv_layout.hpp"
#include "records/formats/formats.hpp"
#include "records/limits.hpp"

namespace pathsweep::records {
namespace {

using arrow::csv::BlockParser;

template <class Visit>
void for_each_cell(const BlockParser& parser, std::size_t column, const Visit& visit) {
    std::size_t row = 0;
    std::ignore = parser.VisitColumn(static_cast<std::int32_t>(column),
                                     [&](const std::uint8_t* data, std::uint32_t size, bool) {
                                         visit(row++, {reinterpret_cast<const char*>(data), size});
                                         return arrow::Status::OK();
                                     });
}

/// A row of a block, in file order.
struct RowShape {
    bool malformed = false;
    bool empty = true;
    bool hides_rows = false;  ///< a stray quote has made one field of several rows
    std::int64_t inner_breaks = 0;
};

class CsvSource final : public Source {
public:
    CsvSource(const std::filesystem::path& file, TextStream stream, std::string start,
              const Wanted& wanted)
        : Source(file), stream_(std::move(stream)), text_(std::move(start)) {
        arrow::util::InitializeUTF8();
        const std::size_t last_break = text_.find_last_of("\r\n");
        require_utf8(std::string_view(text_).substr(0, last_break + 1));
        CsvLayout layout = find_layout(text_, wanted);
        if (layout.names.empty()) {
            throw InputError(path.string(), "this file is empty", "export the table again");
        }
        const std::string_view above = std::string_view(text_).substr(0, layout.header_start);
        line_ += count_line_breaks(above);
        if (!trimmed(above).empty()) {
            notes.push_back(
                fmt::format("The header is on line {}; the lines above it were skipped.", line_));
        }
        if (layout.names.size() > kMaxColumns) refuse_columns();
        if (layout.data_start == text_.size() && last_break + 1 != text_.size() &&
            stream_.append_to(text_)) {
            throw InputError(place_of(path, line_), "the header is longer than the limit of 1 MiB",
                             "check that this is a table, and that its quotes are closed");
        }
        if (layout.further_headers > 0) {
            notes.push_back(fmt::format("{} under the names {} skipped as part of the header.",
                                        counted(layout.further_headers, "row"),
                                        layout.further_headers == 1 ? "was" : "were"));
        }
        line_ = 1 + count_line_breaks(std::string_view(text_).substr(0, layout.data_start));
        text_.erase(0, layout.data_start);
        names = std::move(layout.names);
        names_may_be_data = layout.names_may_be_data;
        delimiter_ = layout.delimiter;
        may_have_decimal_commas = delimiter_ != ',';
    }

private:
    bool read(const std::vector<std::size_t>& columns, Batch& batch) override {
        if (ended_) return false;
        ended_ = !stream_.append_to(text_);
        if (ended_) text_ += '\n';
        drop_spaces_before_quotes(text_, delimiter_);

        std::vector<std::pair<std::size_t, RowShape>> malformed;
        BlockParser parser(parse_options(malformed), static_cast<std::int32_t>(names.size()), 0,
                           std::numeric_limits<std::int32_t>::max());
        // A last CR may be half of a CRLF.
        std::string_view block(text_.data(), text_.size() - (text_.ends_with('\r') ? 1 : 0));
        std::uint32_t used = 0;
        if (!parser.Parse(block, &used).ok()) {
            throw InputError(place_of(path, line_), "the rows from here on are not delimited text",
                             "export the table again");
        }
        block = block.substr(0, used);
        require_utf8(block);

        const bool one_line_a_row =
            malformed.empty() && count_line_breaks(block) == parser.num_rows();
        if (!one_line_a_row || !take_plain_rows(parser, columns, batch)) {
            take_rows(parser, shapes_of(parser, malformed), columns, batch);
        }
        text_.erase(0, used);
        if (ended_ && !text_.empty()) refuse_open_quote();
        if (text_.size() > kMaxRowBytes) {
            throw InputError(
                place_of(path, line_),
                fmt::format("this row is longer than the limit of {} MiB", kMaxRowBytes >> 20U),
                "look for a quote that is never closed");
        }
        return true;
    }

    [[nodiscard]] arrow::csv::ParseOptions parse_options(
        std::vector<std::pair<std::size_t, RowShape>>& malformed) const {
        arrow::csv::ParseOptions options;
        options.delimiter = delimiter_;
        options.newlines_in_values = true;
        options.ignore_empty_lines = false;  // they count as lines
        options.invalid_row_handler = [&malformed, this](const arrow::csv::InvalidRow& row) {
            const std::int64_t breaks = count_line_breaks(trimmed(row.text));
            const std::string padding{delimiter_, ' ', '\t', '"', '\r', '\n', '\x1A'};
            const bool empty = row.text.find_first_not_of(padding) == std::string_view::npos;
            malformed.emplace_back(row.number, RowShape{.malformed = true,
                                                        .empty = empty,
                                                        .hides_rows = breaks > 0,
                                                        .inner_breaks = breaks});
            return arrow::csv::InvalidRowResult::Skip;
        };
        return options;
    }

    /// The usual block needs no look at the other columns. False if some row may be empty.
    bool take_plain_rows(const BlockParser& parser, const std::vector<std::size_t>& columns,
                         Batch& batch) {
        bool filled = true;
        for_each_cell(parser, columns.front(), [&](std::size_t, std::string_view cell) {
            filled = filled && !trimmed(cell).empty();
        });
        if (!filled) return false;
        for (std::size_t index = 0; index < columns.size(); ++index) {
            for_each_cell(parser, columns[index], [&](std::size_t, std::string_view cell) {
                batch.columns[index].text.push_back(trimmed(cell));
            });
        }
        batch.lines.push_back(line_, parser.num_rows());
        line_ += parser.num_rows();
        return true;
    }

    /// Whether each line of this cell has just the delimiters that a row of its own would have.
    [[nodiscard]] bool is_run_of_rows(std::string_view cell, std::size_t column) const {
        std::size_t field = column;
        char previous = 0;
        for (const char letter : cell) {
            if (letter == delimiter_) ++field;
            const bool ends_line = letter == '\r' || letter == '\n';
            if (ends_line && previous != '\r' && previous != '\n') {
                if (field + 1 != names.size()) return false;
                field = 0;
            }
            previous = letter;
        }
        return field == column;
    }

    [[nodiscard]] std::vector<RowShape> shapes_of(
        const BlockParser& parser,
        const std::vector<std::pair<std::size_t, RowShape>>& malformed) const {
        std::vector<RowShape> shapes(parser.total_num_rows());
        for (const auto& [row, shape] : malformed) shapes[row] = shape;
        for (std::size_t column = 0; column < names.size(); ++column) {
            auto shape = shapes.begin();
            for_each_cell(parser, column, [&](std::size_t, std::string_view cell) {
                while (shape->malformed) ++shape;
                const std::int64_t breaks = count_line_breaks(cell);
                shape->empty = shape->empty && trimmed(cell).empty();
                shape->hides_rows |= breaks > 0 && is_run_of_rows(cell, column);
                shape->inner_breaks += breaks;
                ++shape;
            });
        }
        return shapes;
    }

    void take_rows(const BlockParser& parser, const std::vector<RowShape>& shapes,
                   const std::vector<std::size_t>& columns, Batch& batch) {
        for (const RowShape& shape : shapes) {
            if (shape.hides_rows) refuse_open_quote();
            if (!shape.empty && shape.malformed) batch.malformed.push_back(batch.size());
            if (!shape.empty) batch.lines.push_back(line_);
            line_ += 1 + shape.inner_breaks;
        }
        std::vector<std::string_view> cells(parser.num_rows());
        for (std::size_t index = 0; index < columns.size(); ++index) {
            for_each_cell(parser, columns[index],
                          [&](std::size_t row, std::string_view cell) { cells[row] = cell; });
            auto cell = cells.begin();
            for (const RowShape& shape : shapes) {
                const std::string_view text = shape.malformed ? "" : trimmed(*cell++);
                if (!shape.empty) batch.columns[index].text.push_back(text);
            }
        }
    }

    /// `text` starts on the current line.
    void require_utf8(std::string_view text) const {
        if (arrow::util::ValidateUTF8(text)) return;
        std::size_t start = 0;
        for (std::size_t end = 0; end != std::string_view::npos; start = end + 1) {
            end = text.find_first_of("\r\n", start);
            if (!arrow::util::ValidateUTF8(text.substr(start, end - start))) break;
        }
        throw InputError(place_of(path, line_ + count_line_breaks(text.substr(0, start))),
                         "this line is not UTF-8 text",
                         "name the file's encoding with --encoding (data.encoding), such as "
                         "windows-1252 or utf-16");
    }

    [[noreturn]] void refuse_open_quote() const {
        throw InputError(place_of(path, line_),
                         "a quote opens in this row and is not closed there, which hides the "
                         "rows below it",
                         "close or remove the quote; inside quotes, write a quote twice");
    }

    TextStream stream_;
    std::string text_;  ///< read but not parsed; it starts a row
    char delimiter_ = ',';
    std::int64_t line_ = 1;  ///< where `text_` starts
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<Source> open_csv(const std::filesystem::path& path, TextStream stream,
                                 std::string start, const Wanted& wanted) {
    return std::make_unique<CsvSource>(path, std::move(stream), std::move(start), wanted);
}

}  // namespace pathsweep::records
