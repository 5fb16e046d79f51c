#pragma once

#include <string>
#include <vector>

#include "report/pathway/summary.hpp"

namespace pathsweep::report {

/// Reasons not to trust the result, as sentences for the page and the terminal.
[[nodiscard]] std::vector<std::string> doubts(const Summary& summary);

/// Whether another fit tells the same story as the reported one.
[[nodiscard]] bool agrees(const Agreement& check);

}  // namespace pathsweep::report
