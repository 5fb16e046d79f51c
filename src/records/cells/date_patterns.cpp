#include <algorithm>
#include <array>
#include <ctime>

#include "records/cells/text.hpp"
#include "records/cells/values.hpp"

namespace pathsweep::records {
namespace {

Readings match(const std::string& cell, const std::string& pattern) {
    std::tm parts{.tm_mday = 1, .tm_year = 70};
    double fraction = 0;
    // strptime has no %f, so the pattern is matched on either side of it.
    const std::size_t cut = std::min(pattern.find("%f"), pattern.size());
    const char* at = strptime(cell.c_str(), pattern.substr(0, cut).c_str(), &parts);
    if (at != nullptr && cut < pattern.size()) {
        for (double scale = 0.1; is_digit(*at); scale /= 10) fraction += scale * (*at++ - '0');
        at = strptime(at, pattern.substr(cut + 2).c_str(), &parts);
    }
    if (at != cell.c_str() + cell.size()) return {};
    if (is_digits(cell) && cut == pattern.size()) {
        // Without separators, strptime would also take 1212 for the second of January 2012.
        std::array<char, 32> again{};
        const std::size_t size = std::strftime(again.data(), again.size(), pattern.c_str(), &parts);
        if (std::string_view(again.data(), size) != cell) return {};
    }
    // The meridian may follow the fraction, and then the second call did not see the hour.
    if (cut < pattern.size() && pattern.find("%p", cut) != std::string::npos &&
        lowered(cell).find("pm") != std::string::npos && parts.tm_hour < 12) {
        parts.tm_hour += 12;
    }
    const double time = midnight(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday) +
                        3600 * parts.tm_hour + 60 * parts.tm_min + parts.tm_sec + fraction -
                        static_cast<double>(parts.tm_gmtoff);
    const auto has = [&](const char* field) { return pattern.find(field) != std::string::npos; };
    return {.first = time,
            .second = time,
            .has_clock = std::ranges::any_of(std::array{"%H", "%I", "%T", "%R", "%X", "%r"}, has)};
}

}  // namespace

Readings read_date(std::string_view text, const std::string& pattern) {
    if (text.empty()) return {};
    const Readings date = match(std::string(text), pattern);
    // Digits that were once stored as a number have lost their leading zero.
    return date.readable() || !is_digits(text) ? date : match("0" + std::string(text), pattern);
}

}  // namespace pathsweep::records
