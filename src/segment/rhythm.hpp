#pragma once

#include "segment/model.hpp"

namespace pathsweep::segment {

/// What the gap before a step says: classes of gap x stages. Each is the probability of the class,
/// over its probability in the whole cohort, so that equal gaps say nothing.
struct Rhythm {
    Rows on_staying;   ///< the step before was in the same stay
    Rows on_entering;  ///< the step begins a stay
};

[[nodiscard]] Rhythm estimate_rhythm(const Counts& counts);

}  // namespace pathsweep::segment
