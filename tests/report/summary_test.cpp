#include <gmock/gmock.h>

#include <cmath>

#include "report/cohorts.hpp"
#include "report/output/text.hpp"

namespace pathsweep::report {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

TEST(Summary, EdgesCountEachPatientOnceAtTheFirstMove) {
    Cohort cohort;
    cohort.add(6, {{0, "a", 0}, {1, "b", 2}, {0, "a", 3}, {1, "b", 90}});
    cohort.add(6, {{0, "a", 0}, {0, "a", 1}, {1, "b", 6}});
    const auto files = cohort.shareable(1);
    EXPECT_EQ(
        files.at("edges.csv"),
        "from,to,patients,weight,median_days,stability,exact,refits\n1,2,12,1.0000,3.5,1.00,1,0\n");
    EXPECT_EQ(files.at("moves.csv"),
              "from,to,patients,median_days,exact\nstart,1,12,,1\n1,2,12,3.5,1\n2,end,12,,1\n2,1,6,"
              "1,1\n");
    EXPECT_EQ(files.at("stages.csv"),
              "stage,name,patients,events,entropy,certainty,exact,stability,codes\n"
              "1,a,12,24,0.00,,1,,a\n2,b,12,18,0.00,,1,,b\n");
}

TEST(Summary, WeighsCodesByTfIdfAndNamesStagesByWhatSetsThemApart) {
    Cohort cohort;
    cohort.add(10, {{0, "fee"}, {0, "scan"}, {1, "fee"}, {1, "fee"}, {1, "fee"}, {1, "fee"}});
    const Stage stage = cohort.summary(1).stages[0];
    const double scan = 1 + std::log(3.0 / 2);
    const double weight = scan / (scan + 1);
    ASSERT_THAT(stage.codes, SizeIs(2));
    EXPECT_EQ(stage.codes[0].code, "scan");
    EXPECT_DOUBLE_EQ(stage.codes[0].share, 0.5);
    EXPECT_NEAR(stage.codes[0].weight, weight, 1e-12);
    EXPECT_NEAR(stage.entropy, -weight * std::log(weight) - (1 - weight) * std::log(1 - weight),
                1e-12);
    EXPECT_EQ(stage.full_name(), "scan (100%)");
}

TEST(Summary, PoolsRareCodesByGroup) {
    Cohort cohort;
    for (const char* code : {"x", "y", "z"}) cohort.add(3, {{0, code, 0, "Breast surgery"}});
    const Stage stage = cohort.summary().stages[0];
    EXPECT_EQ(stage.full_name(), "Breast surgery");
    ASSERT_THAT(stage.codes, SizeIs(1));
    EXPECT_EQ(stage.codes[0].patients, 10);
    // How the pool divides among its codes is hidden, so it counts as one.
    EXPECT_EQ(stage.entropy, 0);
    EXPECT_NEAR(cohort.summary(1).stages[0].entropy, std::log(3), 1e-12);
}

TEST(Summary, PathsCollapseRepeatsAndJoinTiedStages) {
    Cohort cohort;
    cohort.add(7, {{0, "a"}, {0, "a"}, {1, "b"}, {0, "a"}});
    cohort.add(5, {{0, "a", 0}, {1, "b", 1}, {2, "c", 1}});
    cohort.add(5, {{0, "a", 0}, {2, "c", 1}, {1, "b", 1}});
    const Summary summary = cohort.summary(1);
    const std::vector<publish::GroupPath>& paths = summary.study.paths;
    ASSERT_THAT(paths, SizeIs(2));
    EXPECT_EQ(paths[0].steps, (Path{{0}, {1, 2}}));
    EXPECT_EQ(paths[0].patients, 10);
    EXPECT_EQ(paths[1].steps, (Path{{0}, {1}, {0}}));
}

TEST(Summary, TimelineKeepsTheStageInWhichPatientsWereLastSeen) {
    Cohort cohort;
    cohort.add(12, {{0, "a", 0}, {1, "b", 1}});
    cohort.add(10, {{0, "a", 0}, {1, "b", 4}});
    const std::vector<Snapshot> timeline = cohort.summary().timeline;
    ASSERT_THAT(timeline, SizeIs(4));
    EXPECT_THAT(timeline[0].going_on, ElementsAre(20, 0));
    EXPECT_THAT(timeline[1].going_on, ElementsAre(10, 10));
    EXPECT_EQ(timeline[2].time, "2 days");
    EXPECT_THAT(timeline[2].going_on, ElementsAre(10, 0));
    EXPECT_THAT(timeline[2].last_seen, ElementsAre(0, 10));
    EXPECT_THAT(timeline[3].going_on, ElementsAre(0, 10));
    EXPECT_THAT(timeline[3].last_seen, ElementsAre(0, 10));
}

TEST(Summary, TimelineSplitsAPatientAmongTiedStages) {
    Cohort cohort;
    cohort.add(20, {{0, "a", 0}, {1, "b", 0}});
    EXPECT_THAT(cohort.summary().timeline.front().going_on, ElementsAre(10, 10));
}

TEST(Report, DrawsOnlyTheLargestOfVeryManyStages) {
    Cohort cohort;
    for (int stage = 0; stage < 60; ++stage) cohort.add(5, {{stage, "a"}, {stage + 1, "b"}});
    EXPECT_THAT(cohort.shareable().at("report.html"), HasSubstr("shows the 40 largest stages"));
}

TEST(Report, SaysWhatToDoWhereNoStageCanBeShown) {
    Cohort cohort;
    cohort.add(4, {{0, "a"}}).add(4, {{1, "b"}});
    EXPECT_THAT(describe(cohort.summary()), HasSubstr("--stages asks for fewer"));
}

TEST(Report, ListsOnlyTheStartOfAVeryLongPath) {
    std::vector<Visit> visits;
    for (int round = 0; round < 500; ++round) visits.insert(visits.end(), {{0, "a"}, {1, "b"}});
    const std::string page = Cohort().add(5, visits).shareable().at("report.html");
    EXPECT_THAT(page, HasSubstr("and 970 more steps"));
    visits.resize(40);
    EXPECT_LT(page.size(), 1.05 * Cohort().add(5, visits).shareable().at("report.html").size());
}

TEST(Text, CutsBetweenCharacters) {
    EXPECT_EQ(shorten("ééééé", 3), "éé…");
    EXPECT_EQ(shorten("ééé", 3), "ééé");
    EXPECT_THAT(wrap("one two ééééééééé", 7), ElementsAre("one two", "ééééééé", "éé"));
}

}  // namespace
}  // namespace pathsweep::report
