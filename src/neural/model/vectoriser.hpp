#pragma once

#include <vector>

#include "neural/model/linear.hpp"
#include "pathsweep/neural/options.hpp"

namespace pathsweep::neural {

/// From events to vectors (Defrag, section 3.1.1): a table for each variable, then one map of
/// them all. Whatever is missing gives zeros.
struct Vectoriser {
    Linear merge;
    std::vector<Weight> tables;
    Array<std::int64_t> table_offsets;
    bool absolute_positions;

    Vectoriser(const Backend& backend, Layout& layout, const Options& options,
               const std::vector<Index>& table_rows);

    [[nodiscard]] Tensor operator()(Pass& pass) const;
};

}  // namespace pathsweep::neural
