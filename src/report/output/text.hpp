#pragma once

#include <string>
#include <string_view>

#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/text.hpp"

namespace pathsweep::report {

/// With a space for each control character, which XML forbids and a terminal would obey.
[[nodiscard]] std::string printable(std::string_view text);

/// As text in HTML or SVG, between tags or in a quoted attribute.
[[nodiscard]] std::string escape_markup(std::string_view text);

/// In lines that fit a terminal, each with its end.
[[nodiscard]] std::string paragraph(std::string_view text);

/// "37%". Only a share of exactly 0 or 1 reads as 0% or 100%.
[[nodiscard]] std::string percent(double share);

/// "12 min", "3.5 h", "40 days", or the plain number.
[[nodiscard]] std::string format_gap(double gap, TimeScale scale);

}  // namespace pathsweep::report
