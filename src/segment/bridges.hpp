#pragma once

#include "segment/model.hpp"

namespace pathsweep::segment {

/// Where visits often span two stages, a fit gains by giving them a stage of their own. Such a
/// bridge is brief, often has one visit of several codes, and its codes are a mix of other stages'.
/// This joins each to the stage before, and leaves it to Spans to divide the visits.
[[nodiscard]] Candidate without_bridges(const Steps& steps, Candidate fit);

}  // namespace pathsweep::segment
