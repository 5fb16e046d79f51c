#pragma once

#include <vector>

#include "segment/model.hpp"

namespace pathsweep::segment {

/// For each step, the part of it that goes to a new stage.
using Division = Eigen::ArrayXf;

/// Promising ways to divide a stage: by time within its stays, by which codes go together, by
/// the stages before and after, and by rhythm. `labels` has each step's likeliest stage, and
/// `parts` is own_parts().
[[nodiscard]] std::vector<Division> divisions(const Steps& steps, const std::vector<float>& parts,
                                              const Labels& labels, Index stage);

}  // namespace pathsweep::segment
