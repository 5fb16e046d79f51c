#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "pathsweep/baselines/sequences.hpp"

/// Topic models of documents. A fit equals one to a document for each event, repeats included.
namespace pathsweep::baselines {

struct Topics {
    Matrix weights;  ///< tokens x topics
    std::vector<float> loss_curve;
};

struct LdaOptions {
    int passes = 10;
    std::stop_token stop;
};

/// Latent Dirichlet allocation by batch variational Bayes, with both priors at 1 / topics.
/// The weights are each topic's Dirichlet parameters. The loss is the mean of minus the
/// log-probability of a token, under its document's mixture.
[[nodiscard]] Topics fit_lda(const Bags& documents, int topics, const LdaOptions& options,
                             std::uint64_t seed);

/// Documents x topics: each document's Dirichlet parameters.
[[nodiscard]] Matrix lda_mixtures(const Bags& documents, const Matrix& weights);

struct NmfOptions {
    int iterations = 200;
    double tolerance = 1e-5;  ///< stops at a smaller fall in the loss
    std::stop_token stop;
};

/// Non-negative factorisation by coordinate descent from NNDSVDa (Boutsidis and Gallopoulos 2008).
/// Each topic has length 1, or is empty. The loss is the share of the squared counts unexplained.
[[nodiscard]] Topics fit_nmf(const Bags& documents, int topics, const NmfOptions& options,
                             std::uint64_t seed);

/// Documents x topics: the non-negative least-squares amounts of each topic.
[[nodiscard]] Matrix nmf_mixtures(const Bags& documents, const Matrix& weights);

}  // namespace pathsweep::baselines
