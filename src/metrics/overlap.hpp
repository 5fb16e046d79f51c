#pragma once

#include <cstdint>
#include <vector>

#include "pathsweep/core/pathway.hpp"

namespace pathsweep::metrics {

struct Overlap {
    std::int32_t first = 0;
    std::int32_t second = 0;
    std::int64_t events = 0;
};

/// The cells of the contingency table that are not zero.
[[nodiscard]] std::vector<Overlap> overlaps(const Labels& first, const Labels& second);

inline constexpr int kUnmatched = -1;

/// For each stage of `found`, the true stage that it is paired with, or kUnmatched. Pairs are one
/// to one and share as many events as can be. Stages that share no event are never paired.
[[nodiscard]] std::vector<int> match_stages(const Labels& truth, const Labels& found);

}  // namespace pathsweep::metrics
