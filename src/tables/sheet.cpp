#include "pathsweep/tables/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "pathsweep/core/csv_writer.hpp"
#include "pathsweep/core/error.hpp"

namespace pathsweep::tables {
namespace {

using Sink = std::function<void(std::string_view)>;

class Escaper {
public:
    explicit Escaper(Format format) {
        std::fill_n(spellings_.begin(), ' ', " ");
        spellings_[0x7F] = " ";
        const std::string_view backslashed = format == Format::markdown ? "\\`*_[]<>|&~$#"
                                             : format == Format::latex  ? "&%$#_{}"
                                                                        : "";
        for (const unsigned char letter : backslashed) {
            spellings_[letter] = {'\\', static_cast<char>(letter)};
        }
        if (format != Format::latex) return;
        for_latex_ = true;
        for (const auto& [letter, name] :
             {std::pair<unsigned char, const char*>{'\\', "\\textbackslash{}"},
              {'~', "\\textasciitilde{}"},
              {'^', "\\textasciicircum{}"},
              {'<', "\\textless{}"},
              {'>', "\\textgreater{}"},
              {'|', "\\textbar{}"},
              {'[', "{[}"},
              {']', "{]}"},
              {'*', "{*}"}}) {
            spellings_[letter] = name;
        }
    }

    [[nodiscard]] std::string operator()(std::string text) const {
        const auto is_plain = [&](unsigned char letter) { return spellings_[letter].empty(); };
        if (std::ranges::all_of(text, is_plain)) return with_plus_minus(std::move(text));
        std::string escaped;
        for (const unsigned char letter : text) {
            escaped += is_plain(letter) ? std::string(1, letter) : spellings_[letter];
        }
        return with_plus_minus(std::move(escaped));
    }

private:
    [[nodiscard]] std::string with_plus_minus(std::string text) const {
        constexpr std::string_view kSign = "±";
        for (std::size_t at = 0; for_latex_ && (at = text.find(kSign, at)) != std::string::npos;) {
            text.replace(at, kSign.size(), "$\\pm$");
        }
        return text;
    }

    bool for_latex_ = false;
    std::array<std::string, 256> spellings_;  ///< empty for a letter that stands for itself
};

std::size_t width_of(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

void write_csv(const Sheet& sheet, const Sink& sink) {
    constexpr std::size_t kRowsAtOnce = 1024;
    CsvWriter csv;
    for (const std::string& name : sheet.header) csv.cell(name);
    csv.end_row();
    for (std::size_t row = 0; row < sheet.row_count; ++row) {
        for (const store::Cell& cell : sheet.row(row)) {
            const auto* number = std::get_if<double>(&cell);
            if (number == nullptr) {
                csv.cell(std::get<std::string>(cell));
            } else if (std::isnan(*number)) {
                csv.cell("");
            } else {
                csv.cell(*number);
            }
        }
        csv.end_row();
        if (row % kRowsAtOnce != 0) continue;
        sink(csv.text());
        csv = {};
    }
    sink(csv.text());
}

/// The lines of a text, Markdown or LaTeX table, padded to their columns' widths.
class Aligner {
public:
    static constexpr std::size_t kHeader = ~std::size_t{0};

    Aligner(const Sheet& sheet, Format format)
        : best_(sheet.best),
          escape_(format),
          format_(format),
          text_columns_(sheet.text_columns),
          widths_(sheet.header.size(), 3) {
        measure(Row(sheet.header.begin(), sheet.header.end()), kHeader);
        for (std::size_t row = 0; row < sheet.row_count; ++row) measure(sheet.row(row), row);
    }

    /// It lasts until the next call.
    [[nodiscard]] std::string_view line(Row row, std::size_t index = kHeader) {
        const bool markdown = format_ == Format::markdown;
        const std::string_view between =
            markdown ? " | " : (format_ == Format::latex ? " & " : "  ");
        line_ = markdown ? "| " : "";
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string cell = spell(row[column], index, column);
            const std::size_t padding = widths_[column] - width_of(cell);
            if (column > 0) line_ += between;
            if (column >= text_columns_) line_.append(padding, ' ');
            line_ += cell;
            if (column < text_columns_) line_.append(padding, ' ');
        }
        if (format_ == Format::text) line_.erase(line_.find_last_not_of(' ') + 1);
        return line_ += markdown ? " |\n" : (format_ == Format::latex ? " \\\\\n" : "\n");
    }

    [[nodiscard]] Row markdown_rule() const {
        Row rule;
        for (const std::size_t width : widths_) {
            rule.emplace_back(std::string(width - 1, '-') +
                              (rule.size() < text_columns_ ? '-' : ':'));
        }
        return rule;
    }

private:
    [[nodiscard]] std::string spell(store::Cell& cell, std::size_t row, std::size_t column) const {
        auto* text = std::get_if<std::string>(&cell);
        if (text == nullptr) return store::to_text(cell);
        std::string spelled = escape_(std::move(*text));
        if (format_ != Format::latex || !best_.contains({row, column})) return spelled;
        spelled.insert(std::min(spelled.find(' '), spelled.size()), "}");
        return "\\textbf{" + spelled;
    }

    void measure(Row row, std::size_t index) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths_[column] =
                std::max(widths_[column], width_of(spell(row[column], index, column)));
        }
    }

    const std::set<std::pair<std::size_t, std::size_t>>& best_;
    Escaper escape_;
    Format format_;
    std::size_t text_columns_;
    std::vector<std::size_t> widths_;
    std::string line_;
};

void write(const Sheet& sheet, Format format, const Sink& sink) {
    if (format == Format::csv) return write_csv(sheet, sink);
    Aligner aligner(sheet, format);
    if (format == Format::latex) {
        sink(fmt::format("\\begin{{tabular}}{{{}{}}}\n\\toprule\n",
                         std::string(sheet.text_columns, 'l'),
                         std::string(sheet.header.size() - sheet.text_columns, 'r')));
    }
    sink(aligner.line(Row(sheet.header.begin(), sheet.header.end())));
    if (format == Format::markdown) sink(aligner.line(aligner.markdown_rule()));
    if (format == Format::latex) sink("\\midrule\n");
    for (std::size_t row = 0; row < sheet.row_count; ++row) sink(aligner.line(sheet.row(row), row));
    if (format == Format::latex) sink("\\bottomrule\n\\end{tabular}\n");
    const Escaper escape(format);
    for (const std::string& note : sheet.notes) {
        if (format != Format::text || &note == sheet.notes.data()) sink("\n");
        sink(escape(note) + '\n');
    }
}

}  // namespace

void Sheet::set_rows(std::vector<Row> rows) {
    row_count = rows.size();
    row = [rows = std::move(rows)](std::size_t index) { return rows[index]; };
}

Format parse_format(std::string_view name) {
    if (name == "text") return Format::text;
    if (name == "csv") return Format::csv;
    if (name == "markdown") return Format::markdown;
    if (name == "latex") return Format::latex;
    throw InputError("--format", fmt::format("\"{}\" is not allowed", name),
                     "it must be one of text, csv, markdown, latex");
}

std::string render(const Sheet& sheet, Format format) {
    std::string text;
    write(sheet, format, [&](std::string_view part) { text += part; });
    return text;
}

void stream(const Sheet& sheet, Format format, const std::function<void(std::string_view)>& take,
            const std::function<void(std::string_view)>& aside) {
    write(sheet, format, take);
    if (format != Format::csv) return;
    for (const std::string& note : sheet.notes) aside(Escaper(Format::text)(note) + '\n');
}

}  // namespace pathsweep::tables
