// What a reader takes from a figure must be true of the records.
#include <gmock/gmock.h>

#include <set>

#include "pathsweep/core/random.hpp"
#include "pathsweep/metrics/scores.hpp"
#include "report/cohorts.hpp"
#include "report/pathway/doubts.hpp"
#include "report/pathway/views.hpp"

namespace pathsweep::report {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

std::map<std::pair<int, int>, double> drawn_shares(const Summary& summary) {
    std::map<std::pair<int, int>, double> shares;
    for (const Move& move : drawn_moves(summary, summary.populations.front(), {}))
        shares[{move.from, move.to}] = move.share;
    return shares;
}

TEST(Names, CarryEachCodesShareAndAreNotCutToOneThatManyLack) {
    Cohort cohort;
    cohort.add(60, {{0, "triage"}, {1, "labs"}, {1, "antibiotics"}});
    cohort.add(20, {{0, "triage"}, {1, "labs"}}).add(20, {{0, "triage"}, {1, "fluids"}});
    const Stage stage = cohort.summary().stages[1];
    EXPECT_EQ(stage.full_name(), "labs (80%); antibiotics (60%)");
    EXPECT_EQ(stage.short_name(20), stage.full_name());
    EXPECT_EQ(stage.typical[1].median_time->days, 2);
}

TEST(Names, DoNotGoByACodeThatAFewPatientsHaveOften) {
    Cohort cohort;
    cohort.add(13, std::vector<Visit>(50, {0, "hospice"})).add(69, {{0, "check-up"}});
    EXPECT_EQ(cohort.summary(1).stages[0].full_name(), "check-up (84%)");
}

TEST(Names, LeaveOutCodesThatEveryoneHasInEveryStage) {
    Cohort cohort;
    cohort.add(10, {{0, "fee"}, {0, "scan"}, {1, "fee"}, {1, "surgery"}});
    EXPECT_EQ(cohort.summary().stages[1].full_name(), "surgery (100%)");
}

TEST(Names, SayWhenMostPatientsLackEveryCode) {
    Cohort cohort;
    cohort.add(40, {{0, "a"}}).add(35, {{0, "b"}}).add(25, {{0, "c"}});
    EXPECT_EQ(cohort.summary().stages[0].full_name(), "Mixed: a (40%); b (35%); c (25%)");
}

TEST(Names, AreNeverTheSameForTwoStages) {
    Cohort cohort;
    cohort.add(10, {{0, "scan"}, {1, "surgery"}, {2, "scan"}})
        .add(1, {{3, "x"}})
        .add(1, {{4, "y"}});
    std::set<std::string> names;
    for (const Stage& stage : cohort.summary().stages) names.insert(stage.full_name());
    EXPECT_EQ(names.size(), 5);
    EXPECT_THAT(names, Contains("scan [stage 3]"));
}

TEST(Names, FromAModelHaveTheSharesOfThePresentPatients) {
    Cohort cohort;
    cohort.add(10, {{0, "hospice"}}).add(30, {{0, "b"}});
    cohort.names = {{{"hospice", "absent"}, 50}};
    EXPECT_EQ(cohort.summary().stages[0].full_name(), "Mixed: hospice (25%); absent (few)");
}

TEST(Arrows, ShowAWayInThatFewOfTheCohortTakeAndBothCommonDirections) {
    enum : int { kDiagnosis, kSurgery, kChemo };
    Cohort cohort;
    cohort.add(800, {{kDiagnosis, "d"}, {kSurgery, "s"}});
    cohort.add(120, {{kDiagnosis, "d"}, {kSurgery, "s"}, {kChemo, "c"}});
    cohort.add(80, {{kChemo, "c"}, {kSurgery, "s"}});
    const auto shares = drawn_shares(cohort.summary());
    EXPECT_THAT(shares, Contains(Pair(Pair(kStart, kChemo), 0.08)));
    EXPECT_THAT(shares, Contains(Pair(Pair(kChemo, kSurgery), 0.4)));
    EXPECT_THAT(shares, Contains(Pair(Pair(kSurgery, kChemo), 0.12)));
}

TEST(Arrows, NameTheCodesBetweenWhichTheirTimeRuns) {
    Cohort cohort;
    for (const double day : {1, 2, 3, 4, 9})
        cohort.add(1, {{0, "triage", 0}, {1, "labs", day}, {1, "antibiotics", 50}});
    const Move move = cohort.summary(1).moves[1];
    EXPECT_THAT((std::array{move.low_gap->days, move.median_gap->days, move.high_gap->days}),
                ElementsAre(2, 3, 4));
    EXPECT_THAT(move.codes_before, ElementsAre(testing::Field(&CodeShare::text, "triage")));
    EXPECT_THAT(move.codes_after, ElementsAre(testing::Field(&CodeShare::text, "labs")));
    EXPECT_THAT(cohort.shareable().at("pathway.svg"), HasSubstr("at 50 days"));
}

TEST(Firmness, OfAnEdgeIsNoMoreThanThatOfItsStages) {
    Cohort cohort;
    cohort.add(50, {{0, "a"}, {1, "b"}, {2, "c"}, {2, "d"}, {2, "e"}, {2, "f"}});
    Labels refit = cohort.labels;
    for (std::size_t event = 4; event < refit.size(); event += 6)
        refit[event] = refit[event + 1] = 3;
    cohort.checks = {{.overlaps = metrics::best_overlaps(cohort.labels, refit)}};
    const Summary summary = cohort.summary();
    EXPECT_EQ(summary.stages[1].firmness, 1);
    EXPECT_EQ(summary.stages[2].firmness, 0.5);
    EXPECT_EQ(summary.moves[1].firmness, 1);
    EXPECT_EQ(summary.moves[2].firmness, 0.5);
    EXPECT_THAT(doubts(summary), ElementsAre(HasSubstr("Not firm: stage 3.")));
}

TEST(Firmness, IsNotShownWithoutFurtherFits) {
    const std::string page = Cohort().add(50, {{0, "a"}, {1, "b"}}).shareable().at("report.html");
    EXPECT_THAT(page, HasSubstr("how firm they are is not known"));
    EXPECT_THAT(page, Not(HasSubstr("Firmness")));
}

TEST(Firmness, SaysHowManyStagesTheFurtherFitsHave) {
    Cohort cohort;
    cohort.add(50, {{0, "a"}, {1, "b"}});
    cohort.checks = {{.stages = 5, .overlaps = {1, 0.5}}, {.stages = 4, .overlaps = {1, 0.5}}};
    EXPECT_THAT(doubts(cohort.summary()),
                ElementsAre(HasSubstr("with 4 to 5 stages in all where this fit has 2.")));
    for (inference::Check& check : cohort.checks) check.stages = 2;
    EXPECT_THAT(doubts(cohort.summary()), ElementsAre(HasSubstr("in other ways. Read")));
}

TEST(Opening, SaysThatItsEventsLeaveOutThoseOfWithheldStages) {
    Cohort cohort;
    cohort.add(18, {{0, "a"}, {1, "b"}}).add(2, std::vector<Visit>(100, {2, "c", 0}));
    const auto files = cohort.shareable();
    EXPECT_THAT(files.at("report.html"), HasSubstr("40 events in the stages that are shown"));
    EXPECT_THAT(files.at("quality.csv"), HasSubstr("Events in the stages that are shown"));
    EXPECT_THAT(cohort.shareable(1).at("report.html"), HasSubstr("236 events, dated"));
}

TEST(Opening, SaysWhenStagesFormNoPathway) {
    Cohort cohort;
    cohort.add(40, {{0, "a"}, {0, "b"}}).add(40, {{1, "c"}, {1, "d"}});
    EXPECT_THAT(doubts(cohort.summary()), ElementsAre(HasSubstr("not as a pathway")));
}

TEST(Opening, NamesTheStagesOfARouteWhereTheirNamesAreShort) {
    Cohort cohort;
    cohort.add(10, {{0, "triage"}, {0, "notes"}, {1, "surgery"}});
    EXPECT_THAT(cohort.shareable().at("report.html"),
                testing::ContainsRegex(R"(have <span[^>]*><b[^>]*>1</b>triage \(100%\); …)"));
}

double height_of(const std::string& svg, const std::string& text) {
    const std::size_t at = svg.find(">" + text + "</text>");
    return std::stod(svg.substr(svg.rfind(" y=\"", at) + 4, 12));
}

// The commonest move is from the ward back to the tests, which most patients first have on arrival.
TEST(Figure, PutsWhatComesSoonerHigher) {
    enum : int { kTests, kDrug, kWard };
    Cohort cohort;
    cohort.add(60, {{kTests, "urine", 0},
                    {kTests, "blood", 1},
                    {kDrug, "drug"},
                    {kWard, "ward"},
                    {kTests, "blood"}});
    cohort.add(20, {{kWard, "ward", 0}, {kTests, "blood", 1}});
    const std::string svg = cohort.shareable().at("pathway.svg");
    EXPECT_LT(height_of(svg, "urine"), height_of(svg, "blood"));
    EXPECT_LT(height_of(svg, "blood"), height_of(svg, "drug"));
    EXPECT_LT(height_of(svg, "drug"), height_of(svg, "ward"));
}

TEST(Figure, PutsFollowUpLastThoughMostPatientsBeginThere) {
    enum : int { kWorkUp, kSurgery, kFollowUp };
    Cohort cohort;
    cohort.add(60, {{kWorkUp, "scan"}, {kSurgery, "surgery"}, {kFollowUp, "visit"}});
    cohort.add(15, {{kFollowUp, "visit"}, {kWorkUp, "scan"}, {kSurgery, "surgery"}});
    cohort.add(100, {{kFollowUp, "visit"}}).add(5, {{kSurgery, "surgery"}});
    cohort.add(20, {{kWorkUp, "scan"}, {kSurgery, "surgery"}});
    const std::string svg = cohort.shareable().at("pathway.svg");
    EXPECT_LT(height_of(svg, "scan"), height_of(svg, "surgery"));
    EXPECT_LT(height_of(svg, "surgery"), height_of(svg, "visit"));
}

TEST(Figure, SaysInItsOwnFileThatCountsAreRounded) {
    Cohort cohort;
    cohort.add(12, {{0, "a"}, {1, "b"}});
    const auto exact = cohort.shareable(1);
    for (const auto& [name, text] : cohort.shareable()) {
        if (!name.ends_with(".svg")) continue;
        EXPECT_THAT(text, HasSubstr("rounded to the nearest 5")) << name;
        EXPECT_THAT(exact.at(name), Not(HasSubstr("rounded"))) << name;
    }
}

TEST(Figure, CutsNoNameInTheSankeyDownToAnothers) {
    const std::string both = "Chemotherapy and radiation together, with a boost to the tumour bed";
    Cohort cohort;
    cohort.add(10, {{0, "Chemotherapy"}, {1, both}});
    const std::string svg = cohort.shareable().at("sankey.svg");
    EXPECT_THAT(svg, HasSubstr(">Chemotherapy: 10<"));
    EXPECT_THAT(svg, HasSubstr(">Stage 2: 10<"));
}

TEST(Routes, MatchACountOfEachPatientsFirstStages) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        Random random(seed);
        Cohort cohort;
        std::map<Path, std::size_t> beginnings;
        std::map<std::tuple<std::size_t, Step, Step>, std::size_t> links;
        for (int patient = 0; patient < 80; ++patient) {
            std::vector<Visit> visits(1 + random.below(12));
            Path path;
            for (Visit& visit : visits) {
                visit = {static_cast<int>(random.below(3)), "a"};
                if (path.empty() || path.back()[0] != visit.stage) path.push_back({visit.stage});
            }
            cohort.add(1, visits);
            for (std::size_t step = 1; step <= std::min(path.size(), publish::kStepsOfRoutes);
                 ++step) {
                ++beginnings[Path(path.begin(), path.begin() + step)];
                if (step == publish::kStepsOfRoutes) break;
                ++links[{step, path[step - 1], step < path.size() ? path[step] : Step{kEnd}}];
            }
        }
        const Population everyone = cohort.summary(1).populations.front();
        std::map<Path, std::size_t> found;
        for (const Route& route : everyone.routes) found[route.path] = route.patients;
        EXPECT_EQ(found, beginnings);
        decltype(links) found_links;
        for (const auto& [step, from, to, patients] : everyone.links)
            found_links[{step, from, to}] = patients;
        EXPECT_EQ(found_links, links);
    }
}

}  // namespace
}  // namespace pathsweep::report
