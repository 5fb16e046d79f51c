#pragma once

#include "neural/model/pass.hpp"

namespace pathsweep::neural {

/// An affine map of each row, as a part of the fused operations: it is not in autograd's graph.
struct Linear {
    Weight matrix;  ///< inputs x outputs
    Weight bias;

    Linear(Layout& layout, Index inputs, Index outputs);

    [[nodiscard]] Tensor forward(const Pass& pass, const Tensor& input) const;

    /// Adds to the weights' gradients. Returns the input's, added to `sum` if that is given.
    [[nodiscard]] Tensor backward(Pass& pass, const Tensor& input, const Tensor& gradient,
                                  Tensor sum = {}) const;
};

}  // namespace pathsweep::neural
