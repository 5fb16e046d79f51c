#include "neural/model/weight_gradients.hpp"

#include <algorithm>

namespace pathsweep::neural {

void WeightGradients::add(const WeightGradient& job, std::initializer_list<Tensor> rows) {
    if (!backend_.has_warps()) return backend_.add_weight_gradients({&job, 1});
    // An objective with two views uses each weight twice.
    const auto has_same_weights = [&](const WeightGradient& waiting) {
        return waiting.bias.first == job.bias.first;
    };
    if (std::ranges::any_of(jobs_, has_same_weights)) finish();
    jobs_.push_back(job);
    rows_.insert(rows_.end(), rows);
}

void WeightGradients::finish() {
    backend_.add_weight_gradients(jobs_);
    jobs_.clear();
    rows_.clear();
}

}  // namespace pathsweep::neural
