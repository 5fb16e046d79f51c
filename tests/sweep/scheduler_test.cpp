#include <gmock/gmock.h>

#include <array>
#include <barrier>
#include <numeric>
#include <thread>

#include "pathsweep/core/random.hpp"
#include "sweep/replay.hpp"
#include "sweep/workers/group.hpp"

namespace pathsweep::sweep {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using enum Scheduler::Turn;

constexpr std::array kOneOfAny{1, 1};

TEST(Scheduler, HandsOutTheLongestFirstButKeepsTurns) {
    Scheduler scheduler({{1}, {5, 1}, {1, 1}, {3}, {9, 0, last}, {0.5, 1, first}});
    for (const std::size_t unit : {5, 1, 3, 0, 2, 4}) {
        EXPECT_THAT(scheduler.take(kOneOfAny, 0), ElementsAre(unit));
    }
    EXPECT_THAT(scheduler.take(kOneOfAny, 0), IsEmpty());
}

TEST(Scheduler, RunsNothingBesideAUnitThatGoesAlone) {
    Scheduler scheduler({{9, 0, alone}, {1}, {1, 1}});
    constexpr std::array kFirstKind{1, 0};
    EXPECT_THAT(scheduler.take(kFirstKind, 0), ElementsAre(1));
    EXPECT_THAT(scheduler.take(kFirstKind, 0), IsEmpty());
    EXPECT_TRUE(scheduler.has_more_for(kFirstKind));
    scheduler.complete(1, 1, 1);
    EXPECT_THAT(scheduler.take(kFirstKind, 1), ElementsAre(0));
    EXPECT_THAT(scheduler.take(kOneOfAny, 1), IsEmpty());
    EXPECT_FALSE(scheduler.has_more_for(kFirstKind));
    scheduler.complete(0, 1, 2);
    EXPECT_THAT(scheduler.take(kOneOfAny, 2), ElementsAre(2));
}

TEST(Scheduler, BundlesOnlyOneKindAndNoSuspect) {
    Scheduler scheduler({{9}, {2, 1}, {2, 1}, {2, 1, first}, {2, 1}, {2, 1}});
    constexpr std::array kTrainer{0, 3};
    EXPECT_THAT(scheduler.take(kTrainer, 0), ElementsAre(3));
    EXPECT_THAT(scheduler.take(kTrainer, 0), ElementsAre(1, 2, 4));
    EXPECT_THAT(scheduler.take(kTrainer, 0), ElementsAre(5));
    EXPECT_THAT(scheduler.take(kTrainer, 0), IsEmpty());
    EXPECT_THAT(scheduler.take(kOneOfAny, 0), ElementsAre(0));
}

TEST(Scheduler, SizesBundlesSoThatTrainersEndTogether) {
    EXPECT_EQ(bundle_size(192, 1, 500), 192);
    EXPECT_EQ(bundle_size(192, 4, 500), 48);
    EXPECT_EQ(bundle_size(192, 4, 40), 24);
    EXPECT_EQ(bundle_size(3, 8, 40), 1);
    EXPECT_EQ(bundle_size(192, 4, 1), 1);
}

TEST(Scheduler, MeasuredTimesCorrectTheOrderAndTheTimeLeft) {
    Scheduler scheduler({{2}, {1}, {1}, {1.5, 1}});
    EXPECT_DOUBLE_EQ(scheduler.seconds_left(0), 5.5);
    EXPECT_THAT(scheduler.take(kOneOfAny, 0), ElementsAre(0));
    scheduler.complete(0, 120, 120);
    EXPECT_DOUBLE_EQ(scheduler.seconds_left(120), 121.5);
    EXPECT_THAT(scheduler.take(kOneOfAny, 120), ElementsAre(1));
    EXPECT_DOUBLE_EQ(scheduler.seconds_left(150), 91.5);
}

TEST(Scheduler, AForecastCorrectsTheTimeLeftBeforeAnyUnitIsComplete) {
    Scheduler scheduler({{1}, {1}});
    EXPECT_THAT(scheduler.take(kOneOfAny, 0), ElementsAre(0));
    scheduler.foresee(0, 90, 10);
    EXPECT_DOUBLE_EQ(scheduler.seconds_left(20), 180);
}

// The last unit to end starts while all workers are busy. In the order given, a long unit that
// comes last would break this bound.
TEST(Scheduler, EndsWithinTheBoundOfLongestFirst) {
    Random random(1);
    for (const std::size_t workers : {1, 3, 8, 64}) {
        std::vector<double> costs(200);
        for (double& cost : costs) cost = random.uniform();
        costs.back() = 10;
        std::vector<Scheduler::Unit> units(costs.size());
        for (std::size_t unit = 0; unit < costs.size(); ++unit) units[unit].estimate = costs[unit];
        const double even = std::accumulate(costs.begin(), costs.end(), 0.0) / workers;
        EXPECT_LE(replay(units, costs, workers), std::max(10.0, even + 1)) << workers;
    }
}

constexpr int kMembers = 3;

struct Board {
    std::barrier<> barrier{kMembers};
    std::array<std::string, kMembers> notes;
};

/// Threads in the place of ranks. Like those, they wait for ever for a call that one never makes.
struct Member : Collectives {
    Member(Board& shared, int number) : board(shared), own(number) {}

    int rank() const override { return own; }
    int size() const override { return kMembers; }
    std::array<std::string, kMembers> share(std::string note) {
        board.notes[own] = std::move(note);
        board.barrier.arrive_and_wait();
        auto notes = board.notes;
        board.barrier.arrive_and_wait();
        return notes;
    }
    std::string exchange(char word) override {
        const auto notes = share({word});
        return std::accumulate(notes.begin(), notes.end(), std::string());
    }
    void sum(std::span<float> /*values*/) override { EXPECT_THAT(share("sum"), Each("sum")); }
    void broadcast(std::string& bytes, int root) override { bytes = share(bytes)[root]; }

    Board& board;
    int own;
};

TEST(GuardedGroup, AFailureAtAnyStepReachesAllWithItsRankAndLeavesTheGroupFit) {
    constexpr int kSteps = 2;
    Board board;
    const auto serve = [&](int rank) {
        Member member(board, rank);
        for (int culprit = 0; culprit <= kMembers; ++culprit) {
            for (int fails_at = 0; fails_at <= kSteps; ++fails_at) {
                GuardedGroup group(member, 10 + rank);
                std::optional<std::string> failure;
                try {
                    for (int step = 0; step <= kSteps; ++step) {
                        if (rank == culprit && step == fails_at)
                            throw std::runtime_error("no luck");
                        if (step < kSteps) group.sum({});
                    }
                } catch (const std::exception& error) {
                    failure = error.what();
                }
                EXPECT_EQ(
                    group.conclude(failure).value_or("none"),
                    culprit < kMembers ? "rank 1" + std::to_string(culprit) + ": no luck" : "none");
            }
        }
    };
    const std::array threads{std::jthread(serve, 0), std::jthread(serve, 1),
                             std::jthread(serve, 2)};
}

}  // namespace
}  // namespace pathsweep::sweep
