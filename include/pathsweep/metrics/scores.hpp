#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "pathsweep/core/pathway.hpp"

/// Scores against a known truth (docs/scores.md).
namespace pathsweep::metrics {

/// A truth without edges says nothing about the graph, and then the graph's scores are NaN.
struct Scores {
    double ami = 0;
    double ged = NAN;
    bool ged_is_exact = true;  ///< otherwise `ged` and `ged_norm` are upper bounds
    double ged_norm = NAN;     ///< `ged` over the number of true stages
    double wlgk = NAN;
    double edge_f1 = NAN;
};

/// Every stage of a pathway is a vertex, with or without edges. Weights are ignored.
[[nodiscard]] Scores score(const Truth& truth, const Labels& stages, const Pathway& pathway);

/// Scores of the labels once stages are matched one to one with true stages by their shared events.
/// A segment is a longest run of one record's events in one stage. All are best at 1.
struct MatchedScores {
    double accuracy = 0;    ///< the share of events that are in their true stage
    double segment_f1 = 0;  ///< a segment is found where intersection over union is at least 0.5
    double edit = 0;        ///< one less the normalised Levenshtein distance of a record's segments
};

/// Record r has the events from offsets[r] up to offsets[r + 1]. There is at least one event.
[[nodiscard]] MatchedScores matched_scores(const Labels& truth, const Labels& stages,
                                           std::span<const std::size_t> offsets);

/// MatchedScores::accuracy alone, which needs no records.
[[nodiscard]] double accuracy(const Labels& truth, const Labels& stages);

/// Every edge turned round. score(reversed(truth), ...) is the reversed-truth diagnostic.
[[nodiscard]] Truth reversed(Truth truth);

/// Adjusted mutual information with the arithmetic mean, as in scikit-learn.
[[nodiscard]] double ami(const Labels& first, const Labels& second);

/// For each stage of `first`, the highest Jaccard index of its events with a stage of `second`.
[[nodiscard]] std::vector<double> best_overlaps(const Labels& first, const Labels& second);

struct EditDistance {
    int edits = 0;
    bool is_exact = true;  ///< otherwise `edits` is an upper bound
};

inline constexpr std::int64_t kEditDistanceBudget = 50'000'000;

/// The fewest insertions and deletions of vertices and edges that make two directed graphs alike.
/// `budget` counts steps of the search, not time, so the answer is the same on every machine.
[[nodiscard]] EditDistance edit_distance(const Pathway& first, const Pathway& second,
                                         std::int64_t budget = kEditDistanceBudget);

/// The normalised Weisfeiler-Lehman kernel after one refinement, from 0 to 1.
[[nodiscard]] double wl_kernel(const Pathway& first, const Pathway& second);

/// F1 of the edges, once stages are matched one to one with true stages by their shared events.
[[nodiscard]] double edge_f1(const Truth& truth, const Labels& stages, const Pathway& pathway);

}  // namespace pathsweep::metrics
