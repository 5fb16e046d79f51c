#include <gmock/gmock.h>

#include <sstream>
#include <utility>

#include "pathsweep/core/random.hpp"
#include "report/cohorts.hpp"

namespace pathsweep::report {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr int kStages = 6;

/// Groups of patients who go forward through the stages, so that flows add up exactly and
/// subtraction works. Some groups are small, and some have a code of their own.
Cohort random_cohort(std::uint64_t seed) {
    Random random(seed);
    Cohort cohort;
    // Five codes, so that no number of codes is mistaken for a small number of patients.
    cohort.add(20, {{0, "a"}, {0, "b"}, {0, "c"}, {0, "d"}, {kStages - 1, "common"}});
    for (int group = 0; group < 7; ++group) {
        const std::size_t patients =
            random.chance(0.4) ? 1 + random.below(4) : 5 + random.below(40);
        std::vector<Visit> visits;
        for (const std::size_t stage : random.sample(kStages, 1 + random.below(4))) {
            const std::string own = fmt::format("{}-{}", patients < 5 ? "rare" : "usual", group);
            visits.push_back({static_cast<int>(stage), random.chance(0.5) ? own : "common"});
        }
        if (seed % 3 == 0 && group == 0) visits.push_back({0, "common"});
        cohort.add(patients, visits);
    }
    return cohort;
}

std::vector<std::string> column_of(const std::string& csv, const std::string& name) {
    std::vector<std::string> cells;
    std::istringstream lines(csv);
    std::size_t column = 0;
    for (std::string line; std::getline(lines, line);) {
        std::vector<std::string> row;
        std::istringstream fields(line + ",");
        for (std::string field; std::getline(fields, field, ',');) row.push_back(field);
        if (column == 0) {
            column = std::ranges::find(row, name) - row.begin();
            if (column == row.size()) break;
        } else {
            cells.push_back(row.at(column));
        }
    }
    return cells;
}

TEST(Privacy, NoShareableFileHoldsAnIdARareCodeOrASmallCount) {
    for (std::uint64_t seed = 0; seed < 25; ++seed) {
        const Cohort cohort = random_cohort(seed);
        for (const auto& [name, text] : cohort.shareable()) {
            SCOPED_TRACE(fmt::format("{} at seed {}", name, seed));
            EXPECT_THAT(text, Not(HasSubstr("secret-id")));
            EXPECT_THAT(text, Not(HasSubstr("rare-")));
            EXPECT_THAT(text, Not(ContainsRegex("(^|[^0-9,])[1-4] patient|Patients: [1-4] ")));
            EXPECT_THAT(text, Not(ContainsRegex("class=\"number\">[1-4]<")));
            if (!name.ends_with(".csv")) continue;
            for (const std::string& cell : column_of(text, "patients")) {
                if (cell.empty()) continue;
                EXPECT_GE(std::stoul(cell), 5);
                EXPECT_EQ(std::stoul(cell) % 5, 0);
            }
        }
    }
}

// If two cohorts give the same bytes, no weight, share, median or line width tells them apart.
TEST(Privacy, TheSizeOfASmallBranchChangesNoShareableByte) {
    const auto with_branch = [](std::size_t few) {
        Cohort cohort;
        cohort.add(60, {{0, "a"}, {1, "b"}}).add(43 - few, {{0, "a"}, {2, "c"}});
        return cohort.add(few, {{0, "a"}, {3, "d"}}).shareable();
    };
    EXPECT_EQ(with_branch(1), with_branch(3));
}

TEST(Privacy, PathsCodesAndEventsDoNotUndoTheRoundingOfAStage) {
    const auto with_branch = [](std::size_t few) {
        Cohort cohort;
        cohort.add(900, {{0, "a"}, {1, "b"}}).add(7, {{4, "e"}, {4, "e"}}).add(6, {{5, "f"}});
        cohort.add(200, {{0, "a"}, {2, "c"}}).add(603 - few, {{0, "a"}, {2, "other c"}});
        return cohort.add(few, {{0, "a"}, {3, "d"}}).shareable();
    };
    EXPECT_EQ(with_branch(1), with_branch(2));
}

// 5 to 7 patients read as 5, and nothing else may tell which it was.
TEST(Privacy, NoFigureSharpensARoundedCount) {
    const auto with_branch = [](std::size_t patients, std::size_t others) {
        Cohort cohort;
        cohort.add(others, {{0, "a"}, {0, "a"}, {0, "b"}, {1, "c"}});
        return cohort.add(patients, {{0, "a"}, {0, "a"}, {0, "b"}, {2, "d"}, {2, "d"}, {2, "d"}})
            .shareable();
    };
    EXPECT_EQ(with_branch(5, 13), with_branch(6, 14));
    EXPECT_EQ(with_branch(5, 13), with_branch(7, 15));
}

TEST(Privacy, AMedianDoesNotTellThatItsPatientsAreEven) {
    const auto with_slow = [](std::size_t slow) {
        Cohort cohort;
        cohort.add(3, {{0, "a", 0}, {1, "b", 3}}).add(slow, {{0, "a", 0}, {1, "b", 4}});
        return cohort.shareable().at("edges.csv");
    };
    EXPECT_EQ(with_slow(3), with_slow(4));
}

TEST(Privacy, AFewReturnsOrRareCodesChangeNoWeightOrShare) {
    const auto with_few = [](std::size_t few) {
        Cohort cohort;
        cohort.add(30, {{0, "a"}, {1, "b"}}).add(20, {{0, "a"}, {2, "c"}});
        const auto files = cohort.add(few, {{2, "odd"}, {0, "odder"}}).shareable();
        return std::vector{column_of(files.at("edges.csv"), "weight"),
                           column_of(files.at("codes.csv"), "share"),
                           column_of(files.at("codes.csv"), "weight"),
                           column_of(files.at("stages.csv"), "entropy")};
    };
    EXPECT_EQ(with_few(1), with_few(2));
}

TEST(Privacy, NothingIsWithheldAtMinCellOne) {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        const Cohort cohort = random_cohort(seed);
        const auto files = cohort.shareable(1);
        for (const char* name : {"stages.csv", "edges.csv", "moves.csv", "codes.csv"}) {
            EXPECT_THAT(column_of(files.at(name), "patients"), testing::Each(Not("")));
        }
        std::vector<std::string> weights;
        for (const Edge& edge :
             graph::infer_pathway(cohort.records.events, cohort.labels, {}).edges) {
            weights.push_back(fmt::format("{:.4f}", edge.weight));
        }
        EXPECT_EQ(column_of(files.at("edges.csv"), "weight"), weights);
    }
}

TEST(Privacy, ASavedNameIsWithheldUnderAStricterRule) {
    Cohort cohort;
    cohort.add(10, {{0, "a"}, {1, "b"}});
    cohort.names = {{{"rare"}, 2}, {{"usual"}, 50}, {{"absent"}, 50}, {{"b"}, 0}};
    const publish::PathwayPublication published = cohort.publication();
    const std::vector<Stage>& stages = published.shared.stages;
    EXPECT_EQ(stages[0].full_name(), "a");
    EXPECT_EQ(stages[1].full_name(), "usual");
    EXPECT_EQ(stages[2].patients, std::nullopt);
    // Enough patients have this text now, whoever had it then.
    EXPECT_EQ(stages[3].full_name(), "b");
    EXPECT_EQ(published.exact.stages[0].full_name(), "rare");
    EXPECT_EQ(published.exact.stages[2].patients, 0);
}

}  // namespace
}  // namespace pathsweep::report
