#pragma once

#include "pathsweep/baselines/hmm.hpp"
#include "pathsweep/baselines/rows.hpp"
#include "pathsweep/core/control.hpp"

// What hidden Markov models share, whatever their states emit.
namespace pathsweep::baselines {

struct Expectations {
    Chain counts;
    Rows visits;  ///< bags x padded states: how many of each bag's events each state emitted
    double log_likelihood = 0;
};

/// Forward-backward. `log_densities` is bags x padded states, and finite.
/// `posteriors`, if given, becomes events x states.
[[nodiscard]] Expectations expect(const Sequences& sequences, const Chain& chain,
                                  Rows log_densities, Matrix* posteriors = nullptr);

[[nodiscard]] Chain estimate_chain(const Chain& counts, const EmOptions& options);

/// Improves `model` until the gain is too small, and returns its log-likelihood.
template <class Model, class Expect, class Estimate>
double run_em(Model& model, std::vector<float>& loss_curve, std::size_t events,
              const EmOptions& options, const Expect& expect_counts, const Estimate& estimate) {
    double previous = -std::numeric_limits<double>::infinity();
    for (int iteration = 0;; ++iteration) {
        if (options.stop.stop_requested()) throw Cancelled();
        const auto counts = expect_counts(model);
        loss_curve.push_back(-counts.log_likelihood / events);
        const double gain = (counts.log_likelihood - previous) / events;
        previous = counts.log_likelihood;
        if (iteration == options.iterations || std::abs(gain) < options.tolerance) return previous;
        model = estimate(counts);
    }
}

}  // namespace pathsweep::baselines
