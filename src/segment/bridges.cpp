#include "segment/bridges.hpp"

#include <algorithm>

#include "segment/moves.hpp"

namespace pathsweep::segment {
namespace {

/// A bridge takes in a visit or so on each side of the one that spans.
constexpr float kBridgeStay = 3;
constexpr int kMixingPasses = 20;
constexpr int kSettlingPasses = 5;

/// Whether the stage's own distribution of codes gains no more over the best mix of the others'
/// than its parameters would by chance.
bool is_mix_of_others(const Steps& steps, const Rows& codes, Index stage) {
    const Eigen::VectorXf own = codes.col(stage);
    const Eigen::MatrixXf others = codes.rowwise() / codes.colwise().sum().max(1e-6F);
    Eigen::VectorXf weights = Eigen::VectorXf::Constant(codes.cols(), 1.F / codes.cols());
    weights[stage] = 0;
    const auto mix = [&]() -> Eigen::ArrayXf { return (others * weights).array() + 1e-6F; };
    for (int pass = 0; pass < kMixingPasses; ++pass) {
        const Eigen::VectorXf pull = others.transpose() * (own.array() / mix()).matrix();
        weights = weights.cwiseProduct(pull) / own.sum();
    }
    const float gain = (own.array() * (own.array().max(1e-6F) / own.sum() / mix()).log()).sum();
    return gain < least_gain(steps) + (own.array() > 0).count() / 2.0;
}

/// The first bridge, or kUnknownStage.
Index find_bridge(const Steps& steps, const Counts& counts) {
    const Labels stages = baselines::strongest(posteriors(steps, counts));
    const Index tokens = steps.first_tokens[1];
    Rows codes = Rows::Zero(tokens, counts.stages);
    std::vector<float> mixed(counts.stages);
    for (std::size_t step = 0; step < steps.size(); ++step) {
        int count = 0;
        for (const Entry& entry : steps[step]) {
            if (entry.token >= tokens) break;
            codes(entry.token, stages[step]) += entry.weight;
            ++count;
        }
        mixed[stages[step]] += count > 1 ? 1 : 0;
    }
    for (Index stage = 0; stage < counts.stages; ++stage) {
        const float stays = counts.reached(0, stage);
        const bool spans_once = mixed[stage] > stays / 10 && mixed[stage] < 1.5F * stays;
        if (spans_once && counts.reached.col(stage).sum() < kBridgeStay * stays &&
            is_mix_of_others(steps, codes, stage)) {
            return stage;
        }
    }
    return kUnknownStage;
}

}  // namespace

Candidate without_bridges(const Steps& steps, Candidate fit) {
    while (fit.counts.stages > 2) {
        const Index bridge = find_bridge(steps, fit.counts);
        if (bridge == kUnknownStage) break;
        Eigen::ArrayXf arrivals = fit.counts.moves.col(bridge).head(fit.counts.stages);
        arrivals[bridge] = -1;
        Index before = 0;
        arrivals.maxCoeff(&before);
        fit = merge(fit, std::min(before, bridge), std::max(before, bridge));
        improve(steps, fit, kSettlingPasses);
    }
    return fit;
}

}  // namespace pathsweep::segment
