#pragma once

#include <string>

#include "report/pathway/summary.hpp"

namespace pathsweep::report {

[[nodiscard]] std::string pathway_dot(const Summary& summary);

/// The patients who go straight from each stage to each other one.
[[nodiscard]] std::string matrix_svg(const Summary& summary);

/// The state distribution: each stage's share of the patients, as time passes.
[[nodiscard]] std::string timeline_svg(const Summary& summary);

}  // namespace pathsweep::report
