#include <fmt/format.h>

#include <cmath>

#include "pathsweep/records/events.hpp"
#include "records/cells/text.hpp"
#include "records/cells/values.hpp"
#include "records/formats/workbook.hpp"
#include "records/limits.hpp"

namespace pathsweep::records {
namespace {

/// 1 for A7, 27 for AA7; 0 where a cell does not say.
std::size_t column_of(std::string_view reference) {
    std::size_t column = 0;
    for (const char letter : reference.substr(0, 4)) {
        if (is_upper(letter)) column = 26 * column + (letter - 'A' + 1);
    }
    return column;
}

class Worksheet final : public XmlReader {
public:
    explicit Worksheet(const Workbook& book) : XmlReader(book.path), book_(book) {}

    /// With every row as wide as the widest.
    [[nodiscard]] std::string csv() const {
        if (widths_.empty() || std::ranges::max(widths_) == 0) return "";
        const std::size_t width = std::ranges::max(widths_);
        const std::size_t filled = widths_.size() - std::ranges::count(widths_, 0);
        require_within(rows_.bytes() + filled * width, kMaxUnpackedBytes, "bytes of cells");
        std::string text;
        for (std::size_t row = 0; row < widths_.size(); ++row) {
            if (widths_[row] > 0) text.append(rows_[row]).append(width - widths_[row], ',');
            text += '\n';
        }
        return text;
    }

private:
    void require_within(double count, std::size_t limit, const char* what) const {
        if (count <= limit) return;
        throw InputError(book_.path.string(),
                         fmt::format("a sheet has more than the limit of {} {}", limit, what),
                         "save it as CSV, with only the rows and columns that you need");
    }

    void open(std::string_view name, Attributes attributes) override {
        in_value_ = (name == "v" || name == "t") && !is_phonetic_;
        if (name == "rPh") is_phonetic_ = true;
        if (name == "f") has_formula_ = true;
        if (name == "row") {
            const double number =
                attributes["r"].empty() ? widths_.size() + 1.0 : read_plain_number(attributes["r"]);
            require_within(number, kMaxSheetRows, "rows");
            while (widths_.size() + 1.0 < number) end_row();
            column_ = 0;
        } else if (name == "c") {
            column_ = std::max(column_ + 1, column_of(attributes["r"]));
            require_within(column_, kMaxSheetColumns, "columns");
            type_ = attributes["t"];
            const double style = read_plain_number(attributes["s"]);
            style_ = style >= 0 && style < book_.styles.size()
                         ? book_.styles[static_cast<std::size_t>(style)]
                         : CellStyle{};
            value_.clear();
            has_formula_ = false;
        }
    }

    void take_text(std::string_view part) override {
        if (in_value_) value_ += part;
    }

    void close(std::string_view name) override {
        in_value_ = false;
        if (name == "rPh") is_phonetic_ = false;
        if (name == "c") add_cell(cell_text());
        if (name == "row") end_row();
    }

    [[nodiscard]] std::string cell_text() const {
        if (has_formula_ && value_.empty() && type_ != "str") {
            throw InputError(place_of(book_.path, std::ssize(widths_) + 1),
                             "a formula in this row has never been calculated",
                             "open the workbook in a spreadsheet, and save it");
        }
        if (type_ == "b") return value_ == "1" ? "true" : "false";
        const double number = read_plain_number(value_);
        if (type_ == "s" && !value_.empty()) {
            if (number >= 0 && number < book_.strings.size()) {
                return std::string(book_.strings[static_cast<std::size_t>(number)]);
            }
            throw InputError(book_.path.string(), "this workbook is damaged: a cell's text is lost",
                             "save it again");
        }
        if ((!type_.empty() && type_ != "n") || number == kUnreadable) return value_;
        if (style_.is_date && std::abs(number) < 1e7) return date_text(number);
        // Excel keeps 15 digits. The exponent shows later checks that an id has lost the others.
        if (std::abs(number) >= 1e15) return fmt::format("{:.14E}", number);
        if (number == std::floor(number)) return fmt::format("{:0{}.0f}", number, style_.digits);
        return fmt::format("{:.15g}", number);
    }

    [[nodiscard]] std::string date_text(double days) const {
        const double epoch = book_.counts_from_1904 ? midnight(1904, 1, 1) : midnight(1899, 12, 30);
        // A day's fraction is rarely an exact second.
        const double milliseconds = std::round(days * kSecondsPerDay * 1000);
        const double seconds = std::floor(milliseconds / 1000);
        std::string text = format_time(epoch + seconds, TimeScale::seconds);
        const double rest = milliseconds - 1000 * seconds;
        if (text.find(':') == std::string::npos && (style_.has_clock || rest != 0))
            text += " 00:00:00";
        return rest != 0 ? fmt::format("{}.{:03.0f}", text, rest) : text;
    }

    void add_cell(std::string_view text) {
        if (trimmed(text).empty()) return;
        row_.append(column_ - std::max<std::size_t>(width_, 1), ',');
        width_ = column_;
        row_ += '"';
        for (const char letter : text) {
            // A line break would shift the lines from the rows' numbers.
            row_.append(letter == '"' ? 2 : 1, letter == '\n' || letter == '\r' ? ' ' : letter);
        }
        row_ += '"';
        require_within(rows_.bytes() + row_.size(), kMaxUnpackedBytes, "bytes of cells");
    }

    void end_row() {
        rows_.push_back(row_);
        widths_.push_back(std::exchange(width_, 0));
        row_.clear();
    }

    const Workbook& book_;
    TextColumn rows_;
    std::vector<std::size_t> widths_;  ///< of the rows, up to their last cells with a value
    std::string row_;
    std::size_t width_ = 0;
    // The open cell
    std::size_t column_ = 0;
    std::string type_;
    CellStyle style_;
    std::string value_;
    bool has_formula_ = false;
    bool in_value_ = false;
    bool is_phonetic_ = false;
};

}  // namespace

std::string Workbook::as_csv(const Sheet& sheet) const {
    Worksheet reader(*this);
    archive.read(sheet.part, reader);
    return reader.csv();
}

}  // namespace pathsweep::records
