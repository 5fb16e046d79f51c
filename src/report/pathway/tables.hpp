#pragma once

#include <string>

#include "report/pathway/summary.hpp"

/// A count that is withheld is an empty cell. `exact` says which copy a table is.
namespace pathsweep::report {

[[nodiscard]] std::string stages_csv(const Summary& summary);
[[nodiscard]] std::string edges_csv(const Summary& summary);
[[nodiscard]] std::string moves_csv(const Summary& summary);
[[nodiscard]] std::string codes_csv(const Summary& summary);

}  // namespace pathsweep::report
