#pragma once

#include <string>
#include <vector>

#include "report/pathway/summary.hpp"

namespace pathsweep::report {

/// A stage is firm from here: in further fits, three in four of its events stay together.
inline constexpr double kFirm = 0.75;

[[nodiscard]] inline bool is_unsteady(const Stage& stage) {
    return stage.firmness.value_or(1) < kFirm;
}

/// Reasons not to trust the result, as sentences for the page and the terminal.
[[nodiscard]] std::vector<std::string> doubts(const Summary& summary);

}  // namespace pathsweep::report
