#pragma once

#include <limits>
#include <string>
#include <string_view>

// One cell's text as a number or a date.
namespace pathsweep::records {

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kUnreadable = std::numeric_limits<double>::infinity();
inline constexpr double kPlaceholder = -kUnreadable;  ///< a time that stands for "unknown"

/// A cell's value under each of two conventions, or kUnreadable where one cannot read it.
struct Readings {
    double first = kUnreadable;
    double second = kUnreadable;
    bool proves_nothing = false;  ///< it could also follow some third convention
    bool has_zone = false;
    bool has_short_year = false;
    bool has_clock = false;  ///< a time of day

    [[nodiscard]] bool readable() const { return first != kUnreadable || second != kUnreadable; }
};

/// One of the marks that programs write for a missing value, and that no id or code is spelled as:
/// NULL or [Not Available], but not NA (sodium) or None.
[[nodiscard]] bool marks_missing_text(std::string_view text);

/// Empty, or any of the marks for a missing number or date.
[[nodiscard]] bool marks_missing(std::string_view text);

/// As a program writes it: with a decimal point, and no marks between thousands.
[[nodiscard]] double read_plain_number(std::string_view text);

/// First with a decimal point, second with a decimal comma.
[[nodiscard]] Readings read_number(std::string_view text);

/// Seconds since 1970-01-01T00:00Z: first with the day first, second with the month first.
[[nodiscard]] Readings read_date(std::string_view text);

/// The same under a pattern of strptime, which may also hold %f for a second's fraction.
[[nodiscard]] Readings read_date(std::string_view text, const std::string& pattern);

/// The day's start in seconds, or kUnreadable if there is no such day.
[[nodiscard]] double midnight(int year, int month, int day);

/// The time that 20190113, 201901131405 or 20190113140509 stands for.
[[nodiscard]] Readings read_year_first_digits(double number);

/// The date that 13012019 or 1132019 stands for.
[[nodiscard]] Readings read_year_last_digits(double number);

}  // namespace pathsweep::records
