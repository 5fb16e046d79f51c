#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "pathsweep/core/random.hpp"
#include "pathsweep/statistics/survival.hpp"

namespace pathsweep::statistics {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::Ge;
using testing::Le;
using testing::Pointwise;

double exponential(Random& random, double rate) { return -std::log1p(-random.uniform()) / rate; }

/// The outcome has the rate 1, and the competing event and censoring 0.5 each.
std::vector<Exit> draw_exits(Random& random, std::size_t patients) {
    std::vector<Exit> exits(patients);
    for (auto& [time, status] : exits) {
        time = exponential(random, 2);
        status = random.chance(0.5)   ? Status::outcome
                 : random.chance(0.5) ? Status::competing
                                      : Status::censored;
    }
    return exits;
}

/// Times with many ties and every status, by a formula that R can repeat:
/// i <- 0:89; time <- 1 + (i * i + 3 * i) %% 17 + i %% 3; status <- (i %/% 2 + i %/% 7) %% 3
std::vector<LifeTable> three_tied_groups() {
    std::vector<std::vector<Exit>> exits(3);
    for (int i = 0; i < 90; ++i) {
        exits[i % 3].push_back(
            {1.0 + (i * i + 3 * i) % 17 + i % 3, static_cast<Status>((i / 2 + i / 7) % 3)});
    }
    return {life_table(exits[0]), life_table(exits[1]), life_table(exits[2])};
}

// The figures are those of R's survival (survfit, survdiff) and cmprsk (cuminc).
TEST(Survival, MatchesROnTiedTimesWithCompetingEvents) {
    const std::vector<LifeTable> groups = three_tied_groups();
    const Incidence incidence = incidence_at(aalen_johansen(groups[0]), 12);
    EXPECT_NEAR(incidence.risk, 0.494576564869, 1e-9);
    EXPECT_NEAR(incidence.standard_error, 0.107450841669, 1e-9);
    EXPECT_NEAR(gray_test(groups)->statistic, 0.577974691655, 1e-9);
    EXPECT_EQ(gray_test(groups)->degrees_of_freedom, 2);
    EXPECT_NEAR(log_rank_test(groups)->statistic, 0.827582506754, 1e-9);
}

TEST(Survival, HasNoTestWithoutOutcomesOrWithOneGroup) {
    const LifeTable censored = life_table(std::vector<Exit>{{1}, {2}});
    EXPECT_FALSE(gray_test(std::vector{censored, censored}));
    EXPECT_FALSE(log_rank_test(std::vector<LifeTable>(1, three_tied_groups()[0])));
}

TEST(Survival, CensoredTimesAreNotShortOnes) {
    std::vector<Exit> exits{{1}, {1}, {1}, {10, Status::outcome}, {20, Status::outcome}};
    EXPECT_EQ(time_to_risk(aalen_johansen(life_table(exits)), 0.5), 15);
    exits.back().status = Status::censored;
    EXPECT_EQ(time_to_risk(aalen_johansen(life_table(exits)), 0.75), std::nullopt);
}

TEST(Survival, IntervalsCoverTheTrueRisk) {
    constexpr int kRuns = 2000;
    const double truth = (1 - std::exp(-1.5 * 0.5)) / 1.5;
    Random random(1);
    int covered = 0;
    for (int run = 0; run < kRuns; ++run) {
        const Interval interval =
            incidence_at(aalen_johansen(life_table(draw_exits(random, 100))), 0.5).interval();
        covered += interval.low <= truth && truth <= interval.high ? 1 : 0;
    }
    RecordProperty("covered", covered);
    EXPECT_THAT(1.0 * covered / kRuns, AllOf(Ge(0.93), Le(0.97)));
}

TEST(Survival, GraysTestKeepsItsLevel) {
    constexpr int kRuns = 2000;
    Random random(2);
    int rejected = 0;
    for (int run = 0; run < kRuns; ++run) {
        const std::vector groups{life_table(draw_exits(random, 40)),
                                 life_table(draw_exits(random, 80))};
        rejected += gray_test(groups)->p < 0.05 ? 1 : 0;
    }
    RecordProperty("rejected", rejected);
    EXPECT_THAT(1.0 * rejected / kRuns, AllOf(Ge(0.03), Le(0.07)));
}

// The first example of Newcombe's table II.
TEST(Difference, MatchesNewcombe) {
    const Difference found = difference({56, 70}, {48, 80});
    EXPECT_NEAR(found.value, 0.2, 1e-12);
    EXPECT_NEAR(found.interval.low, 0.0524, 1e-4);
    EXPECT_NEAR(found.interval.high, 0.3339, 1e-4);
    EXPECT_EQ(difference({0, 10}, {0, 20}).p, 1);
}

TEST(FalseDiscoveries, NeverFallAsPValuesRise) {
    EXPECT_THAT(adjust_for_false_discoveries(std::vector{0.04, 0.01, 0.03, 0.8}),
                Pointwise(DoubleNear(1e-12), {0.16 / 3, 0.04, 0.16 / 3, 0.8}));
}

/// Each feature mostly repeats the one before, as stages along a path do.
FeatureCounts draw_features(Random& random, const std::vector<double>& sizes, double shift) {
    constexpr std::size_t kFeatures = 8;
    FeatureCounts counts{sizes, std::vector(kFeatures, std::vector<double>(sizes.size())),
                         std::vector(kFeatures, std::vector<double>(kFeatures))};
    for (std::size_t group = 0; group < sizes.size(); ++group) {
        for (int patient = 0; patient < sizes[group]; ++patient) {
            std::vector<std::size_t> own;
            bool has = random.chance(group == 0 ? 0.4 + shift : 0.4);
            for (std::size_t feature = 0; feature < kFeatures; ++feature) {
                if (random.chance(0.3)) has = random.chance(0.2);
                if (!has) continue;
                own.push_back(feature);
                ++counts.by_group[feature][group];
                for (const std::size_t other : own) ++counts.together[feature][other];
            }
        }
    }
    return counts;
}

TEST(OverallTest, KeepsItsLevelOnCorrelatedFeaturesAndFindsADifference) {
    constexpr int kRuns = 2000;
    Random random(3);
    int rejected = 0;
    for (int run = 0; run < kRuns; ++run) {
        rejected += overall_test(draw_features(random, {30, 60, 90}, 0))->p < 0.05 ? 1 : 0;
    }
    RecordProperty("rejected", rejected);
    EXPECT_THAT(1.0 * rejected / kRuns, AllOf(Ge(0.03), Le(0.07)));
    EXPECT_LT(overall_test(draw_features(random, {300, 300}, 0.4))->p, 1e-4);
}

TEST(OverallTest, OfOneFeatureIsTheTestOfItsDifference) {
    EXPECT_NEAR(overall_test({{70, 80}, {{56, 48}}, {{104}}})->p, difference({56, 70}, {48, 80}).p,
                1e-12);
}

}  // namespace
}  // namespace pathsweep::statistics
