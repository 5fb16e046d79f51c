#pragma once

#include <vector>

#include "pathsweep/store/store.hpp"

namespace pathsweep::store {

struct Combination {
    Contents contents;
    /// Where each of its tasks lies among all rows of the stores: each one's `tasks`, then
    /// `earlier`.
    Rows places;
};

/// As combine(), for a caller who also moves the arrays.
[[nodiscard]] Combination combine_stores(std::vector<Contents> stores, bool with_earlier);

}  // namespace pathsweep::store
