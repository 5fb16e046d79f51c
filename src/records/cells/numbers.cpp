#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "records/cells/text.hpp"
#include "records/cells/values.hpp"

namespace pathsweep::records {
namespace {

/// The length of the mark between thousands that starts `text`, or 0.
std::size_t thousands_mark(std::string_view text, char decimal_mark) {
    for (const std::string_view mark :
         {decimal_mark == '.' ? "," : ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF"}) {
        if (text.starts_with(mark)) return mark.size();
    }
    return 0;
}

double read_with(std::string_view text, char decimal_mark) {
    std::string plain;
    const auto take_digits = [&] {
        const std::size_t count = std::ranges::find_if_not(text, is_digit) - text.begin();
        plain += text.substr(0, count);
        text.remove_prefix(count);
        return count;
    };
    if (text.starts_with('-') || text.starts_with('+')) {
        plain += text.front();
        text.remove_prefix(1);
    }
    const bool starts_with_zero = text.starts_with('0');
    const std::size_t leading = take_digits();
    while (const std::size_t mark = thousands_mark(text, decimal_mark)) {
        text.remove_prefix(mark);
        if (starts_with_zero || leading < 1 || leading > 3 || take_digits() != 3)
            return kUnreadable;
    }
    if (text.starts_with(decimal_mark)) {
        plain += '.';
        text.remove_prefix(1);
    }
    return read_plain_number(plain += text);
}

}  // namespace

double read_plain_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() && std::isfinite(value) ? value : kUnreadable;
}

Readings read_number(std::string_view text) {
    const double plain = read_plain_number(text);
    if (plain == kUnreadable) return {read_with(text, '.'), read_with(text, ',')};
    const std::size_t point = text.find('.');
    if (point == std::string_view::npos) return {plain, plain};
    const bool may_mark_thousands = text.size() - point == 4;
    return {plain, may_mark_thousands ? read_with(text, ',') : kUnreadable};
}

}  // namespace pathsweep::records
