#pragma once

#include <string>
#include <string_view>

#include "pathsweep/publish/publication.hpp"

namespace pathsweep::report {

/// A figure as a file of its own, from a Canvas or Graphviz. Under it stands what only the page
/// would tell otherwise: `key`, and how its counts are rounded.
[[nodiscard]] std::string figure_file(const std::string& svg, const publish::Edition& edition,
                                      std::string_view key = "");

}  // namespace pathsweep::report
