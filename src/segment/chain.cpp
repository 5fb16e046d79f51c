#include "segment/chain.hpp"

namespace pathsweep::segment {
namespace {

constexpr float kLeastChance = 1e-4F;
/// Nearer to 1, two branches with one code each would pass for one stage that repeats its code.
constexpr float kMostRepeats = 0.6F;
// Pseudo-counts: of each start, move and end; of stays at each age.
constexpr float kMovePrior = 0.05F;
constexpr float kAgePrior = 5;

}  // namespace

Chain estimate_chain(const Counts& counts) {
    const Index stages = counts.stages;
    Rows used = Rows::Zero(1, counts.width());
    used.leftCols(stages).setOnes();
    const Parts& parts = counts.parts;

    Chain chain{.start = counts.starts + kMovePrior * used, .end = counts.ends + kMovePrior * used};
    chain.start /= chain.start.sum();
    chain.moves = Rows::Zero(counts.width(), counts.width());
    for (Index from = 0; from < stages; ++from) {
        for (Index to = 0; to < stages; ++to) {
            if (to != from) chain.moves(from, to) = counts.moves(from, to) + kMovePrior;
        }
        const float total = chain.moves.row(from).sum() + chain.end(0, from);
        chain.moves.row(from) /= total;
        chain.end(0, from) /= total;
        chain.moves.row(from) *= (-counts.penalties.on_return * counts.returns.row(from)).exp();
    }
    const Rows steps = counts.reached.colwise().sum();
    const Rows stays = counts.left.colwise().sum();
    const Rows mean = (stays + 0.5F) / (steps + 1);
    const float weight = parts.stays ? kAgePrior : 1e12F;
    chain.leave = ((counts.left.rowwise() + weight * mean.row(0)) / (counts.reached + weight))
                      .max(kLeastChance)
                      .min(1 - kLeastChance);
    chain.repeat = ((counts.repeats + 0.5F) / ((steps - stays).max(0) + 5)).min(kMostRepeats);
    if (!parts.repeats) chain.repeat.setZero();
    return chain;
}

}  // namespace pathsweep::segment
