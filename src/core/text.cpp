#include "pathsweep/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pathsweep {
namespace {

/// The bytes that the first `letters` characters take.
std::size_t bytes_of(std::string_view text, std::size_t letters) {
    for (std::size_t byte = 0; byte < text.size(); ++byte) {
        const bool continues = (static_cast<unsigned char>(text[byte]) & 0xC0U) == 0x80U;
        if (!continues && letters-- == 0) return byte;
    }
    return text.size();
}

}  // namespace

std::string shorten(std::string_view text, std::size_t letters) {
    if (bytes_of(text, letters) == text.size()) return std::string(text);
    return std::string(text.substr(0, bytes_of(text, letters - 1))) + "…";
}

std::vector<std::string> wrap(std::string_view text, std::size_t letters) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        std::size_t end = bytes_of(text, letters);
        const std::size_t space = text.rfind(' ', end);
        if (end < text.size() && space != std::string_view::npos && space > 0) end = space;
        lines.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(text.find_first_not_of(' ', end), text.size()));
    }
    return lines;
}

std::string with_commas(std::size_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string percent(double share) {
    if (share > 0 && share < 0.01) return "<1%";
    if (share > 0.99 && share < 1) return ">99%";
    return fmt::format("{:.0f}%", 100 * share);
}

}  // namespace pathsweep
