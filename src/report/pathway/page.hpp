#pragma once

#include <string>

#include "pathsweep/report/report.hpp"
#include "report/output/editions.hpp"
#include "report/pathway/tables.hpp"

namespace pathsweep::report {

/// `figures` are by their files' names, less ".svg".
[[nodiscard]] std::string pathway_page(const Summary& summary, const Provenance& provenance,
                                       const Files& figures, const Tables& tables);

/// The page of what draw_sequences gave.
[[nodiscard]] std::string sequences_page(const Files& figures);

}  // namespace pathsweep::report
