// What every entry of the catalogue promises.
#include <cmath>
#include <numeric>
#include <set>

#include "baselines/logs.hpp"
#include "methods/bind.hpp"
#include "pathsweep/core/control.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/methods/stages.hpp"
#include "pathsweep/synthetic/generator.hpp"

namespace pathsweep::methods {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::Pointwise;

bool is_finite(const std::vector<float>& values) {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

std::vector<float> values_of(const Output& output) {
    if (const auto* labels = std::get_if<Labels>(&output)) return {labels->begin(), labels->end()};
    return std::get<Matrix>(output).values;
}

/// Keys for an entry that cannot run without them, or would be slow.
Keys quick_keys(const std::string& name) {
    if (name == "defrag") return {{"steps", {3}}, {"batch", {4}}};
    if (name == "command")
        return {{"command", list_of({"python3", "-S", "methods/by_position.py"})}};
    return {};
}

class Contract : public ::testing::TestWithParam<std::string> {
protected:
    [[nodiscard]] Context context(std::optional<int> stage_count, int threads = 1) const {
        return {.seed = 7,
                .stage_count = stage_count,
                .threads = threads,
                .generator = method->traits().needs_generator ? &data.model : nullptr};
    }

    void expect_valid_fit(const EventLog& events, std::optional<int> stage_count) const {
        const Fit fit = method->fit(events, context(stage_count));
        EXPECT_TRUE(is_finite(values_of(fit.output)));
        EXPECT_TRUE(is_finite(fit.loss_curve));
        for (const auto& [name, part] : fit.model) EXPECT_TRUE(is_finite(part.values)) << name;
        const Labels stages = find_stages(*method, fit, events, context(stage_count)).labels;
        ASSERT_EQ(stages.size(), events.event_count());
        EXPECT_EQ(std::ranges::min(stages), 0);
        EXPECT_EQ(std::ssize(std::set(stages.begin(), stages.end())),
                  pathsweep::stage_count(stages));
    }

    const std::unique_ptr<Method> method = bound(GetParam(), quick_keys(GetParam()));
    const synthetic::Dataset data =
        synthetic::generate({.patients = 60, .vertices = 4, .variables = 2}, 1);
};

TEST_P(Contract, RepeatsItselfOnAnyNumberOfThreads) {
    for (const std::optional<int> count : {std::optional(4), std::optional<int>()}) {
        const Fit first = method->fit(data.events, context(count));
        const Fit second = method->fit(data.events, context(count, 3));
        EXPECT_TRUE(first.output == second.output);
        EXPECT_TRUE(first.model == second.model);
        EXPECT_EQ(first.loss_curve, second.loss_curve);
        EXPECT_EQ(find_stages(*method, first, data.events, context(count)).labels,
                  find_stages(*method, second, data.events, context(count, 3)).labels);
    }
    EXPECT_GT(method->traits().seconds(7000), 0);
}

TEST(Baselines, StopWhenAskedWithOrWithoutACount) {
    const EventLog events = synthetic::generate({.patients = 60}, 1).events;
    std::stop_source request;
    request.request_stop();
    for (const char* name : {"ghmm", "hmm", "lda", "nmf", "w2v"}) {
        for (const std::optional<int> count : {std::optional(4), std::optional<int>()}) {
            const Context context{.stage_count = count, .threads = 2, .stop = request.get_token()};
            EXPECT_THROW((void)bound(name)->fit(events, context), Cancelled) << name;
        }
    }
}

TEST_P(Contract, AppliesItsModelToOldAndNewPatients) {
    const Fit fit = method->fit(data.events, context(std::nullopt));
    const auto apply = [&](const EventLog& events) {
        return values_of(method->apply(fit.model, events, {.seed = 7}).output);
    };
    if (fit.model.empty()) {
        EXPECT_THROW(apply(data.events), InputError);
        return;
    }
    const std::vector<float> fitted = values_of(fit.output);
    EXPECT_EQ(apply(data.events), fitted);

    // The first patient again, now beside one with unseen and rare codes.
    const std::size_t length = data.events.offsets[1];
    EventLog others = log_of({std::vector(length, 0), {0, 0, 0}});
    others.categorical = data.events.categorical;
    for (CategoricalVariable& variable : others.categorical) {
        variable.codes.resize(length);
        variable.codes.insert(variable.codes.end(), {kMissingCode, 99, kMissingCode});
    }
    const std::vector<float> applied = apply(others);
    const std::size_t width = fitted.size() / data.events.event_count();
    ASSERT_EQ(applied.size(), others.event_count() * width);
    EXPECT_TRUE(is_finite(applied));
    EXPECT_THAT(std::span(applied).first(length * width),
                Pointwise(FloatNear(1e-4F), std::span(fitted).first(length * width)));
}

TEST_P(Contract, SurvivesTinyAndDegenerateRecords) {
    const std::vector<std::vector<std::vector<std::int32_t>>> logs{
        {{0}},
        {{0}, {1}, {0}},
        {{0, 0, 0, 0, 0, 0}},
        {{0, 1, 2}, {0, 0, 1, 2}, {0, 1, 1, 2}},
        {{kMissingCode, 3, kMissingCode}, {kMissingCode}, {1, 3}}};
    for (const auto& records : logs) {
        SCOPED_TRACE(::testing::PrintToString(records));
        for (const std::optional<int> count :
             {std::optional<int>(), std::optional(1), std::optional(9)}) {
            expect_valid_fit(log_of(records), count);
        }
    }
}

TEST_P(Contract, SurvivesOneLongRecord) {
    EventLog events = data.events;
    events.offsets = {0, events.event_count()};
    events.patient_ids.resize(1);
    expect_valid_fit(events, 20);
}

TEST_P(Contract, ReadsNumericVariables) {
    EventLog events = data.events;
    events.numeric.resize(3, {.values = std::vector<float>(events.event_count(), NAN)});
    std::iota(events.numeric[0].values.begin() + 5, events.numeric[0].values.end(), -20);
    std::ranges::fill(events.numeric[1].values, 3);
    if (method->traits().needs_generator) {
        EXPECT_THROW(std::ignore = method->fit(events, {}), InputError);
    } else {
        expect_valid_fit(events, 3);
    }
}

INSTANTIATE_TEST_SUITE_P(Catalogue, Contract, ::testing::ValuesIn(method_names()),
                         [](const auto& test) { return test.param; });

TEST(Catalogue, GivesOneErrorForAnUnknownName) {
    try {
        bound("ldaa", {{"passes", {3}}});
        FAIL();
    } catch (const InputError& error) {
        ASSERT_EQ(error.problems().size(), 1U);
        EXPECT_EQ(error.problems()[0].place, "job.toml:3: method.name");
        EXPECT_THAT(error.problems()[0].remedy, ::testing::StartsWith("did you mean lda?"));
    }
}

TEST(Catalogue, HasClusteringKeysOnlyForEmbeddings) {
    const Keys keys{{"cluster.algorithm", {"kmeans"}}};
    EXPECT_EQ(bound("pca", keys)->traits().clustering.algorithm, cluster::Algorithm::kmeans);
    EXPECT_EQ(bound("w2v")->traits().clustering.algorithm, cluster::Algorithm::ward);
    EXPECT_THAT([&] { bound("lda", keys); }, fails_with<InputError>("unknown key"));
}

TEST(FindStages, NumbersStagesInPathwayOrderWithoutGaps) {
    const EventLog events = log_of({{0}, {0, 0, 0, 0}, {0, 0}});
    const Fit fit{.output = Labels{2, 9, 2, 2, 0, 9, 0}};
    EXPECT_THAT(find_stages(*bound("random"), fit, events, {}).labels,
                ElementsAre(1, 0, 1, 1, 2, 0, 2));
}

TEST(StageCount, IsFoundWithoutTheTruthOnCleanRecords) {
    for (const int vertices : {3, 7}) {
        const auto data = synthetic::generate(
            {.graph = synthetic::GraphKind::paper, .vertices = vertices, .variables = 2}, 5);
        EXPECT_EQ(stage_count(std::get<Labels>(bound("hmm")->fit(data.events, {}).output)),
                  vertices);
    }
}

// With 100 variables the counts are fitted to 10,000 events.
TEST(StageCount, IsFoundOnASampleAndLabelsEveryone) {
    const synthetic::Dataset data = synthetic::generate(
        {.patients = 3000, .vertices = 3, .vocabulary = 20, .variables = 100}, 1);
    ASSERT_GT(data.events.event_count(), 11'000);
    const Labels found =
        std::get<Labels>(bound("hmm", {{"restarts", {2}}})->fit(data.events, {}).output);
    ASSERT_EQ(found.size(), data.events.event_count());
    std::set<std::pair<int, int>> pairs;
    for (std::size_t at = 0; at < found.size(); ++at)
        pairs.emplace(found[at], data.truth.stages[at]);
    EXPECT_EQ(pairs.size(), 3);
    EXPECT_EQ(stage_count(found), 3);
}

// Told a process without one of the clinic's four traits, it must label worse.
TEST(Oracle, UsesEveryTraitOfClinicRecords) {
    using synthetic::Clinic;
    const Clinic clinic{.background = 0.2, .personal = 0.3, .repeat = 0.3, .stay = 4};
    const auto data =
        synthetic::generate({.patients = 500, .vocabulary = 20, .zipf = 1.5, .clinic = clinic}, 1);
    const auto right_under = [&](const synthetic::Model& model) {
        const auto found =
            std::get<Labels>(bound("oracle")->fit(data.events, {.generator = &model}).output);
        return std::transform_reduce(found.begin(), found.end(), data.truth.stages.begin(), 0,
                                     std::plus(), std::equal_to());
    };
    for (double Clinic::* trait :
         {&Clinic::background, &Clinic::personal, &Clinic::repeat, &Clinic::stay}) {
        synthetic::Model without = data.model;
        without.clinic.*trait = 0;
        EXPECT_GT(right_under(data.model), right_under(without));
    }
}

TEST(Decoding, HasAnotherVersionForEachClustering) {
    EXPECT_NE(
        bound("pca", {{"decode", {true}}})->traits().version,
        bound("pca", {{"decode", {true}}, {"cluster.algorithm", {"kmeans"}}})->traits().version);
}

TEST(Decoding, KeepsTheTrainingOfTheMethodThatItWraps) {
    Keys keys = quick_keys("defrag");
    keys["decode"] = {true};
    const auto method = bound("defrag", keys);
    ASSERT_NE(method->traits().training, nullptr);

    const EventLog events = synthetic::generate({.patients = 40}, 1).events;
    const Trainee trainee{&events, {.seed = 7}};
    const TrainingOutcome trained = method->traits().training->train({&trainee, 1}).front();
    const Fit adopted = method->fit(events, {.seed = 7, .trained = &trained});
    EXPECT_TRUE(adopted.output == method->fit(events, {.seed = 7}).output);
    EXPECT_EQ(adopted.probabilities.size(), events.event_count());
}

TEST(Oracle, IsNotMisledByRecordsThatWereCutShort) {
    const auto data =
        synthetic::generate({.zipf = 4, .variables = 2, .min_events = 1, .max_events = 3}, 1);
    const Labels found =
        std::get<Labels>(bound("oracle")->fit(data.events, {.generator = &data.model}).output);
    const int wrong = std::transform_reduce(found.begin(), found.end(), data.truth.stages.begin(),
                                            0, std::plus(), std::not_equal_to());
    EXPECT_LT(wrong, 5);
}

}  // namespace
}  // namespace pathsweep::methods
