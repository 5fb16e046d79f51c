// Arrow's and the C library's parsers take one fixed form at a time, and cannot say that a date
// has two readings.

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "pathsweep/records/events.hpp"
#include "records/cells/text.hpp"
#include "records/cells/values.hpp"

namespace pathsweep::records {
namespace {

struct Digits {
    int value = 0;
    int count = 0;
};

class Cursor {
public:
    explicit Cursor(std::string_view text) : at_(text.begin()), end_(text.end()) {}

    [[nodiscard]] bool done() const { return at_ == end_; }
    [[nodiscard]] char peek() const { return done() ? '\0' : lowered(*at_); }

    Digits digits(int most) {
        Digits found;
        for (; found.count < most && !done() && is_digit(*at_); ++found.count) {
            found.value = 10 * found.value + (*at_++ - '0');
        }
        return found;
    }

    /// Steps over one of these letters, and returns it or 0.
    template <class... Letters>
    char skip(Letters... letters) {
        const char letter = peek();
        if (((letter != letters) && ...)) return 0;
        ++at_;
        return letter;
    }

    bool skip_word(std::string_view word) {
        Cursor ahead = *this;
        for (const char letter : word) {
            if (ahead.skip(letter) == 0) return false;
        }
        *this = ahead;
        return true;
    }

    void skip_spaces() {
        while (skip(' ') != 0 || skip_word("\xE2\x80\xAF")) continue;
    }

