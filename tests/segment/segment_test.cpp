#include "pathsweep/segment/segment.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/random.hpp"
#include "pathsweep/graph/graph.hpp"
#include "pathsweep/metrics/scores.hpp"
#include "pathsweep/synthetic/generator.hpp"
#include "segment/logs.hpp"

namespace pathsweep::segment {
namespace {

constexpr synthetic::Clinic kClinic{.background = 0.25, .personal = 0.1, .repeat = 0.15, .stay = 5};

TEST(Segment, FindsTheCountAndTheEdges) {
    const std::vector<std::pair<synthetic::Options, double>> cases{
        {{.vertices = 3}, 0.98},
        {{.vertices = 7, .zipf = 2, .variables = 2}, 0.98},
        {{.vertices = 16, .vocabulary = 1000, .variables = 2}, 0.98},
        {{.vertices = 5, .vocabulary = 300, .zipf = 1.4, .clinic = kClinic}, 0.75}};
    for (const auto& [options, least_ami] : cases) {
        const synthetic::Dataset data = synthetic::generate(options, 1);
        const Labels stages = stages_of(data.events);
        const metrics::Scores scores =
            metrics::score(data.truth, stages, pathway_of(data.events, stages));
        EXPECT_GT(scores.ami, least_ami) << options.vertices;
        EXPECT_EQ(scores.ged, 0) << options.vertices;
    }
}

TEST(Segment, FindsOneStageWhereThereIsOne) {
    EXPECT_EQ(stage_count(stages_of(synthetic::generate({.vertices = 1, .zipf = 1.5}, 1).events)),
              1);
}

TEST(Segment, LeadsToNoEdgesInShuffledRecords) {
    for (int seed = 1; seed <= 4; ++seed) {
        EventLog events =
            synthetic::generate({.patients = 300, .zipf = 1.5, .clinic = kClinic}, seed).events;
        Random random(seed);
        for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
            const auto first = events.categorical[0].codes.begin() + events.offsets[patient];
            std::vector record(first,
                               first + (events.offsets[patient + 1] - events.offsets[patient]));
            random.shuffle(record);
            std::ranges::copy(record, first);
        }
        EXPECT_THAT(pathway_of(events, stages_of(events, {.stages = 4})).edges, testing::IsEmpty());
    }
}

// Each stay favours three of its stage's twenty codes, as a patient has their own diagnoses.
TEST(Segment, KeepsSubTypesInOneStage) {
    Random random(1);
    std::vector<std::vector<std::int32_t>> records(400);
    Labels truth;
    for (auto& record : records) {
        for (int stage = 0; stage < 3; ++stage) {
            const auto first = random.below(20);
            for (auto left = 4 + random.below(4); left > 0; --left) {
                record.push_back(20UL * stage +
                                 (first + random.below(random.chance(0.6) ? 3 : 20)) % 20);
                truth.push_back(stage);
            }
        }
    }
    const EventLog events = log_of(records);
    EXPECT_GT(metrics::ami(stages_of(events), truth), 0.99);
    EXPECT_GT(stage_count(stages_of(events, {}, {.coarsen = false})), 5);
}

TEST(Segment, KeepsApartStagesThatPatientsAlternateBetween) {
    Random random(1);
    std::vector<std::vector<std::int32_t>> records(200);
    Labels truth;
    for (auto& record : records) {
        for (const int stage : {0, 1, 2, 1, 2, 1, 2, 3}) {
            for (auto left = 3 + random.below(4); left > 0; --left) {
                record.push_back(2UL * stage + random.below(2));
                truth.push_back(stage);
            }
        }
    }
    EXPECT_GT(metrics::ami(stages_of(log_of(records)), truth), 0.99);
}

TEST(Segment, SpendsNoStagesOnCountingToACommonLength) {
    Random random(1);
    std::vector<std::vector<std::int32_t>> records(1500);
    Labels truth;
    for (auto& record : records) {
        for (auto stage = random.below(3); record.size() < 8; stage += random.chance(0.2) ? 1 : 0) {
            truth.push_back(stage % 3);
            record.push_back(random.chance(0.25) ? random.below(30)
                                                 : stage % 3 * 10 + random.below(10));
        }
    }
    const EventLog events = log_of(records);
    const Fit found = fit(events, {}, {});
    const Labels stages = decode(found.model, events, 3).labels;
    EXPECT_EQ(stage_count(stages), 3);
    EXPECT_GT(metrics::ami(stages, truth), 0.45);
    EXPECT_EQ(stages, decode(found.model, events).labels);
}

TEST(Segment, KeepsALossCurveThatStartsAtOneStage) {
    // Five equally common codes, which one stage cannot predict and five can.
    const std::vector<float> curve =
        fit(log_of(std::vector(100, Labels{0, 1, 2, 3, 4})), {}, {}).loss_curve;
    ASSERT_GT(curve.size(), 10);
    EXPECT_GT(curve.front(), std::log(5.0));
    EXPECT_LT(curve.back(), 0.1);
}

TEST(Segment, GivesLevelsThatNest) {
    const EventLog events =
        synthetic::generate({.patients = 300, .vertices = 4, .zipf = 2}, 2).events;
    Labels coarser(events.event_count());
    for (int count = 1; count <= 7; ++count) {
        const Fit view = fit(events, {}, {.stages = count});
        const Labels labels = decode(view.model, events).labels;
        EXPECT_EQ(std::ssize(std::set(labels.begin(), labels.end())), count);
        EXPECT_TRUE(view.levels.at(3).chosen);
        EXPECT_FALSE(view.levels.at(4).supported);
        Labels joined = labels;
        for (std::int32_t& stage : joined)
            stage = view.levels[std::max(count - 2, 0)].groups.at(stage);
        EXPECT_EQ(joined, coarser) << count;
        coarser = labels;
    }
    EXPECT_THROW(std::ignore = fit(events, {}, {.stages = kMostStages + 1}), InputError);
}

TEST(Segment, GivesProbabilitiesThatMatchItsAccuracyDespiteRedundantColumns) {
    synthetic::Dataset data =
        synthetic::generate({.vertices = 3, .zipf = 1.3, .clinic = kClinic}, 3);
    for (const int size : {1, 2, 10}) add_groups_of_codes(data.events, size);
    const auto [labels, probabilities] = decode(fit(data.events, {}, {}).model, data.events);
    Matrix overlap(stage_count(labels), 3);
    for (std::size_t event = 0; event < labels.size(); ++event)
        ++overlap(labels[event], data.truth.stages[event]);
    double right = 0;
    for (std::size_t stage = 0; stage < overlap.rows; ++stage)
        right += std::ranges::max(overlap.row(stage));
    EXPECT_LT(right / labels.size(), 0.96);
    EXPECT_NEAR(std::reduce(probabilities.begin(), probabilities.end(), 0.0) / labels.size(),
                right / labels.size(), 0.02);
}

TEST(Segment, IgnoresTheOrderOfTiedEvents) {
    EventLog events = synthetic::generate({.patients = 200, .clinic = {.stay = 8}}, 4).events;
    EventLog swapped = events;
    for (std::size_t event = 0; event + 1 < events.event_count(); ++event) {
        if (static_cast<int>(events.times[event + 1]) % 2 == 0) continue;
        events.times[event + 1] = swapped.times[event + 1] = events.times[event];
        std::swap(swapped.categorical[0].codes[event], swapped.categorical[0].codes[event + 1]);
    }
    Labels stages = stages_of(events);
    EXPECT_GT(stage_count(stages), 2);
    for (std::size_t event = 0; event + 1 < events.event_count(); ++event) {
        if (events.categorical[0].codes[event] != swapped.categorical[0].codes[event]) {
            std::swap(stages[event], stages[event + 1]);
            ++event;
        }
    }
    EXPECT_EQ(stages, stages_of(swapped));
}

TEST(Segment, SearchesASampleAndLabelsEveryone) {
    const synthetic::Dataset data =
        synthetic::generate({.patients = 3000, .vertices = 4, .variables = 2}, 5);
    for (const std::uint64_t seed : {1, 2}) {
        EXPECT_GT(metrics::ami(stages_of(data.events, {.seed = seed}, {.search_steps = 2000}),
                               data.truth.stages),
                  0.98);
    }
}

TEST(Segment, FindsARingThatPatientsJoinAnywhere) {
    Random random(1);
    Cohort cohort;
    for (int patient = 0; patient < 500; ++patient) {
        cohort.next_patient();
        const int first = random.below(3);
        for (int stay = first; stay < first + 6; ++stay) {
            for (auto left = 1 + random.below(5); left > 0; --left)
                cohort.add(stay % 3, 4UL * (stay % 3) + random.below(4));
        }
    }
    const EventLog events = cohort.events();
    const Labels stages = stages_of(events);
    EXPECT_GT(metrics::ami(stages, cohort.truth), 0.99);
    EXPECT_EQ(pathway_of(events, stages).edges.size(), 3);
}

TEST(Segment, FindsAChangeOfRhythmAlone) {
    for (const int codes : {1, 5}) {
        Random random(1);
        Cohort cohort;
        for (int patient = 0; patient < 200; ++patient) {
            cohort.next_patient();
            for (const int stage : {0, 1}) {
                for (auto left = 5 + random.below(10); left > 0; --left)
                    cohort.add(stage, random.below(codes),
                               (stage == 0 ? 7 : 90) * (0.7 + 0.6 * random.uniform()));
            }
        }
        const EventLog events = cohort.events();
        const Labels stages = stages_of(events);
        EXPECT_GT(metrics::ami(stages, cohort.truth), 0.7) << codes;
        EXPECT_EQ(pathway_of(events, stages).edges.size(), 1) << codes;
    }
}

TEST(Segment, JudgesAValueAmongThoseOfItsCode) {
    Random random(1);
    Cohort cohort;
    std::vector<float> values;
    for (int patient = 0; patient < 300; ++patient) {
        cohort.next_patient();
        for (const int stage : {0, 1}) {
            for (auto left = 8 + random.below(8); left > 0; --left) {
                const int test = random.below(3);
                cohort.add(stage, test);
                values.push_back((test == 0 ? 1 + 3 * stage : 100 * test) *
                                 (1 + 0.1 * random.normal()));
            }
        }
    }
    EventLog events = cohort.events();
    events.numeric = {{"value", values}};
    const Labels stages = stages_of(events);
    EXPECT_EQ(stage_count(stages), 2);
    EXPECT_EQ(pathway_of(events, stages).edges.size(), 1);
    EXPECT_GT(metrics::ami(stages, cohort.truth), 0.55);
}

TEST(Segment, FindsAChangeOfDurationAlone) {
    Random random(1);
    Cohort cohort;
    for (int patient = 0; patient < 200; ++patient) {
        cohort.next_patient();
        for (const int stage : {0, 1}) {
            for (auto left = 5 + random.below(10); left > 0; --left)
                cohort.add(stage, random.below(3));
        }
    }
    EventLog events = cohort.events();
    for (std::size_t event = 0; event < events.event_count(); ++event)
        events.ends.push_back(events.times[event] + (cohort.truth[event] + random.uniform()) / 2);
    EXPECT_GT(metrics::ami(stages_of(events), cohort.truth), 0.8);
}

TEST(Segment, DividesAVisitThatSpansTwoStages) {
    Random random(1);
    Cohort cohort;
    for (int patient = 0; patient < 300; ++patient) {
        cohort.next_patient();
        for (const int stage : {0, 1, 2}) {
            const bool same_visit = stage > 0 && random.chance(0.5);
            for (std::size_t event = 0, count = 4 + random.below(5); event < count; ++event)
                cohort.add(stage, 6UL * stage + random.below(6), event == 0 && same_visit ? 0 : 1);
        }
    }
    const Labels stages = stages_of(cohort.events());
    EXPECT_EQ(stage_count(stages), 3);
    EXPECT_GT(metrics::ami(stages, cohort.truth), 0.99);
}

// Each of four parts has six steps, which come in any order and nearly always all.
TEST(Segment, GroupsTheStepsOfAProcedure) {
    Random random(1);
    Cohort cohort;
    for (int patient = 0; patient < 200; ++patient) {
        cohort.next_patient();
        for (int part = 0; part < 4; ++part) {
            std::vector steps{0, 1, 2, 3, 4, 5};
            for (int swaps = 0; swaps < 2; ++swaps)
                std::swap(steps[random.below(6)], steps[random.below(6)]);
            for (const int step : steps) cohort.add(part, 6 * part + step);
        }
    }
    EXPECT_GT(metrics::ami(stages_of(cohort.events()), cohort.truth), 0.9);
    EXPECT_LT(metrics::ami(stages_of(cohort.events(), {}, {.coarsen = false}), cohort.truth), 0.9);
}

// Tools come back in later phases, and one is often put down for a moment to use another.
TEST(Segment, TellsPhasesApartThatShareTheirTools) {
    constexpr int kTools = 9;
    const std::vector first_tools{0, 8, 0, 16};
    Random random(1);
    Cohort cohort;
    for (int patient = 0; patient < 15; ++patient) {
        cohort.next_patient();
        for (int phase = 0; phase < std::ssize(first_tools); ++phase) {
            for (std::size_t run = 0, runs = 40 + random.below(40), tool = 0; run < runs; ++run) {
                tool = (tool + (random.chance(0.8) ? 1 : 2)) % kTools;
                for (auto left = 1 + random.below(3); left > 0; --left)
                    cohort.add(phase, first_tools[phase] + tool);
            }
        }
    }
    EXPECT_GT(metrics::ami(stages_of(cohort.events()), cohort.truth), 0.8);
    EXPECT_LT(metrics::ami(stages_of(cohort.events(), {}, {.coarsen = false}), cohort.truth), 0.7);
}

TEST(FitFromLabels, MendsRoughLabels) {
    const synthetic::Dataset data = synthetic::generate({.vertices = 5}, 6);
    Labels rough = data.truth.stages;
    Random random(1);
    for (std::int32_t& stage : rough) stage = random.chance(0.4) ? random.below(5) : stage;
    EXPECT_LT(metrics::ami(rough, data.truth.stages), 0.4);
    const Labels mended = decode(fit_from_labels(data.events, rough, 1), data.events).labels;
    EXPECT_GT(metrics::ami(mended, data.truth.stages), 0.97);

    for (std::int32_t& stage : rough) stage = random.below(50);
    EXPECT_LE(stage_count(decode(fit_from_labels(data.events, rough, 1), data.events).labels),
              kMostStages);
}

TEST(Decode, RefusesTablesThatDoNotFit) {
    const EventLog events = log_of({{0, 1, 2}});
    NamedMatrices model = fit(events, {}, {}).model;
    model.at("split0_own") = Matrix(1, 8);
    EXPECT_THROW(std::ignore = decode(model, events), InputError);
}

}  // namespace
}  // namespace pathsweep::segment
