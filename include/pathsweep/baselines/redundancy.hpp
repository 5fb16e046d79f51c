#pragma once

#include <vector>

#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/matrix.hpp"

namespace pathsweep::baselines {

/// For each variable, the categorical ones first: whether it says nothing new about an event.
/// A model that takes variables to be independent would count such evidence twice.
///
/// A variable is redundant if it is constant within each patient (sex), follows from its own last
/// value (start, complete, start, ...) or follows from another variable that is kept (a code's
/// group). At least one variable is kept.
[[nodiscard]] std::vector<bool> redundant_variables(const EventLog& events);

/// make_codebook(), without the tokens of redundant variables.
[[nodiscard]] Matrix codebook_without_redundancy(const EventLog& events);

}  // namespace pathsweep::baselines
