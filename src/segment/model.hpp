#pragma once

#include <array>

#include "pathsweep/baselines/rows.hpp"
#include "pathsweep/segment/segment.hpp"
#include "segment/steps.hpp"

// A hidden semi-Markov model (docs/segment.md). A step repeats the one before, or draws each token
// from its stage's own law or from a background that all stages share.
namespace pathsweep::segment {

using baselines::Index;
using baselines::row_of;
using baselines::Rows;

/// The chance to leave a stage is learnt for each of a stay's first steps, and constant after.
inline constexpr Index kAges = 10;

/// What a fit pays, in nats, for being less like the stages that people describe.
struct Penalties {
    float on_return = 0;  ///< for each move back into a stage that the record has left
    /// For each step, times the entropy of the stages' shares. Halving a large stage must then gain
    /// much, and setting a small one apart little.
    float on_entropy = 0;
};

/// Expected counts, which are the whole model. A column is a stage; columns are padded with zeros.
struct Counts {
    Counts() = default;
    Counts(Index stage_count, Index tokens, const Parts& model_parts);

    Parts parts;
    Penalties penalties;
    Index stages = 0;
    Rows own;         ///< tokens x stages
    Rows background;  ///< tokens x 1
    Rows starts;      ///< 1 x stages, as are `ends` and `repeats`
    Rows ends;
    Rows repeats;
    Rows moves;          ///< from x to
    Rows reached;        ///< ages x stages: steps taken at that age of a stay
    Rows left;           ///< those of them that were the stay's last
    Rows staying_gaps;   ///< classes of gap x stages: before a step that continues a stay
    Rows entering_gaps;  ///< before a step that begins one
    Rows returns;        ///< from x to: the share of such moves that go back to an earlier stage

    [[nodiscard]] Index width() const { return own.cols(); }
};

/// The tables whose rows are not stages, and which two stages that are joined simply add up.
inline constexpr std::array kTablesByStage{
    &Counts::own,     &Counts::starts, &Counts::ends,         &Counts::repeats,
    &Counts::reached, &Counts::left,   &Counts::staying_gaps, &Counts::entering_gaps};

/// Counts, and what each term gave to them, so that a record can be taken out again.
struct Candidate {
    Counts counts;
    Rows own;         ///< terms x stages
    Rows background;  ///< terms x 1
    Rows fresh;       ///< steps x stages, after improve(): the step is there, and is no repeat
    /// The log-likelihood of each record under the token counts of the others, less the doubt
    /// and the penalties.
    double score = 0;
    /// Minus the score for each step, after every pass of this fit and of those that it came from.
    std::vector<float> losses;
};

/// A stage that raises the score by less than this may have fitted chance, or a slight flaw.
[[nodiscard]] double least_gain(const Steps& steps);

/// Of the stages' shares of the steps, in nats.
[[nodiscard]] double stage_entropy(const Counts& counts);

/// Fills in the token counts from the terms' parts.
void count_tokens(const Steps& steps, Candidate& candidate);

/// Re-estimates one record after another, each from the token counts of all the others.
/// It stops early once a pass gains less than `tolerance` for each step.
void improve(const Steps& steps, Candidate& candidate, int passes, double tolerance = 0);

/// Steps x stages: each stage's probability, given the step's whole record.
[[nodiscard]] Matrix posteriors(const Steps& steps, const Counts& counts);

/// What each entry gave to the stage's own law in the last pass of improve().
[[nodiscard]] std::vector<float> own_parts(const Steps& steps, const Candidate& fit, Index stage);

}  // namespace pathsweep::segment
