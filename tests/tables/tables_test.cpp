#include "pathsweep/tables/tables.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/random.hpp"
#include "pathsweep/tables/statistics.hpp"
#include "pathsweep/tables/wording.hpp"

namespace pathsweep::tables {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Cells = std::map<std::string, store::Cell>;

store::Table table_of(const std::vector<Cells>& rows) {
    store::Table table(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (const auto& [name, cell] : rows[row]) table.set(name, row, cell);
    }
    return table;
}

Cells done(const char* method, const char* dataset, double ami, Cells more = {}) {
    more.insert({{"method", method}, {"dataset", dataset}, {"status", "done"}, {"ami", ami}});
    return more;
}

TEST(Render, UsersTextStaysText) {
    Sheet sheet{{"name", "n"}, 1};
    sheet.set_rows({{"=a|<b>\n\\_&%", -1e-5}});
    EXPECT_EQ(render(sheet, Format::csv), "name,n\n\"'=a|<b>\n\\_&%\",-1e-05\n");
    EXPECT_THAT(render(sheet, Format::text), HasSubstr("\n=a|<b> \\_&%  -1e-05\n"));
    EXPECT_THAT(render(sheet, Format::markdown), HasSubstr(R"(| =a\|\<b\> \\\_\&% | -1e-05 |)"));
    EXPECT_THAT(
        render(sheet, Format::latex),
        HasSubstr(R"(=a\textbar{}\textless{}b\textgreater{} \textbackslash{}\_\&\% & -1e-05)"));
}

TEST(Summary, CountsFailuresAndMarksWhatIsIncomplete) {
    const store::Contents sweep{
        .tasks =
            table_of({done("a", "1", 0.25, {{"ged_norm", 1.0}, {"ged_exact", 1.0}}),
                      done("a", "2", 0.75, {{"ged_norm", 2.0}, {"ged_exact", 0.0}}),
                      {{"method", "a"}, {"status", "failed"}},
                      {{"method", "b"}, {"status", "pending"}, {"reduced_budget", "9 steps"}}}),
        .earlier = store::Table(5)};
    const Sheet sheet = summarise(sweep, {Format::text});
    EXPECT_EQ(sheet.row(0),
              (std::vector<store::Cell>{"a", 3.0, 1.0, "0.50 (0.35)", "<=1.50 (0.71)"}));
    EXPECT_THAT(sheet.notes, ElementsAre(HasSubstr("1 of 4 tasks has not run"),
                                         StartsWith("Failed"), "Reduced budget for b: 9 steps.",
                                         HasSubstr("upper bound"), HasSubstr("not shown: 5")));
    EXPECT_THAT(render(summarise(sweep, {Format::csv}), Format::csv),
                StartsWith("method,tasks,failed,ami,ami_sd,ged_norm,ged_norm_sd,wlgk,wlgk_sd,"));
}

TEST(Summary, APublishedFigureStandsOnlyBesideWhatItDescribes) {
    const auto variant = [](const char* label, const char* loss) {
        return done(label, "1", 0.5,
                    {{"method.name", "net"}, {"method.loss", loss}, {"data.k", 3.0}});
    };
    store::Contents sweep{.tasks = table_of({variant("x", "mse"), variant("y", "other")})};
    sweep.job.published =
        table_of({{{"method", "net"}, {"where", "method.loss=mse"}, {"ami", 0.91}}});
    const Sheet sheet = summarise(sweep, {Format::text});
    EXPECT_EQ(sheet.row(0).back(), store::Cell("0.91"));
    EXPECT_EQ(sheet.row(1).back(), store::Cell(""));
    EXPECT_THAT(render(summarise(sweep, {Format::text, {"data.k"}}), Format::text),
                Not(HasSubstr("0.91")));
}

TEST(Comparison, PairsByDatasetAcrossAnAxisThatOneMethodLacks) {
    const store::Contents sweep{.tasks = table_of({done("a", "1", 0.5, {{"method.w", 1.0}}),
                                                   done("a", "1", 1.0, {{"method.w", 2.0}}),
                                                   done("a", "2", 0.0, {{"method.w", 1.0}}),
                                                   done("b", "1", 0.25), done("b", "3", 0.0)})};
    EXPECT_THAT(render(compare(sweep, "a", "b", {.format = Format::csv, .pool = {"method.w"}}),
                       Format::csv),
                HasSubstr("\nami,1,0.5,,,1\n"));
    EXPECT_THAT(render(compare(sweep, "a", "b", {Format::csv}), Format::csv),
                testing::EndsWith("p\n1,ami,1,0.25,,,1\n2,ami,1,0.75,,,1\n"));
    EXPECT_THAT(render(compare(sweep, "a", "b", {Format::csv, {"method.w"}}), Format::csv),
                testing::EndsWith("p\n1,ami,1,0.25,,,1\n2,ami,1,0.75,,,1\n"));
}

TEST(Comparison, AKeyThatOnlyTheFirstTasksLackStillDivides) {
    const store::Contents sweep{
        .tasks = table_of({done("a", "1", 0.5), done("a", "2", 1.0, {{"data.x", "set"}}),
                           done("b", "1", 0.25), done("b", "2", 0.25, {{"data.x", "set"}})})};
    EXPECT_THAT(render(compare(sweep, "a", "b", {Format::csv, {"data.x"}}), Format::csv),
                testing::EndsWith("p\n,ami,1,0.25,,,1\nset,ami,1,0.75,,,1\n"));
}

TEST(Comparison, IntervalsOfManyPairsAreThoseOfPlainResampling) {
    Random random(2);
    for (const double share_of_zeros : {0.0, 0.5, 0.995}) {
        std::vector<double> values(1000);
        for (double& value : values) {
            value = random.chance(share_of_zeros) ? 0 : -std::log(1 - random.uniform());
        }
        std::vector<double> means(4000);
        for (double& mean : means) {
            for (std::size_t draw = 0; draw < 1000; ++draw)
                mean += values[random.below(1000)] / 1e3;
        }
        std::ranges::sort(means);
        const Interval interval = bootstrap_interval(values);
        const double noise = 0.04 * (means[3899] - means[100]);
        EXPECT_NEAR(interval.low, means[100], noise) << share_of_zeros;
        EXPECT_NEAR(interval.high, means[3899], noise) << share_of_zeros;
    }
}

TEST(Comparison, MeetsEachSettingOfOneMethodWithEachOfTheOther) {
    const store::Contents sweep{.tasks = table_of({done("a", "1", 0.5, {{"method.w", 1.0}}),
                                                   done("a", "1", 1.0, {{"method.w", 2.0}}),
                                                   done("b", "1", 0.25, {{"method.v", 3.0}}),
                                                   done("b", "1", 0.0, {{"method.v", 4.0}})})};
    EXPECT_THAT(
        render(compare(sweep, "a", "b", {Format::csv}), Format::csv),
        testing::EndsWith(
            "p\n1,3,ami,1,0.25,,,1\n1,4,ami,1,0.5,,,1\n2,3,ami,1,0.75,,,1\n2,4,ami,1,1,,,1\n"));
}

Cells on_file(const char* method, const std::string& path, int seed, double ami, Cells more = {}) {
    more.insert({{"data.source", "table"}, {"data.path", path}, {"seed", 1.0 * seed}});
    return done(method, (path + std::to_string(seed)).c_str(), ami, more);
}

TEST(Comparison, SeedsOnOneFileAreOneDataset) {
    std::vector<Cells> rows;
    for (int seed = 1; seed <= 12; ++seed) {
        rows.push_back(on_file("a", "x.csv", seed, 0.5 + seed / 64.0));
        rows.push_back(on_file("b", "x.csv", seed + 5, 0.25));
    }
    EXPECT_THAT(render(compare({.tasks = table_of(rows)}, "a", "b", {Format::csv}), Format::csv),
                testing::EndsWith("p\nami,1,0.3515625,,,1\n"));
}

TEST(Tuning, ChoosesOnSomeDatasetsAndReportsOnTheOthers) {
    std::vector<Cells> rows;
    // The first setting wins where it is tuned, the second where it is reported, and the third
    // would win if the dataset on which it failed were forgotten.
    for (const auto& [setting, first, second, other] :
         {std::tuple(1.0, 0.75, 0.5, 0.25), {2.0, 0.5, 0.5, 1.0}, {3.0, 1.0, NAN, 0.5}}) {
        for (const auto& [path, ami] :
             {std::pair("d/a.csv", first), {"d/b.csv", second}, {"d/c.csv", other}}) {
            rows.push_back(on_file("m", path, 1, ami, {{"method.w", setting}}));
        }
    }
    const store::Contents sweep{.tasks = table_of(rows)};
    const Sheet sheet = summarise(sweep, {.tune_on = {"data.path=a.csv,b.csv"}});
    ASSERT_EQ(sheet.row_count, 1);
    EXPECT_EQ(sheet.row(0), (Row{"m", 1.0, 0.0, "0.25"}));
    EXPECT_THAT(sheet.notes[0], HasSubstr("on 2 datasets"));
    EXPECT_THAT(sheet.notes[0], HasSubstr("m (w=1), of 3 settings"));
    for (const char* condition :
         {"seed=1", "data.path=a.csv,b.csv,c.csv", "data.path=z", "method.w=1"}) {
        EXPECT_THROW((void)summarise(sweep, {.tune_on = {condition}}), InputError) << condition;
    }
}

TEST(Pivot, RepeatsAMethodThatLacksTheKeyButNotOneThatLacksTheData) {
    const store::Contents settings{
        .tasks = table_of({done("a", "1", 0.5, {{"method.w", 1.0}}),
                           done("a", "1", 1.0, {{"method.w", 2.0}}), done("b", "1", 0.75)})};
    EXPECT_EQ(render(pivot(settings, {Format::csv, {"method.w"}}), Format::csv),
              "method.w,a,b\n1,0.5,0.75\n2,1,0.75\n");
    const store::Contents data{.tasks =
                                   table_of({on_file("a", "x", 1, 0.5), done("b", "1", 0.75)})};
    EXPECT_EQ(render(pivot(data, {Format::csv, {"data.path"}}), Format::csv),
              "data.path,a,b\nx,0.5,\n,,0.75\n");
}

TEST(Latex, SetsTheBestOfEachScoreInBold) {
    const store::Contents sweep{.tasks =
                                    table_of({done("a", "1", 0.5, {{"ged_norm", 0.1}}),
                                              done("b", "1", 0.7, {{"ged_norm", 0.3}}),
                                              done("c", "1", 0.701, {{"ged_norm", 0.2}}),
                                              done("o", "1", 1, {{"method.name", "oracle"}})})};
    const Sheet sheet = summarise(sweep, {Format::latex});
    EXPECT_THAT(sheet.best,
                ElementsAre(testing::Pair(0, 4), testing::Pair(1, 3), testing::Pair(2, 3)));
    EXPECT_THAT(render(sheet, Format::latex), HasSubstr(R"(0.50 & \textbf{0.10} \\)"));
}

TEST(Listing, NamesEachColumnOnce) {
    const store::Contents sweep{.tasks = table_of({done("a", "1", 0.5, {{"reason", ""}})})};
    EXPECT_THAT(list_tasks(sweep, {Format::csv, {"reason", "ami"}}).header,
                ElementsAre("task", "method", "seed", "status", "reason", "ami", "ged_norm", "wlgk",
                            "ged_exact"));
}

TEST(Wording, HasSingularsAndNoNegativeZero) {
    const store::Contents sweep{.tasks = table_of({done("a", "1", 0.5)})};
    EXPECT_THAT(progress_by_method(sweep, Format::text).notes[0], HasSubstr("1 of 1 task done"));
    EXPECT_EQ(rounded(-0.004, 2), "0.00");
    EXPECT_EQ(rounded(-0.006, 2), "-0.01");
}

}  // namespace
}  // namespace pathsweep::tables
