#include "report/output/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pathsweep::report {
namespace {

std::string two_figures(double number) {
    return number >= 10 ? with_commas(std::llround(number)) : fmt::format("{:.2g}", number);
}

}  // namespace

std::string printable(std::string_view text) {
    std::string plain(text);
    std::ranges::replace_if(
        plain, [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; }, ' ');
    for (const std::string_view no_character : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
        for (std::size_t at = 0; (at = plain.find(no_character, at)) != std::string::npos;) {
            plain.replace(at, no_character.size(), "\xEF\xBF\xBD");
        }
    }
    return plain;
}

std::string escape_markup(std::string_view text) {
    std::string escaped;
    for (const char letter : printable(text)) {
        switch (letter) {
            case '&':
                escaped += "&amp;";
                break;
            case '<':
                escaped += "&lt;";
                break;
            case '>':
                escaped += "&gt;";
                break;
            case '"':
                escaped += "&quot;";
                break;
            case '\'':
                escaped += "&#39;";
                break;
            default:
                escaped += letter;
        }
    }
    return escaped;
}

std::string paragraph(std::string_view text) {
    constexpr std::size_t kLettersInLine = 100;
    std::string lines;
    for (const std::string& line : wrap(text, kLettersInLine)) lines += line + '\n';
    return lines;
}

std::string percent(double share) {
    if (share > 0 && share < 0.01) return "<1%";
    if (share > 0.99 && share < 1) return ">99%";
    return fmt::format("{:.0f}%", 100 * share);
}

std::string format_gap(double gap, TimeScale scale) {
    if (scale != TimeScale::seconds) return two_figures(gap);
    if (gap < 60) return two_figures(gap) + " s";
    if (gap < 3600) return two_figures(gap / 60) + " min";
    if (gap < kSecondsPerDay) return two_figures(gap / 3600) + " h";
    const std::string days = two_figures(gap / kSecondsPerDay);
    return days + (days == "1" ? " day" : " days");
}

}  // namespace pathsweep::report
