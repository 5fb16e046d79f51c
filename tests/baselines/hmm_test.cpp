#include "pathsweep/baselines/hmm.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "baselines/logs.hpp"
#include "baselines/sequences.hpp"
#include "pathsweep/baselines/gaussian_hmm.hpp"
#include "pathsweep/core/random.hpp"
#include "pathsweep/synthetic/generator.hpp"

namespace pathsweep::baselines {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

Hmm random_model(const Sequences& sequences, int states, bool ends, Random& random) {
    HmmCounts counts = count_labels(sequences, Labels(sequences.event_count()), states);
    for (Matrix* part :
         {&counts.chain.start, &counts.chain.moves, &counts.chain.end, &counts.emissions}) {
        for (float& count : part->values) count = std::pow(random.uniform(), 3);
    }
    return estimate_hmm(sequences, counts, {.ends = ends});
}

struct Enumerated {
    HmmCounts counts;
    Matrix posteriors;
};

/// Visits every path of states through every record.
Enumerated enumerate(const Sequences& sequences, const Hmm& model) {
    const std::size_t states = model.chain.states();
    Enumerated sums{{{Matrix(1, states), Matrix(states, states), Matrix(1, states)},
                     Matrix(model.emissions.rows, states)},
                    Matrix(sequences.event_count(), states)};
    for (std::size_t record = 0; record + 1 < sequences.offsets.size(); ++record) {
        const std::size_t first = sequences.offsets[record];
        const std::size_t length = sequences.offsets[record + 1] - first;
        const auto tokens = [&](std::size_t step) {
            return sequences.events[sequences.events.of_event[first + step]];
        };
        std::vector<std::pair<Labels, double>> paths;
        double total = 0;
        for (std::size_t number = 0; number < std::pow(states, length); ++number) {
            Labels path;
            for (std::size_t rest = number; path.size() < length; rest /= states)
                path.push_back(rest % states);
            double chance = model.chain.start(0, path[0]);
            for (std::size_t step = 0; step < length; ++step) {
                if (step > 0) chance *= model.chain.moves(path[step - 1], path[step]);
                for (const TokenCount& entry : tokens(step))
                    chance *= model.emissions(entry.token, path[step]);
            }
            if (!model.chain.end.values.empty()) chance *= model.chain.end(0, path.back());
            total += paths.emplace_back(path, chance).second;
        }
        sums.counts.log_likelihood += std::log(total);
        for (const auto& [path, chance] : paths) {
            const float share = chance / total;
            sums.counts.chain.start(0, path[0]) += share;
            sums.counts.chain.end(0, path.back()) += share;
            for (std::size_t step = 0; step < length; ++step) {
                sums.posteriors(first + step, path[step]) += share;
                if (step > 0) sums.counts.chain.moves(path[step - 1], path[step]) += share;
                for (const TokenCount& entry : tokens(step))
                    sums.counts.emissions(entry.token, path[step]) += share;
            }
        }
    }
    return sums;
}

// The counts of states reach each of the three widths, and the records fill more than one group.
TEST(ForwardBackward, MatchesTheSumOverAllPaths) {
    Random random(1);
    for (const int states : {1, 2, 3, 8, 11, 17}) {
        std::vector<std::vector<std::int32_t>> records(20);
        for (auto& record : records) {
            record.resize(1 + random.below(states < 4 ? 5 : 3));
            for (std::int32_t& code : record) code = static_cast<int>(random.below(5)) - 1;
        }
        EventLog events = log_of(records);
        events.categorical.push_back(events.categorical[0]);
        random.shuffle(events.categorical[1].codes);
        const Sequences sequences = sequences_of(events);
        const Hmm model = random_model(sequences, states, states != 2, random);

        const auto [wanted, wanted_posteriors] = enumerate(sequences, model);
        const HmmCounts found = expected_counts(sequences, model);
        const auto near = [](const Matrix& matrix) {
            return Pointwise(FloatNear(1e-3F), matrix.values);
        };
        EXPECT_NEAR(found.log_likelihood, wanted.log_likelihood, 1e-3) << states;
        EXPECT_THAT(found.chain.start.values, near(wanted.chain.start));
        EXPECT_THAT(found.chain.moves.values, near(wanted.chain.moves));
        EXPECT_THAT(found.chain.end.values, near(wanted.chain.end));
        EXPECT_THAT(found.emissions.values, near(wanted.emissions));
        EXPECT_THAT(posteriors(sequences, model).values, near(wanted_posteriors));
    }
}

TEST(ForwardBackward, CountsEveryEventOfAVeryLongRecordOnce) {
    Random random(2);
    std::vector<std::int32_t> record(300'000);
    for (std::int32_t& code : record) code = random.below(4);
    const Sequences sequences = sequences_of(log_of({record}));
    const HmmCounts counts = expected_counts(sequences, random_model(sequences, 5, true, random));
    const auto total = [](const Matrix& part) {
        return std::reduce(part.values.begin(), part.values.end(), 0.0);
    };
    EXPECT_NEAR(total(counts.emissions), 300'000, 1);
    EXPECT_NEAR(total(counts.chain.moves), 299'999, 1);
    EXPECT_NEAR(total(counts.chain.start), 1, 1e-4);
}

TEST(ForwardBackward, DecodesARecordThatTheModelForbids) {
    const Sequences sequences = sequences_of(log_of({{0, 0, 1, 1}, {1, 1, 0, 0}}));
    Hmm model{{Matrix(1, 2), Matrix(2, 2), Matrix(1, 2)}, Matrix(2, 2)};
    model.chain.start.values = {1, 0};
    model.chain.moves.values = {0.5, 0.5, 0, 0.5};
    model.chain.end.values = {0, 0.5};
    model.emissions.values = {1, 0, 0, 1};
    EXPECT_TRUE(std::isfinite(expected_counts(sequences, model).log_likelihood));
    const Matrix found = posteriors(sequences, model);
    for (std::size_t event = 0; event < found.rows; ++event) {
        EXPECT_NEAR(found(event, 0) + found(event, 1), 1, 1e-5);
    }
    EXPECT_THAT(std::span(found.values).first(8),
                Pointwise(FloatNear(1e-5F), {1, 0, 1, 0, 0, 1, 0, 1}));
}

TEST(Em, FromTheTrueLabelsRecoversTheGenerator) {
    const auto data =
        synthetic::generate({.patients = 3000, .vertices = 4, .variables = 2, .min_events = 1}, 1);
    const Sequences sequences = sequences_of(data.events);
    const HmmFit fit = refine_hmm(
        sequences, estimate_hmm(sequences, count_labels(sequences, data.truth.stages, 4)));
    for (int state = 0; state < 4; ++state)
        EXPECT_NEAR(fit.model.chain.moves(state, state), 0.6, 0.04);
    EXPECT_NEAR(fit.log_likelihood, expected_counts(sequences, fit.model).log_likelihood, 1e-6);
}

TEST(Em, NeverRaisesTheLoss) {
    const Sequences sequences =
        sequences_of(synthetic::generate({.patients = 200, .zipf = 1.5}, 1).events);
    const std::vector<float> losses = fit_hmm(sequences, 5, {.restarts = 2}, 1).loss_curve;
    for (std::size_t step = 1; step < losses.size(); ++step)
        EXPECT_LE(losses[step], losses[step - 1] + 1e-5);
    EXPECT_LT(losses.back(), losses.front() - 0.05);
}

TEST(Em, FromRestartsOnASampleReachesTheFitFromTheTrueLabels) {
    const auto data = synthetic::generate({.patients = 15'000, .vertices = 4, .zipf = 2}, 1);
    const Sequences sequences = sequences_of(data.events);
    ASSERT_GT(sequences.event_count(), 50'000U);
    const Hmm counted = estimate_hmm(sequences, count_labels(sequences, data.truth.stages, 4));
    EXPECT_NEAR(fit_hmm(sequences, 4, {}, 1).loss_curve.back(),
                refine_hmm(sequences, counted).loss_curve.back(), 1e-3);
}

TEST(Em, GivesDistributionsToStatesThatOnlyEndRecordsOrNeverOccur) {
    const Sequences sequences = sequences_of(log_of({{0, 1, 2}, {0, 0, 1, 2}}));
    for (const bool ends : {false, true}) {
        const Hmm model = estimate_hmm(sequences, count_labels(sequences, {0, 1, 2, 0, 0, 1, 2}, 9),
                                       {.ends = ends});
        for (int state = 0; state < 9; ++state) {
            const auto moves = model.chain.moves.row(state);
            EXPECT_NEAR(
                std::reduce(moves.begin(), moves.end(), ends ? model.chain.end(0, state) : 0), 1,
                1e-5);
            EXPECT_NEAR(
                model.emissions(0, state) + model.emissions(1, state) + model.emissions(2, state),
                1, 1e-5);
        }
    }
}

TEST(Evidence, PrefersTheTrueStagesToMergedOrSplitOnes) {
    const auto data = synthetic::generate({.vertices = 5}, 3);
    const Sequences sequences = sequences_of(data.events);
    Labels merged = data.truth.stages;
    std::ranges::replace(merged, 4, 0);
    Labels split = data.truth.stages;
    Random random(1);
    for (std::int32_t& stage : split) stage = stage == 0 && random.chance(0.5) ? 5 : stage;
    const double truth = log_evidence(sequences, count_labels(sequences, data.truth.stages, 5));
    EXPECT_GT(truth, log_evidence(sequences, count_labels(sequences, merged, 4)));
    EXPECT_GT(truth, log_evidence(sequences, count_labels(sequences, split, 6)));
}

// With one state the likelihood is a plain sum of Gaussian terms over dense one-hot vectors.
TEST(GaussianHmm, MatchesDenseOneHotVectors) {
    const std::vector<std::int32_t> codes{0, 1, 1, 2, kMissingCode, 1};
    const auto [model, losses] = fit_gaussian_hmm(sequences_of(log_of({codes})), 1, {}, 1);
    EXPECT_THAT(model.means.values, Pointwise(FloatNear(1e-6F), {1 / 6.0, 3 / 6.0, 1 / 6.0}));
    double loss = 0;
    for (const std::int32_t code : codes) {
        for (int token = 0; token < 3; ++token) {
            const double variance = model.variances(token, 0);
            const double error = (code == token ? 1 : 0) - model.means(token, 0);
            loss += (std::log(2 * std::numbers::pi * variance) + error * error / variance) / 2;
        }
    }
    EXPECT_NEAR(losses.back(), loss / codes.size(), 1e-5);
}

}  // namespace
}  // namespace pathsweep::baselines
