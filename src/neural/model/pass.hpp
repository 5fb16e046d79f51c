#pragma once

#include "neural/engine/batch.hpp"
#include "neural/engine/corpus.hpp"
#include "neural/model/layout.hpp"
#include "neural/model/weight_gradients.hpp"

namespace pathsweep::neural {

/// One trip of a batch through a bundle of models. It must outlive its backward pass.
/// Fused operations add to `gradients` directly; autograd carries only those of activations.
struct Pass {
    const Backend& backend;
    const Corpus& corpus;
    Batch batch;
    Values weights;
    Values gradients;
    Dropout dropout;
    bool in_bf16 = false;
    WeightGradients weight_gradients{backend};  ///< `gradients` is complete once this has finished

    [[nodiscard]] Values value_of(Weight weight) const {
        return {weights.first + weight.offset, weights.stride};
    }
    [[nodiscard]] Values gradient_of(Weight weight) const {
        return {gradients.first + weight.offset, gradients.stride};
    }

    /// Models x rows x columns, not initialised.
    [[nodiscard]] Tensor new_rows(Index columns) const {
        return backend.empty({batch.models, batch.row_count, columns});
    }

    /// Fresh dropout for one place in the model, as if applied `times` times over.
    Dropout next_dropout(int times = 1) {
        float kept = 1;
        for (int time = 0; time < times; ++time) kept *= 1 - dropout.rate;
        return {dropout.clocks, dropout.site++, 1 - kept};
    }
};

}  // namespace pathsweep::neural
