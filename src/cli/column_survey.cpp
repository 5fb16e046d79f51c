#include "cli/column_survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "cli/column_flags.hpp"
#include "pathsweep/core/text.hpp"

namespace pathsweep::cli {
namespace {

/// A column's name is the file's text, and the proposal is pasted into a shell.
std::string shell_word(const std::string& text) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-./:,=").find(letter) != std::string::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
    std::string word = "'";
    const bool has_controls =
        std::ranges::any_of(text, [](unsigned char byte) { return byte < ' '; });
    for (const unsigned char letter : text) {
        if (has_controls && (letter < ' ' || letter == '\'' || letter == '\\')) {
            word += fmt::format("\\x{:02x}", letter);
        } else {
            word += letter == '\'' ? "'\\''" : std::string(1, static_cast<char>(letter));
        }
    }
    return (has_controls ? "$" : "") + word + "'";
}

std::string proposal(const Invocation& invocation, const records::Survey& survey) {
    std::string command = "pathsweep infer " + shell_word(invocation.operands.front());
    const auto add = [&](const std::string& flag, const std::string& value) {
        command +=
            fmt::format(" --{}{}{}", flag, value.starts_with('-') ? "=" : " ", shell_word(value));
    };
    for (const auto& [flag, column] :
         {std::pair<std::string, std::string>("patient", survey.patient),
          {"time", survey.time.empty() ? "none" : survey.time},
          {"code", survey.code}}) {
        if (column != flag) add(flag, column.empty() ? "COLUMN" : column);
    }
    if (!survey.end.empty() && !invocation.has("end")) add("end", survey.end);
    for (const Flag& flag : column_flags()) {
        if (!invocation.has(flag.name)) continue;
        for (const std::string& value : invocation.flags.at(flag.name)) add(flag.name, value);
    }
    return command + " --out pathway";
}

}  // namespace

std::string describe_columns(const Invocation& invocation, const records::Survey& survey) {
    if (survey.columns.empty() || survey.columns.front().rows == 0) return "";
    constexpr std::array kContents{"nothing", "dates", "numbers", "text"};
    std::size_t width = 0;
    for (const records::ColumnSample& column : survey.columns) {
        width = std::max(width, std::min<std::size_t>(column.name.size(), 48) + 2);
    }
    std::string text = fmt::format("The columns, in the first {}:\n  {:<{}}  {:<7}  {:>6}  {:>9}\n",
                                   counted(survey.columns.front().rows, "row"), "name", width,
                                   "holds", "filled", "different");
    for (const records::ColumnSample& column : survey.columns) {
        text += fmt::format("  {:<{}?}  {:<7}  {:>5.0f}%  {:>9}\n", shorten(column.name, 100),
                            width, kContents[static_cast<int>(column.content)],
                            100.0 * column.filled / column.rows, column.distinct);
    }
    return text + fmt::format("A likely command, to check against them:\n  {}\n\n",
                              proposal(invocation, survey));
}

}  // namespace pathsweep::cli
