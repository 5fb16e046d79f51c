#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/text.hpp"

namespace pathsweep::report {

/// With a space for each control character, which XML forbids and a terminal would obey.
[[nodiscard]] std::string printable(std::string_view text);

/// As text in HTML or SVG, between tags or in a quoted attribute.
[[nodiscard]] std::string escape_markup(std::string_view text);

/// In lines that fit a terminal, each with its end.
[[nodiscard]] std::string paragraph(std::string_view text);

/// In Helvetica or Arial of that size. Letters outside ASCII are estimated.
[[nodiscard]] double text_width(std::string_view text, double size);

/// Lines that are no wider than `width`.
[[nodiscard]] std::vector<std::string> wrap_to_width(std::string_view text, double width,
                                                     double size);

/// "12 min", "3.5 h", "40 days", or the plain number.
[[nodiscard]] std::string format_gap(double gap, TimeScale scale);

}  // namespace pathsweep::report
