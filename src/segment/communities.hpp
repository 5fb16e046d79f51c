#pragma once

#include "segment/steps.hpp"

namespace pathsweep::segment {

/// Groups the tokens of the first variable by how often, and how soon, one follows another: the
/// partition with the best modularity (Reichardt and Bornholdt 2006) that the Louvain method finds
/// (Blondel et al. 2008). The largest group is 0. Tokens of very small groups get kUnknownStage.
[[nodiscard]] Labels code_communities(const Steps& steps, double resolution);

}  // namespace pathsweep::segment
