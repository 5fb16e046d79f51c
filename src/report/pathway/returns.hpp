#pragma once

#include <set>
#include <utility>
#include <vector>

#include "report/pathway/views.hpp"

namespace pathsweep::report {

/// Moves, each as the stages that it is from and to.
using Returns = std::set<std::pair<int, int>>;

/// The moves that must point up the page: each would close a cycle of weightier ones.
[[nodiscard]] Returns find_returns(std::vector<Move> moves, const Summary& summary,
                                   std::size_t level);

}  // namespace pathsweep::report
