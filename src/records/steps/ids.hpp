#pragma once

#include <string>
#include <string_view>

namespace pathsweep::records {

/// 7 for 7.0, as a data frame writes whole numbers in a column that has a missing value.
[[nodiscard]] std::string_view without_zero_fraction(std::string_view id);

/// The same, and without letter case or leading zeros.
[[nodiscard]] std::string loose_id(std::string_view id);

}  // namespace pathsweep::records