    /// An English month's number, or 0.
    int month_name() {
        constexpr std::array<std::string_view, 12> kMonths = {
            "january", "february", "march",     "april",   "may",      "june",
            "july",    "august",   "september", "october", "november", "december"};
        if (is_digit(peek())) return 0;
        for (int month = 1; month <= 12; ++month) {
            const std::string_view name = kMonths[month - 1];
            if (skip_word(name) || (month == 9 && skip_word("sept")) ||
                skip_word(name.substr(0, 3))) {
                return month;
            }
        }
        return 0;
    }

private:
    const char* at_;
    const char* end_;
};

/// 2019-01-13, 2019/1/13, 2019-Jan-13 or 2019-01, from after the year.
Readings year_first(int year, Cursor& text) {
    const char separator = text.skip('-', '/', '.');
    if (separator == 0) return {};
    const int name = text.month_name();
    const int month = name != 0 ? name : text.digits(2).value;
    int day = separator != '.' && text.done() ? 1 : 0;
    if (text.skip(separator) != 0) day = text.digits(2).value;
    const double date = midnight(year, month, day);
    return {date, date};
}

/// 13/01/2019, 1/13/19, 13JAN2019 or Jan 13, 2019, from after any digits that lead.
Readings year_last(Digits leading, Cursor& text) {
    const char separator = leading.count > 0 ? text.skip('-', '/', '.', ' ') : '\0';
    text.skip_spaces();
    const int name = text.month_name();
    int middle = name;
    if (name == 0) {
        middle = text.digits(2).value;
        if (separator == 0 || separator == ' ' || text.skip(separator) == 0) return {};
    } else if (leading.count == 0) {
        text.skip('.', '-');
        text.skip_spaces();
        leading = text.digits(2);
        if (text.skip(',', ' ', '-') == 0) return {};
    } else {
        text.skip('-', '/', '.', ',');
    }
    text.skip_spaces();
    Digits year = text.digits(4);
    const bool is_short = year.count == 2;
    if (!is_short && year.count != 4) return {};
    if (is_short) year.value += year.value < 69 ? 2000 : 1900;
    const double day_first = midnight(year.value, middle, leading.value);
    return {.first = day_first,
            .second = name != 0 ? day_first : midnight(year.value, leading.value, middle),
            .proves_nothing = is_short && name == 0 && separator == '-',
            .has_short_year = is_short};
}

/// 10:05, 10:05:30.25, 10:05 PM or Oracle's 10.05.30.000000 PM as seconds after midnight.
double clock_time(Cursor& text) {
    Digits hour = text.digits(2);
    const char separator = text.skip(':', '.');
    if (hour.count == 0 || separator == 0) return kUnreadable;
    const Digits minute = text.digits(2);
    const Digits second = text.skip(separator) != 0 ? text.digits(2) : Digits{0, 2};
    double fraction = 0;
    if (text.skip('.', ',', ':') != 0) {  // SQL Server puts a colon before milliseconds
        constexpr std::array kScales = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
        const Digits part = text.digits(9);
        fraction = part.value / kScales[part.count];
    }
    text.skip_spaces();
    if (const char half = text.skip('a', 'p')) {
        if (text.skip('m') == 0 || hour.value < 1 || hour.value > 12) return kUnreadable;
        hour.value = hour.value % 12 + (half == 'p' ? 12 : 0);
    }
    const double seconds = 3600 * hour.value + 60 * minute.value + second.value + fraction;
    const bool sound = minute.count == 2 && minute.value < 60 && second.count == 2 &&
                       second.value <= 60 && (hour.value < 24 || seconds == kSecondsPerDay);
    return sound ? seconds : kUnreadable;
}

/// Seconds ahead of UTC, if a zone follows.
std::optional<int> zone_offset(Cursor& text) {
    const bool utc = text.skip('z') != 0 || text.skip_word("utc") || text.skip_word("gmt");
    Cursor ahead = text;
    if (const char sign = ahead.skip('+', '-')) {
        const Digits hours = ahead.digits(2);
        ahead.skip(':');
        const Digits minutes = ahead.digits(2);
        if (hours.count > 0 && hours.value <= 14 && minutes.count != 1 && minutes.value < 60) {
            text = ahead;
            return (sign == '-' ? -60 : 60) * (60 * hours.value + minutes.value);
        }
    }
    return utc ? std::optional(0) : std::nullopt;
}

}  // namespace

double midnight(int year, int month, int day) {
    const auto date = std::chrono::year(year) / month / day;
    if (year < 1 || !date.ok()) return kUnreadable;
    return kSecondsPerDay *
           static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

Readings read_date(std::string_view text) {
    Cursor cursor(text);
    const Digits leading = cursor.digits(4);
    if (leading.count == 3) return {};
    Readings date =
        leading.count == 4 ? year_first(leading.value, cursor) : year_last(leading, cursor);
    if (cursor.done() || !date.readable()) return date;

    double shift = 0;
    if (cursor.skip('t', ' ', ':', ',') != 0) {
        cursor.skip_spaces();
        date.has_clock = is_digit(cursor.peek());
        if (date.has_clock) shift = clock_time(cursor);
        cursor.skip_spaces();
    }
    if (!cursor.done()) {
        const std::optional<int> offset = zone_offset(cursor);
        if (!cursor.done()) return {};
        date.has_zone = true;
        shift -= offset.value_or(0);
    }
    date.first += shift;
    date.second += shift;
    return date;
}

Readings read_year_first_digits(double number) {
    if (number < 1800'00'00 || number >= 1e14 || number != std::floor(number)) return {};
    auto digits = static_cast<std::int64_t>(number);
    const bool has_clock = digits >= 1'0000'00'00;
    if (digits < 1'0000'00'00'00'00) digits *= has_clock ? 100 : 1'00'00'00;
    const auto take = [&] { return static_cast<int>(std::exchange(digits, digits / 100) % 100); };
    const int second = take();
    const int minute = take();
    const int hour = take();
    const int day = take();
    const int month = take();
    if (digits < 1800 || digits >= 2300 || hour > 23 || minute > 59 || second > 59) return {};
    const double time =
        midnight(static_cast<int>(digits), month, day) + 3600 * hour + 60 * minute + second;
    return {.first = time, .second = time, .has_clock = has_clock};
}

Readings read_year_last_digits(double number) {
    if (number < 1'01'0000 || number >= 32'00'0000 || number != std::floor(number)) return {};
    const int digits = static_cast<int>(number);
    const int year = digits % 1'0000;
    if (year < 1900 || year >= 2300) return {};
    const int leading = digits / 1'00'0000;
    const int middle = digits / 1'0000 % 100;
    return {midnight(year, middle, leading), midnight(year, leading, middle)};
}

std::optional<double> read_day(std::string_view text) {
    const Readings day = read_date(text, "%Y-%m-%d");
    return day.readable() ? std::optional(day.first) : std::nullopt;
}

std::string format_time(double time, TimeScale scale) {
    if (scale != TimeScale::seconds) return fmt::format("{}", time);
    const std::chrono::sys_seconds moment{std::chrono::seconds(std::llround(std::floor(time)))};
    const auto day = std::chrono::floor<std::chrono::days>(moment);
    const std::chrono::year_month_day date(day);
    std::string text =
        fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                    static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
    if (const auto seconds = (moment - day).count(); seconds != 0) {
        text += fmt::format(" {:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    return text;
}

}  // namespace pathsweep::records
