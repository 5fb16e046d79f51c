#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "pathsweep/baselines/sequences.hpp"

/// A hidden Markov model whose states emit each variable's token independently.
/// A pass costs events x states^2, and keeps at most events x states in memory.
///
/// Nothing is impossible: a start, move or end counts as at least 1e-10, and an event as at least
/// 1e-12 times as likely in any state as in its likeliest. So no record gives NaN.
namespace pathsweep::baselines {

/// Probabilities; or, in HmmCounts, how often each thing happens.
struct Chain {
    Matrix start;  ///< 1 x states
    Matrix moves;  ///< from x to, staying included; each row and its `end` sum to 1
    Matrix end;    ///< 1 x states: the record ends after this event. Empty where ends say nothing

    [[nodiscard]] std::size_t states() const { return start.columns; }
};

struct Hmm {
    Chain chain;
    Matrix emissions;  ///< tokens x states; each variable's part of a column sums to 1
};

/// All that a model is estimated from. Adding two states' counts merges the states.
struct HmmCounts {
    Chain chain;
    Matrix emissions;
    double log_likelihood = 0;  ///< of the model that expected these counts
};

struct EmOptions {
    int iterations = 200;
    double tolerance = 1e-5;     ///< stops at a smaller gain in log-likelihood for each event
    double pseudo_count = 0.01;  ///< added to every count; above 0
    bool ends = true;            ///< learns in which states records end
    std::stop_token stop;
};

struct HmmFit {
    Hmm model;
    double log_likelihood = 0;      ///< of `model`
    std::vector<float> loss_curve;  ///< minus the log-likelihood for each event, from the start on
};

/// The counts along known states, each below `states`.
[[nodiscard]] HmmCounts count_labels(const Sequences& sequences, const Labels& labels, int states);

/// The E step.
[[nodiscard]] HmmCounts expected_counts(const Sequences& sequences, const Hmm& model);

/// The M step. A state that was never visited gets uniform distributions.
[[nodiscard]] Hmm estimate_hmm(const Sequences& sequences, const HmmCounts& counts,
                               const EmOptions& options = {});

/// EM from a model. To start from labels, pass estimate_hmm() of count_labels().
[[nodiscard]] HmmFit refine_hmm(const Sequences& sequences, Hmm start,
                                const EmOptions& options = {});

struct HmmOptions {
    int restarts = 10;
    EmOptions em;
};

/// Brief EM from several k-means clusterings of the events' windows, then full EM from the best.
/// In a large log the brief runs see only a sample of the records.
[[nodiscard]] HmmFit fit_hmm(const Sequences& sequences, int states, const HmmOptions& options,
                             std::uint64_t seed, int threads = 1);

/// Events x states: each state's probability, given the event's whole record.
[[nodiscard]] Matrix posteriors(const Sequences& sequences, const Hmm& model);

/// The log-probability of the counted states and tokens, with the parameters integrated out under
/// Dirichlet priors. It compares labellings whatever their numbers of states.
[[nodiscard]] double log_evidence(const Sequences& sequences, const HmmCounts& counts);

}  // namespace pathsweep::baselines
