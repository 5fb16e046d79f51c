#pragma once

#include <string>

#include "pathsweep/publish/pathway.hpp"

namespace pathsweep::report {

/// The answers to a study's questions in a few lines for a terminal; empty if it asked none.
[[nodiscard]] std::string describe_study(const publish::PathwaySummary& summary, bool with_lines);

}  // namespace pathsweep::report
