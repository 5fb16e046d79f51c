#pragma once

#include <map>
#include <string>

#include "pathsweep/report/report.hpp"
#include "report/pathway/summary.hpp"

namespace pathsweep::report {

/// `figures` holds the SVG of "pathway", "matrix" and "timeline", unless the cohort is too small.
[[nodiscard]] std::string pathway_page(const Summary& summary, const Provenance& provenance,
                                       const std::map<std::string, std::string>& figures);

}  // namespace pathsweep::report
