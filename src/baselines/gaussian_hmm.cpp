#include "pathsweep/baselines/gaussian_hmm.hpp"

#include <numbers>

#include "baselines/bag_means.hpp"
#include "baselines/chain.hpp"
#include "pathsweep/core/random.hpp"

namespace pathsweep::baselines {
namespace {

constexpr int kClusterings = 10;
constexpr float kLeastStartingVariance = 1e-3F;
constexpr float kPriorSquares = 1e-2F;
constexpr float kLeastVisits = 1e-5F;
/// So many variances share one logarithm. None is below 1e-12, so their product fits a double.
constexpr Index kTokensInProduct = 16;

/// A GaussianHmm while it is fitted. With many variables its tables are larger than the cache, so
/// they stay padded, and each half of an iteration passes over them once.
struct PaddedModel {
    Chain chain;
    Rows means, variances;
};

/// A one-hot vector's log-density is that of the zero vector, plus a term for each of its ones.
Expectations expect(const Sequences& sequences, const PaddedModel& model,
                    Matrix* posteriors = nullptr) {
    Rows for_one(model.means.rows(), model.means.cols());
    Row<Eigen::Dynamic> at_zero;
    with_width(for_one.cols(), [&](auto width) {
        using Precise = Eigen::Array<double, 1, width>;
        Precise terms = Precise::Zero(for_one.cols());
        for (Index first = 0; first < for_one.rows(); first += kTokensInProduct) {
            Precise product = Precise::Ones(for_one.cols());
            Row<width> squares = Row<width>::Zero(for_one.cols());
            const Index last = std::min(first + kTokensInProduct, for_one.rows());
            for (Index token = first; token < last; ++token) {
                const auto means = row_of<width>(model.means, token);
                const auto variances = row_of<width>(model.variances, token);
                const Row<width> precisions = variances.inverse();
                product *= (2 * std::numbers::pi_v<float> * variances).template cast<double>();
                squares += means.square() * precisions;
                row_of<width>(for_one, token) = (means - 0.5F) * precisions;
            }
            terms += product.log() + squares.template cast<double>();
        }
        at_zero = (-terms / 2).template cast<float>();
    });
    Rows log_densities = sum_over_tokens(sequences.events, for_one);
    log_densities.rowwise() += at_zero;
    log_densities.rightCols(at_zero.size() - model.chain.start.columns).setZero();
    return expect(sequences, model.chain, std::move(log_densities), posteriors);
}

PaddedModel estimate(const Sequences& sequences, const Expectations& expected,
                     const EmOptions& options) {
    PaddedModel model{estimate_chain(expected.counts, options),
                      sum_over_bags(sequences.events, expected.visits)};
    model.variances.resizeLike(model.means);
    with_width(model.means.cols(), [&](auto width) {
        const Row<width> visits = expected.visits.colwise().sum().max(kLeastVisits);
        const Row<width> prior = kPriorSquares / visits;
        for (Index token = 0; token < model.means.rows(); ++token) {
            auto means = row_of<width>(model.means, token);
            means = (means / visits).min(1);
            row_of<width>(model.variances, token) = means * (1 - means) + prior;
        }
    });
    return model;
}

PaddedModel starting_model(const Sequences& sequences, int states, std::uint64_t seed) {
    BagMeans best;
    for (int trial = 0; trial < kClusterings; ++trial) {
        BagMeans means = cluster_bags(sequences.events, states, derive_seed(seed, "means", trial));
        if (trial == 0 || means.inertia < best.inertia) best = std::move(means);
    }
    PaddedModel model{.chain = {Matrix(1, states), Matrix(states, states)},
                      .means = std::move(best.centres)};
    model.variances.resizeLike(model.means);
    view(model.chain.start).setConstant(1.0F / states);
    // From even moves, EM would leave all the rare codes in one state.
    Random random(derive_seed(seed, "moves"));
    for (int state = 0; state < states; ++state) {
        auto moves = view(model.chain.moves).row(state);
        for (float& move : moves) move = std::pow(random.uniform(), std::min(states, 8)) + 1e-6;
        moves /= moves.sum();
    }
    const Eigen::ArrayXf shares =
        token_totals(sequences.events).cast<float>() / sequences.event_count();
    model.variances.colwise() = shares * (1 - shares) + kLeastStartingVariance;
    return model;
}

}  // namespace

GaussianHmmFit fit_gaussian_hmm(const Sequences& sequences, int states,
                                const GaussianHmmOptions& options, std::uint64_t seed) {
    const EmOptions em{.iterations = options.iterations,
                       .tolerance = options.tolerance,
                       .ends = false,
                       .stop = options.stop};
    GaussianHmmFit best;
    for (int trial = 0; trial < options.restarts; ++trial) {
        PaddedModel model = starting_model(sequences, states, derive_seed(seed, "start", trial));
        std::vector<float> losses;
        run_em(
            model, losses, sequences.event_count(), em,
            [&](const PaddedModel& current) { return expect(sequences, current); },
            [&](const Expectations& expected) { return estimate(sequences, expected, em); });
        if (trial == 0 || losses.back() < best.loss_curve.back()) {
            best = {{model.chain, unpad(model.means, states), unpad(model.variances, states)},
                    std::move(losses)};
        }
    }
    return best;
}

Matrix posteriors(const Sequences& sequences, const GaussianHmm& model) {
    Matrix probabilities;
    PaddedModel padded_model{model.chain, pad(model.means), pad(model.variances)};
    padded_model.variances.rightCols(padded_model.means.cols() - model.means.columns).setOnes();
    expect(sequences, padded_model, &probabilities);
    return probabilities;
}

}  // namespace pathsweep::baselines
