#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace pathsweep {

/// Builds CSV text. Text that a spreadsheet would run as a formula (it starts with =, +, -, @,
/// a tab or a return, and is no plain number) gets a leading apostrophe.
class CsvWriter {
public:
    void cell(std::string_view text);

    template <class Number>
        requires std::is_arithmetic_v<Number>
    void cell(Number number) {
        start_cell();
        if constexpr (std::is_integral_v<Number>) {
            const fmt::format_int digits(number);
            text_.append(digits.data(), digits.size());
        } else {
            text_ += fmt::to_string(number);
        }
    }

    void end_row();

    template <class... Cells>
    void row(const Cells&... cells) {
        (cell(cells), ...);
        end_row();
    }

    [[nodiscard]] const std::string& text() const& { return text_; }
    [[nodiscard]] std::string text() && { return std::move(text_); }

private:
    void start_cell();

    std::string text_;
    bool row_started_ = false;
};

struct EventLog;

/// Adds a cell for each of the event's codes, and then for each of its numbers.
void add_variables(CsvWriter& csv, const EventLog& events, std::size_t event);

}  // namespace pathsweep
