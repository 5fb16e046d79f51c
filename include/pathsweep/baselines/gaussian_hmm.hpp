#pragma once

#include "pathsweep/baselines/hmm.hpp"

namespace pathsweep::baselines {

/// Each state emits an event's one-hot tokens from a Gaussian with a diagonal covariance.
struct GaussianHmm {
    Chain chain;       ///< without ends
    Matrix means;      ///< tokens x states
    Matrix variances;  ///< tokens x states
};

struct GaussianHmmOptions {
    int restarts = 1;  ///< more find likelier fits, but on one-hot vectors those are worse stages
    int iterations = 100;
    double tolerance = 1e-4;  ///< stops at a smaller gain in log-likelihood for each event
    std::stop_token stop;
};

struct GaussianHmmFit {
    GaussianHmm model;
    std::vector<float> loss_curve;  ///< minus the log-likelihood for each event
};

/// EM from k-means centres and random moves, with hmmlearn's priors on the variances.
[[nodiscard]] GaussianHmmFit fit_gaussian_hmm(const Sequences& sequences, int states,
                                              const GaussianHmmOptions& options,
                                              std::uint64_t seed);

[[nodiscard]] Matrix posteriors(const Sequences& sequences, const GaussianHmm& model);

}  // namespace pathsweep::baselines
