#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pathsweep::records {

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
inline bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
inline bool is_digits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_digit);
}
inline char lowered(char letter) {
    return is_upper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Without white space, no-break spaces and NULs at either end.
inline std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
    const auto is_padding = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
    while (!text.empty() && (is_padding(text.front()) || text.starts_with(kNoBreakSpace))) {
        text.remove_prefix(is_padding(text.front()) ? 1 : 2);
    }
    while (!text.empty() && (is_padding(text.back()) || text.ends_with(kNoBreakSpace))) {
        text.remove_suffix(is_padding(text.back()) ? 1 : 2);
    }
    return text;
}

[[nodiscard]] std::string lowered(std::string_view text);

/// Without letter case in any alphabet, and with accents in one form. `text` is UTF-8.
[[nodiscard]] std::string case_folded(std::string_view text);

/// Column names agree whatever their letter case, and with or without single quotes around them.
[[nodiscard]] std::string plain_name(std::string_view name);

/// The parts between the separators, trimmed.
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);

/// LF, CRLF and a lone CR are one line break each.
[[nodiscard]] std::int64_t count_line_breaks(std::string_view text);

/// A user's text for a message: in quotes, shortened, and with control characters escaped.
[[nodiscard]] std::string shown(std::string_view text);

/// "events.csv:14"
[[nodiscard]] std::string place_of(const std::filesystem::path& path, std::int64_t line);

}  // namespace pathsweep::records
