#include "pathsweep/records/spelling.hpp"

#include <ranges>

#include "records/cells/text.hpp"

namespace pathsweep::records {
namespace {

/// Where the dot is in a code such as C50.9, 784.0, 85.41 or E850.1; npos in other text.
std::size_t icd_dot(std::string_view code) {
    const std::size_t dot = code.find('.');
    if (dot < 2 || dot > 4 || code.size() > dot + 5) return std::string_view::npos;
    const auto is_plain = [](char letter) { return is_digit(letter) || is_lower(lowered(letter)); };
    const bool has_letter = is_lower(lowered(code[0]));
    const bool fits = has_letter ? dot >= 3 && is_digit(code[1]) &&
                                       std::ranges::all_of(code.substr(0, dot), is_plain) &&
                                       std::ranges::all_of(code.substr(dot + 1), is_plain)
                                 : dot <= 3 && is_digits(code.substr(0, dot)) &&
                                       std::ranges::all_of(code.substr(dot + 1), is_digit);
    return fits ? dot : std::string_view::npos;
}

std::string undotted(std::string_view code) {
    std::string text(code);
    if (const std::size_t dot = icd_dot(code); dot != std::string::npos) text.erase(dot, 1);
    return text;
}

bool dots_agree(std::string_view one, std::string_view other) {
    const std::size_t first = icd_dot(one);
    const std::size_t second = icd_dot(other);
    return first == second || first == std::string_view::npos || second == std::string_view::npos;
}

/// Read and CTV3 codes have five letters or digits, in any mixture of cases. "Taxol" is a word.
bool is_name(std::string_view code) {
    if (code.size() != 5) return code.size() > 5;
    return std::ranges::all_of(code.substr(1), is_lower) || std::ranges::all_of(code, is_upper);
}

std::string without_case_or_spacing(std::string_view code) {
    const std::string folded = case_folded(undotted(code));
    std::string key;
    bool after_space = false;
    for (std::size_t at = 0; at < folded.size(); ++at) {
        const bool is_no_break_space = folded.compare(at, 2, "\xC2\xA0") == 0;
        if (is_no_break_space || static_cast<unsigned char>(folded[at]) <= ' ') {
            at += is_no_break_space ? 1 : 0;
            after_space = true;
            continue;
        }
        // The space in "1 11" tells it from "11 1".
        if (after_space && !key.empty() && is_digit(key.back()) && is_digit(folded[at])) key += ' ';
        key += folded[at];
        after_space = false;
    }
    return key;
}

}  // namespace

std::string spelling_key(std::string_view code) {
    std::string key = without_case_or_spacing(code);
    // One full stop at the end. Read codes are padded with several.
    if (key.ends_with('.') && !key.ends_with("..")) key.pop_back();
    return key;
}

bool surely_same(std::string_view one, std::string_view other) {
    if (!dots_agree(one, other)) return false;
    const bool is_icd = icd_dot(one) != std::string::npos || icd_dot(other) != std::string::npos;
    // No system of codes tells two codes apart by a space alone, however short they are.
    const auto letters = std::views::filter([](char letter) { return letter != ' '; });
    return std::ranges::equal(one | letters, other | letters) || is_icd ||
           (is_name(one) && is_name(other));
}

bool begins_with(std::string_view code, std::string_view prefix) {
    if (code.starts_with(prefix)) return true;
    const bool is_icd = icd_dot(code) != std::string::npos || icd_dot(prefix) != std::string::npos;
    // 850 is no prefix of 85.01, though it is of 8501.
    const bool passes_dot = icd_dot(prefix) == std::string::npos && prefix.size() > icd_dot(code) &&
                            is_digit(code.front()) && icd_dot(code) == 2;
    if (!dots_agree(code, prefix) || passes_dot || !(is_icd || is_name(prefix))) return false;
    return without_case_or_spacing(code).starts_with(without_case_or_spacing(prefix));
}

std::string column_key(std::string_view name) {
    std::string key = plain_name(name);
    std::erase_if(key, [](char letter) { return letter == '_' || letter == '.'; });
    return key;
}

std::vector<std::size_t> columns_named(std::span<const std::string> names, std::string_view name) {
    using Respelling = std::string (*)(std::string_view);
    const Respelling as_given = [](std::string_view text) { return std::string(text); };
    std::vector<std::size_t> places;
    for (const Respelling form : {as_given, plain_name, column_key}) {
        const std::string wanted = form(name);
        for (std::size_t place = 0; place < names.size(); ++place) {
            if (form(names[place]) == wanted) places.push_back(place);
        }
        if (!places.empty()) break;
    }
    return places;
}

CodeFinder::CodeFinder(std::span<const std::string> codes) : codes_(codes) {
    for (std::size_t place = 0; place < codes.size(); ++place) {
        of_key_.emplace(spelling_key(codes[place]), place);
    }
}

std::vector<std::size_t> CodeFinder::find(std::string_view code) const {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> alike;
    for (auto [entry, end] = of_key_.equal_range(spelling_key(code)); entry != end; ++entry) {
        const std::string& other = codes_[entry->second];
        if (surely_same(code, other)) (code == other ? exact : alike).push_back(entry->second);
    }
    return exact.empty() ? alike : exact;
}

}  // namespace pathsweep::records
