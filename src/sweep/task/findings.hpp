#pragma once

#include "pathsweep/inference/inference.hpp"
#include "pathsweep/store/result.hpp"
#include "sweep/plan/plan.hpp"

namespace pathsweep::sweep {

/// Adds the main figures of a study, exactly, for a sensitivity analysis. `data` has a design.
void add_findings(const DataVariant& data, const inference::Result& stages, store::Result& result);

}  // namespace pathsweep::sweep
