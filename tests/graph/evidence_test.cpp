#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "baselines/logs.hpp"
#include "pathsweep/core/random.hpp"
#include "pathsweep/graph/graph.hpp"

namespace pathsweep::graph {
namespace {

using Records = std::vector<std::vector<std::int32_t>>;
using Pairs = std::vector<std::pair<int, int>>;

constexpr Options kEvidence{.rule = Rule::evidence};

/// So many patients on each path; an event's code is its stage.
EventLog cohort(const std::vector<std::pair<int, Labels>>& paths) {
    Records records;
    for (const auto& [patients, path] : paths) records.insert(records.end(), patients, path);
    return log_of(records);
}

Pairs edges_of(const EventLog& events, const Options& options) {
    Pairs pairs;
    for (const Edge& edge : infer_pathway(events, events.categorical[0].codes, options).edges) {
        pairs.emplace_back(edge.from, edge.to);
    }
    return pairs;
}

TEST(Evidence, KeepsARareBranchThatTheThresholdLoses) {
    const EventLog events = cohort({{1000, {0, 1, 2}}, {12, {0, 3}}});
    EXPECT_EQ(edges_of(events, kEvidence), (Pairs{{0, 1}, {0, 3}, {1, 2}}));
    EXPECT_EQ(edges_of(events, {}), (Pairs{{0, 1}, {1, 2}}));
}

TEST(Evidence, DropsATrickleANearTieAndOnePatientsHabit) {
    Labels habit;
    for (int round = 0; round < 300; ++round) habit.insert(habit.end(), {5, 6, 7});
    const EventLog events =
        cohort({{1000, {0, 1, 2}}, {20, {0, 2}}, {210, {3, 4}}, {190, {4, 3}}, {1, habit}});
    EXPECT_EQ(edges_of(events, kEvidence), (Pairs{{0, 1}, {1, 2}}));
}

TEST(Evidence, DropsATrickleOutOfALastStageOrIntoAFirst) {
    const EventLog events =
        cohort({{1000, {0, 1}}, {1000, {2, 3}}, {20, {0, 1, 3}}, {20, {0, 2, 3}}});
    EXPECT_EQ(edges_of(events, kEvidence), (Pairs{{0, 1}, {2, 3}}));
}

TEST(Evidence, DoesNotRestOnStagesThatMerelyFollowTime) {
    Random random(1);
    Records records(200);
    Labels halves;
    for (auto& record : records) {
        for (int event = 0; event < 8; ++event) {
            record.push_back(random.below(20));
            halves.push_back(event / 4);
        }
    }
    EXPECT_THAT(infer_pathway(log_of(records), halves, kEvidence).edges, testing::IsEmpty());
    EXPECT_THAT(infer_pathway(log_of(records), halves, {}).edges, testing::SizeIs(1));
}

TEST(HasOrder, IsRareInRandomRecordsWithTies) {
    int alarms = 0;
    for (int seed = 0; seed < 200; ++seed) {
        Random random(seed);
        Records records(30);
        for (auto& record : records) {
            const auto kind = random.below(5);
            for (auto left = 2 + random.below(12); left > 0; --left)
                record.push_back(kind + random.below(4));
        }
        EventLog events = log_of(records);
        for (double& time : events.times) time = std::max(time, 3.0);
        alarms += has_order(events) ? 1 : 0;
    }
    EXPECT_LE(alarms, 3);
}

// Every visit has code 0, and two codes of one kind.
TEST(HasOrder, IsInTheVisitsAndNotInWhichCodesComeTogether) {
    const auto has_order_with = [](bool kinds_follow_time) {
        Random random(1);
        Records records(100);
        for (auto& record : records) {
            for (int visit = 0; visit < 6; ++visit) {
                const int kind = kinds_follow_time ? visit / 2 : static_cast<int>(random.below(3));
                record.insert(record.end(), {0, 1 + kind, 4 + kind});
            }
        }
        EventLog events = log_of(records);
        for (double& time : events.times) time = std::floor(time / 3);
        return has_order(events);
    };
    EXPECT_FALSE(has_order_with(false));
    EXPECT_TRUE(has_order_with(true));
}

// One shuffle in about 50 puts the two equal codes side by side.
TEST(HasOrder, IsNotProvedByOneRepeat) {
    for (int length = 95; length < 105; ++length) {
        Labels record(length);
        std::iota(record.begin() + 1, record.end(), 0);
        std::ranges::rotate(record, record.begin() + length / 2);
        EXPECT_FALSE(has_order(log_of({record}))) << length;
    }
}

TEST(HasOrder, IsNoCommonerAmongManyVariables) {
    int alarms = 0;
    for (int seed = 0; seed < 10; ++seed) {
        Random random(seed);
        EventLog events = cohort({{12, {0, 0, 0, 0, 0, 0}}});
        events.categorical.resize(400, events.categorical[0]);
        for (CategoricalVariable& variable : events.categorical) {
            for (std::int32_t& code : variable.codes) code = random.below(4);
        }
        alarms += has_order(events) ? 1 : 0;
    }
    EXPECT_LE(alarms, 1);
}

TEST(HasOrder, SeesACycleAndANumericTrend) {
    EXPECT_TRUE(has_order(
        cohort({{9, {0, 1, 2, 0, 1, 2}}, {9, {1, 2, 0, 1, 2, 0}}, {9, {2, 0, 1, 2, 0, 1}}})));
    EventLog events = cohort({{20, {0, 0, 0, 0}}});
    EXPECT_FALSE(has_order(events));
    events.numeric.push_back({.values = {events.times.begin(), events.times.end()}});
    EXPECT_TRUE(has_order(events));
}

TEST(HasOrder, SeesStaysAmongRareCodes) {
    Random random(1);
    Records stays(100);
    for (auto& record : stays) {
        for (int stay = 0; stay < 4; ++stay) {
            const auto first = random.below(1000);
            for (int event = 0; event < 6; ++event) record.push_back(first + random.below(4));
        }
    }
    EXPECT_TRUE(has_order(log_of(stays)));
}

// The rule needs 7 patients, and a resample has at least 7 of these 7 about 55% of the time.
TEST(EdgeStability, IsTheShareOfResamplesThatKeepTheEdge) {
    for (const int others : {500, 20'000}) {
        const EventLog events = cohort({{others, {0, 1}}, {7, {0, 2}}});
        const Labels& stages = events.categorical[0].codes;
        EXPECT_THAT(
            edge_stability(events, stages, kEvidence, infer_pathway(events, stages, kEvidence)),
            testing::ElementsAre(1, testing::DoubleNear(0.55, 0.1)));
    }
}

TEST(Balances, CancelEachPatientsReturnsUnlessBothWaysCount) {
    using testing::FieldsAre;
    const EventLog events = cohort({{3, {0, 1, 0, 1}}, {2, {1, 0}}, {4, {0, 1, 0}}});
    const Labels& stages = events.categorical[0].codes;
    EXPECT_THAT(count_balances(events, stages, Rule::evidence),
                testing::ElementsAre(FieldsAre(0, 1, 3, 3, 3), FieldsAre(1, 0, 2, 2, 2)));
    EXPECT_THAT(count_balances(events, stages, Rule::both_way),
                testing::ElementsAre(FieldsAre(0, 1, 7, 10, 16), FieldsAre(1, 0, 9, 9, 9)));
}

// Both are means of 200 draws, so their difference has a standard error of up to 0.05.
TEST(EdgeStability, FromBalancesIsCloseToThatFromRecords) {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        Random random(seed);
        const auto some = [&] { return static_cast<int>(8 + random.below(30)); };
        const EventLog events = cohort({{2 * some(), {0, 1, 2}},
                                        {some(), {0, 2, 1, 2}},
                                        {some(), {0, 3}},
                                        {some() / 2, {3, 0}}});
        const Labels& stages = events.categorical[0].codes;
        for (const Options& options : {kEvidence, Options()}) {
            const Pathway pathway = infer_pathway(events, stages, options);
            EXPECT_THAT(edge_stability(count_balances(events, stages, options.rule),
                                       events.patient_count(), options, pathway),
                        testing::Pointwise(testing::DoubleNear(0.17),
                                           edge_stability(events, stages, options, pathway)));
        }
    }
}

}  // namespace
}  // namespace pathsweep::graph
