#include "segment/model.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "pathsweep/core/random.hpp"
#include "segment/logs.hpp"
#include "segment/moves.hpp"
#include "segment/returns.hpp"

namespace pathsweep::segment {
namespace {

constexpr int kTokens = 3;

/// So large that the priors play no part.
Counts random_counts(int stages, Random& random) {
    const auto draw = [&] { return static_cast<float>(1e6 * (1 + 9 * random.uniform())); };
    Counts counts(stages, kTokens, {});
    for (int stage = 0; stage < stages; ++stage) {
        for (int token = 0; token < kTokens; ++token) counts.own(token, stage) = draw();
        for (int to = 0; to < stages; ++to) counts.moves(stage, to) = to == stage ? 0 : draw();
        for (Index age = 0; age < kAges; ++age) {
            counts.left(age, stage) = draw();
            counts.reached(age, stage) = counts.left(age, stage) + draw();
        }
        for (int gap = 0; gap < kGapClasses; ++gap) {
            counts.staying_gaps(gap, stage) = draw();
            counts.entering_gaps(gap, stage) = draw();
        }
        for (int to = 0; to < stages; ++to) counts.returns(stage, to) = random.uniform();
        counts.starts(0, stage) = draw();
        counts.ends(0, stage) = draw();
        counts.repeats(0, stage) = 2 * draw();
    }
    for (int token = 0; token < kTokens; ++token) counts.background(token) = draw();
    counts.penalties.on_return = 1;
    return counts;
}

/// The model as docs/segment.md gives it, for one path through one record.
double chance_of_path(const Counts& counts, const Steps& steps, const Labels& path) {
    const double shared = counts.background.sum() / (counts.background.sum() + counts.own.sum());
    double chance = counts.starts(0, path[0]);
    Index age = 0;
    for (std::size_t step = 0; step < path.size(); ++step) {
        const int stage = path[step];
        double fresh = 1;
        for (const Entry& entry : steps[step]) {
            fresh *= std::pow(
                (1 - shared) * counts.own(entry.token, stage) / counts.own.col(stage).sum() +
                    shared * counts.background(entry.token) / counts.background.sum(),
                entry.weight);
        }
        const double repeat =
            age == 0 ? 0
                     : counts.repeats(0, stage) /
                           (counts.reached.col(stage).sum() - counts.left.col(stage).sum());
        chance *= (1 - repeat) * fresh + repeat * steps.about[step].repeats;
        const Rows& gaps = age == 0 ? counts.entering_gaps : counts.staying_gaps;
        if (step > 0) chance *= gaps(steps.about[step].gap_class, stage) / gaps.col(stage).sum();
        if (const int known = steps.about[step].known_stage;
            known != kUnknownStage && known != stage)
            return 0;

        const double leave = counts.left(age, stage) / counts.reached(age, stage);
        const bool last = step + 1 == path.size();
        if (last && path.size() >= steps.cutoff) break;
        if (!last && path[step + 1] == stage) {
            chance *= 1 - leave;
            age = std::min(age + 1, kAges - 1);
            continue;
        }
        double exits = counts.ends(0, stage);
        for (int to = 0; to < counts.stages; ++to) exits += counts.moves(stage, to);
        chance *=
            leave * (last ? counts.ends(0, stage) : counts.moves(stage, path[step + 1])) / exits;
        if (!last)
            chance *= std::exp(-counts.penalties.on_return * counts.returns(stage, path[step + 1]));
        age = 0;
    }
    return chance;
}

void expect_sums_over_paths(const EventLog& events, int stages, bool cut_off = false,
                            const Labels& known = {}) {
    Random random(stages);
    const Counts counts = random_counts(stages, random);
    Steps steps = steps_of(events, 1);
    for (std::size_t step = 0; step < known.size(); ++step)
        steps.about[step].known_stage = known[step];
    steps.cutoff = steps.size() + (cut_off ? 0 : 1);
    std::vector<double> sums(steps.size() * stages);
    Labels path(steps.size());
    for (std::size_t digit = 0; digit < path.size();) {
        const double chance = chance_of_path(counts, steps, path);
        for (std::size_t step = 0; step < path.size(); ++step)
            sums[step * stages + path[step]] += chance;
        for (digit = 0; digit < path.size() && ++path[digit] == stages; ++digit) path[digit] = 0;
    }
    const double total = std::reduce(sums.begin(), sums.begin() + stages);
    for (double& sum : sums) sum /= total;
    EXPECT_THAT(posteriors(steps, counts).values,
                testing::Pointwise(testing::FloatNear(1e-4F), sums));
}

TEST(Posteriors, AreTheSumsOverAllPaths) {
    expect_sums_over_paths(log_of({{0, 0, 1, 2, 2, 2, 1, 0, 0, 1, 2, 1}}), 2);  // past the last age
    expect_sums_over_paths(log_of({{0, 1, 1, kMissingCode, 2, 0}}), 3);
    EventLog tied = log_of({{0, 1, 1, 0, 2}});
    tied.times = {0, 0, 1, 1, 2};
    expect_sums_over_paths(tied, 4);
    expect_sums_over_paths(tied, 4, true);
    expect_sums_over_paths(tied, 9);
    tied.times = {0, 0, 1, 1, 1};
    for (const int stages : {17, 32}) expect_sums_over_paths(tied, stages);
}

TEST(Posteriors, WeighGapsAndKeepToKnownStages) {
    EventLog events = log_of({{0, 0, 1, 2, 2, 1, 0}});
    events.times = {0, 1, 8, 8.1, 300, 301, 305};
    expect_sums_over_paths(events, 3);
    expect_sums_over_paths(events, 3, false, {1, 1, kUnknownStage, 0, 2});
}

TEST(ReturnCounter, TellsReturnsFromFirstEntriesInAnyOrder) {
    ReturnCounter counter(3);
    for (const Labels& path : {Labels{0, 0, 1, 2}, Labels{1, 0, 2}, Labels{0, 2, 2, 0}}) {
        Rows posteriors = Rows::Zero(path.size(), 3);
        for (Index step = 0; step < posteriors.rows(); ++step) posteriors(step, path[step]) = 1;
        counter.add(posteriors);
    }
    EXPECT_EQ(counter.total(), 1);
    const Rows shares = counter.shares();
    EXPECT_EQ(shares(2, 0), 1);
    EXPECT_EQ(shares(0, 2), 0);
    EXPECT_LT(shares(1, 0), 0.5);  // against the usual order, but no return
}

// Every step is counted once, and every stay has one way in and one way out.
TEST(Improve, KeepsItsCountsInBalance) {
    const EventLog events = log_of({{0, 0, 1, 2, 2}, {0, 1, 1}, {2}, {0, 1, 0, 2, 2, 2}});
    Steps steps = steps_of(events, 1);
    Matrix chances(steps.size(), 3);
    for (std::size_t step = 0; step < steps.size(); ++step) chances(step, steps[step][0].token) = 1;
    Candidate fit = from_posteriors(steps, chances, {});
    improve(steps, fit, 4);
    const Counts& counts = fit.counts;
    EXPECT_NEAR(counts.reached.sum(), 15, 1e-3);
    EXPECT_NEAR(counts.own.sum() + counts.background.sum() + counts.repeats.sum(), 15, 1e-3);
    EXPECT_NEAR(counts.starts.sum(), 4, 1e-3);
    for (int stage = 0; stage < 3; ++stage) {
        const float stays = counts.reached(0, stage);
        EXPECT_NEAR(counts.left.col(stage).sum(), stays, 1e-3);
        EXPECT_NEAR(counts.starts(0, stage) + counts.moves.col(stage).sum(), stays, 1e-3);
        EXPECT_NEAR(counts.ends(0, stage) + counts.moves.row(stage).sum(), stays, 1e-3);
    }
    steps.cutoff = 5;
    improve(steps, fit, 1);
    EXPECT_NEAR(counts.reached.sum(), 15, 1e-3);
    EXPECT_NEAR(counts.ends.sum(), 2, 1e-3);
}

}  // namespace
}  // namespace pathsweep::segment
