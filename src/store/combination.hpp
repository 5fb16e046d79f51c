#pragma once

#include <vector>

#include "pathsweep/store/store.hpp"

namespace pathsweep::store {

struct Combination {
    Contents contents;
    /// Where each task came from: an index into the stores' rows laid end to end, with each
    /// store's `tasks` before its `earlier`.
    Rows places;
};

/// As combine(), for a caller who also moves the arrays.
[[nodiscard]] Combination combine_stores(std::vector<Contents> stores, bool with_earlier);

}  // namespace pathsweep::store
