#pragma once

#include <functional>
#include <vector>

#include "segment/model.hpp"

namespace pathsweep::segment {

/// The best fits found with 1, 2, ... stages.
using Ladder = std::vector<Candidate>;

struct Climb {
    Parts parts;
    Penalties penalties;
    double least_share = 0;  ///< of all that stages gain, which a further one must add
    int threads = 1;
    std::function<void(double)> progress;  ///< told the rough share that is done; may be empty
};

/// Goes up by splits until further stages gain little.
[[nodiscard]] Ladder climb(const Steps& steps, const Climb& how);

/// Goes down again by merges, and keeps the better fit at each count.
void descend(const Steps& steps, int threads, Ladder& ladder);

/// The count with the best score, less a price for each stage: least_gain(), or `least_share` of
/// all that the stages gain if that is more.
[[nodiscard]] std::size_t best_count(const Steps& steps, const Ladder& ladder, double least_share);

}  // namespace pathsweep::segment
