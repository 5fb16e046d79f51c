#include "pathsweep/publish/rule.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>

namespace pathsweep::publish {
namespace {

TEST(Rule, WithholdsSmallCountsAndRoundsTheRestToTheNearestMultiple) {
    const std::map<std::size_t, Count> fives{{0, {}}, {1, {}}, {4, {}},     {5, 5},
                                             {7, 5},  {8, 10}, {1052, 1050}};
    for (const auto& [patients, shown] : fives) EXPECT_EQ(Rule().count(patients), shown);
    EXPECT_EQ(Rule{10}.count(9), std::nullopt);
    EXPECT_EQ(Rule{10}.count(14), 10);
    EXPECT_EQ(Rule{10}.count(15), 20);
}

TEST(Rule, ChangesNothingAtOne) {
    EXPECT_EQ(kExact.count(0), 0);
    EXPECT_EQ(kExact.total({.events = 1234, .patients = 7}), 1234);
    EXPECT_EQ(kExact.figure(0.12345), 0.12345);
    EXPECT_EQ(kExact.share(1, 3), 1.0 / 3);
    EXPECT_EQ(kExact.gap(3.5, 1, TimeScale::number).days, 3.5);
}

TEST(Rule, GivesFiguresTwoSignificantDigits) {
    const std::map<double, double> figures{{0, 0},       {0.6786, 0.68}, {0.003049, 0.003},
                                           {-12.5, -13}, {1249, 1200},   {99.7, 100}};
    for (const auto& [exact, shown] : figures) EXPECT_EQ(Rule().figure(exact), shown);
    EXPECT_EQ(Rule().share(1045, 1050), 0.99);
    EXPECT_EQ(Rule().share(1050, 1050), 1);
    const Gap gap = Rule().gap(92.4 * 60, 1, TimeScale::seconds);
    EXPECT_EQ(gap.time, 1.5 * 3600);
    EXPECT_EQ(gap.days, 0.064);
}

// A reader who knows that all patients have equally many events must learn nothing from the total.
TEST(Rule, GivesAlikePatientsOneTotalForEachRoundedCount) {
    for (const int cell : {2, 5, 10}) {
        const Rule rule{cell};
        for (const std::size_t each : {1, 3, 17, 250}) {
            for (std::size_t patients = cell; patients < 300; ++patients) {
                EXPECT_EQ(rule.total({each * patients, patients}), each * *rule.count(patients));
            }
        }
    }
}

// Nor may any total be one that only some of the counts behind a rounded one could have given.
TEST(Rule, GivesEveryCountOfABandTheSamePossibleTotals) {
    const Rule rule;
    std::map<Count, std::set<std::set<Count>>> possible;
    for (std::size_t patients = 5; patients < 200; ++patients) {
        std::set<Count> totals;
        for (std::size_t events = patients; events <= 30 * patients; ++events) {
            totals.insert(rule.total({events, patients}));
        }
        possible[rule.count(patients)].insert(totals);
    }
    for (const auto& [shown, sets] : possible) EXPECT_EQ(sets.size(), 1) << *shown;
}

TEST(Rule, MakesAttritionFromTheRoundedCounts) {
    const AttritionTable table = Rule().attrition({.steps = {{"all", 101, 101, 700},
                                                             {"some", 42, 42, 314},
                                                             {"fewer", 38, 38, 311},
                                                             {"few", 3, 3, 9}}});
    std::vector<Count> patients;
    std::vector<Count> left_out;
    for (const AttritionRow& row : table.rows) {
        patients.push_back(row.patients);
        left_out.push_back(row.left_out);
    }
    EXPECT_THAT(patients, testing::ElementsAre(100, 40, 40, std::nullopt));
    EXPECT_THAT(left_out, testing::ElementsAre(std::nullopt, 60, std::nullopt, std::nullopt));
    EXPECT_LE(table.rows[2].events, table.rows[1].events);
}

}  // namespace
}  // namespace pathsweep::publish
