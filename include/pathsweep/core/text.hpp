#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pathsweep {

/// At most `letters` characters of UTF-8, the last an ellipsis where it was cut.
[[nodiscard]] std::string shorten(std::string_view text, std::size_t letters);

/// Lines of at most `letters` characters, broken at spaces where there are any.
[[nodiscard]] std::vector<std::string> wrap(std::string_view text, std::size_t letters);

/// "15,214"
[[nodiscard]] std::string with_commas(std::size_t count);

/// "1 stage", "1,050 patients"
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// "37%". Only a share of exactly 0 or 1 reads as 0% or 100%.
[[nodiscard]] std::string percent(double share);

}  // namespace pathsweep
