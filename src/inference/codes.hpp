#pragma once

#include "pathsweep/inference/inference.hpp"

namespace pathsweep::inference {

/// Stages that are named by their code or regimen, and without a model. Those with one of the
/// `earlier` names take its number.
[[nodiscard]] Result stages_from_codes(const EventLog& events, const Options& options,
                                       const std::vector<StageName>& earlier, int threads);

}  // namespace pathsweep::inference
