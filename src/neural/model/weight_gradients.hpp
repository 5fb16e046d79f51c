#pragma once

#include <initializer_list>
#include <vector>

#include "neural/engine/backend.hpp"

namespace pathsweep::neural {

/// Sums the weights' gradients during a backward pass, which needs none of them itself.
/// A CPU sums each at once, while its rows are in the cache. A GPU waits until the end and sums
/// them all side by side, because one alone would leave most of it idle.
class WeightGradients {
public:
    explicit WeightGradients(const Backend& backend) : backend_(backend) {}

    /// `rows` are the tensors that the job reads. They must not change until finish().
    void add(const WeightGradient& job, std::initializer_list<Tensor> rows);

    void finish();

private:
    const Backend& backend_;
    std::vector<WeightGradient> jobs_;
    std::vector<Tensor> rows_;
};

}  // namespace pathsweep::neural
