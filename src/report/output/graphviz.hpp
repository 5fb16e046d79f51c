#pragma once

#include <string>
#include <string_view>

namespace pathsweep::report {

/// As text inside one of DOT's HTML-like labels, `label=<...>`.
[[nodiscard]] std::string escape_label(std::string_view text);

/// The graph laid out by dot, as one <svg> element. Text is measured with Graphviz's own tables
/// for Helvetica, so the result is the same on every machine.
[[nodiscard]] std::string draw_graph(const std::string& dot);

}  // namespace pathsweep::report
