#include "records/cells/text.hpp"

#include <fmt/format.h>

#include <ranges>

namespace pathsweep::records {

std::string lowered(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = lowered(letter);
    return lower;
}

std::string plain_name(std::string_view name) {
    if (name.starts_with('\'')) name.remove_prefix(1);
    if (name.ends_with('\'')) name.remove_suffix(1);
    std::string plain = lowered(trimmed(name));
    for (std::size_t at = 0; (at = plain.find("\xC2\xA0", at)) != std::string::npos;) {
        plain.replace(at, 2, " ");
    }
    std::ranges::replace_if(plain, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
    return plain;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (const auto part : std::views::split(text, separator)) {
        parts.emplace_back(trimmed({part.begin(), part.end()}));
    }
    return parts;
}

std::int64_t count_line_breaks(std::string_view text) {
    if (text.empty()) return 0;
    std::uint32_t breaks = text.back() == '\n' || text.back() == '\r' ? 1 : 0;
    // Without branches, so that the compiler vectorises it.
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
        const unsigned is_feed = text[at] == '\n';
        const unsigned is_return = text[at] == '\r';
        const unsigned no_feed_follows = text[at + 1] != '\n';
        breaks += is_feed + (is_return & no_feed_follows);
    }
    return breaks;
}

std::string shown(std::string_view text) {
    constexpr std::size_t kLongest = 60;
    return fmt::format("{:?}{}", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

std::string place_of(const std::filesystem::path& path, std::int64_t line) {
    return fmt::format("{}:{}", path.string(), line);
}

}  // namespace pathsweep::records
