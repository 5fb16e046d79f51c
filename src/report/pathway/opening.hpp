#pragma once

#include <string>

#include "pathsweep/report/report.hpp"
#include "report/pathway/summary.hpp"

namespace pathsweep::report {

/// The page's first sentences, as markup: who the patients are, their main routes, and how far to
/// trust the result.
[[nodiscard]] std::string opening(const Summary& summary, const Provenance& provenance);

}  // namespace pathsweep::report
