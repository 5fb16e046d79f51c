#include "report/output/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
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

double text_width(std::string_view text, double size) {
    // In hundredths of the size, from the space to the tilde.
    constexpr std::array<unsigned char, 95> kWidths{
        28, 28, 36, 56, 56, 89, 67, 19, 33, 33, 39, 58, 28, 33,  28, 28, 56, 56, 56,
        56, 56, 56, 56, 56, 56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67,
        61, 78, 72, 28, 50, 67, 56, 83, 72, 78, 67, 78, 72, 67,  61, 72, 67, 94, 67,
        67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28,  56, 56, 22, 22, 50,
        22, 83, 56, 56, 56, 56, 33, 50, 28, 56, 50, 72, 50, 50,  50, 33, 26, 33, 58};
    double hundredths = 0;
    for (const unsigned char byte : text) {
        if (byte < 0x7F) hundredths += kWidths[std::max<int>(byte, ' ') - ' '];
        // A first byte of UTF-8. Characters of three bytes or more are mostly square.
        if (byte >= 0xC0) hundredths += byte < 0xE0 ? 65 : 100;
    }
    return size * hundredths / 100;
}

std::vector<std::string> wrap_to_width(std::string_view text, double width, double size) {
    const auto fits = [&](const std::string& line) { return text_width(line, size) <= width; };
    for (auto letters = static_cast<std::size_t>(2.4 * width / size);;
         letters -= 1 + letters / 30) {
        std::vector<std::string> lines = wrap(text, std::max<std::size_t>(letters, 1));
        if (letters <= 1 || std::ranges::all_of(lines, fits)) return lines;
    }
}

std::string format_gap(double gap, TimeScale scale) {
    if (scale != TimeScale::seconds || gap == 0) return two_figures(gap);
    if (gap < 60) return two_figures(gap) + " s";
    if (gap < 3600) return two_figures(gap / 60) + " min";
    if (gap < kSecondsPerDay) return two_figures(gap / 3600) + " h";
    const std::string days = two_figures(gap / kSecondsPerDay);
    return days + (days == "1" ? " day" : " days");
}

}  // namespace pathsweep::report
