// What adds no information changes no stage.
#include <gmock/gmock.h>

#include "pathsweep/baselines/redundancy.hpp"
#include "pathsweep/core/random.hpp"
#include "pathsweep/synthetic/generator.hpp"
#include "segment/logs.hpp"

namespace pathsweep::segment {
namespace {

using testing::ElementsAre;

const EventLog& plain() {
    static const EventLog events =
        synthetic::generate({.patients = 300, .vertices = 4, .zipf = 1.5}, 7).events;
    return events;
}

const Labels& plain_stages() {
    static const Labels stages = stages_of(plain());
    return stages;
}

/// Writes each event `copies` times, `delay` apart. Code 0 and up stay; `extra` gives each further
/// copy a new code of its own.
EventLog multiplied(int copies, double delay, bool extra) {
    const CategoricalVariable& main = plain().categorical[0];
    const int codes = main.vocabulary.size();
    Cohort cohort;
    for (std::size_t patient = 0; patient < plain().patient_count(); ++patient) {
        cohort.next_patient();
        for (const EventRange visit : plain().visits(patient)) {
            cohort.add(0, main.codes[visit.begin]);
            for (int copy = 1; copy < copies; ++copy)
                cohort.add(0, extra ? codes + copy : main.codes[visit.begin], delay);
        }
    }
    return cohort.events();
}

Labels each_times(const Labels& stages, int copies) {
    Labels all;
    for (const int stage : stages) all.insert(all.end(), copies, stage);
    return all;
}

CategoricalVariable column_of(const EventLog& events, int codes, const auto& code_of) {
    CategoricalVariable column{.vocabulary = std::vector<std::string>(codes)};
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        for (auto event = events.offsets[patient]; event < events.offsets[patient + 1]; ++event)
            column.codes.push_back(code_of(patient, event));
    }
    return column;
}

TEST(Invariance, ToAFinerSamplingRate) {
    ASSERT_EQ(stage_count(plain_stages()), 4);
    EXPECT_EQ(stages_of(multiplied(10, 1, false)), each_times(plain_stages(), 10));
}

TEST(Invariance, ToARowForTheStartAndOneForTheEnd) {
    EventLog events = multiplied(2, 0.01, false);
    events.categorical.push_back(column_of(events, 2, [](auto, auto event) { return event % 2; }));
    EXPECT_EQ(stages_of(events), each_times(plain_stages(), 2));
}

TEST(Invariance, ToCodesOnEveryVisit) {
    EXPECT_EQ(stages_of(multiplied(6, 0, true)), each_times(plain_stages(), 6));
}

TEST(Invariance, ToDerivedAndConstantColumns) {
    EventLog events = plain();
    add_groups_of_codes(events, 5);
    events.categorical.push_back(
        column_of(events, 2, [](auto patient, auto) { return patient % 2; }));
    const Labels ages =
        column_of(events, 50, [](auto patient, auto) { return patient % 50; }).codes;
    events.numeric = {{"age", {ages.begin(), ages.end()}}};
    EXPECT_EQ(stages_of(events), plain_stages());
}

TEST(Invariance, ToOtherNamesForTheCodes) {
    EventLog events = plain();
    CategoricalVariable& main = events.categorical[0];
    for (std::int32_t& code : main.codes) code = main.vocabulary.size() - 1 - code;
    EXPECT_EQ(stages_of(events), plain_stages());
}

TEST(RedundantVariables, SpareRareFlagsAndCodesBesideARowNumber) {
    EventLog events = plain();
    Random random(1);
    events.categorical.push_back(
        column_of(events, 2, [&](auto, auto) { return random.chance(0.01); }));
    events.categorical.push_back(
        column_of(events, events.event_count(), [](auto, auto event) { return event; }));
    EXPECT_THAT(baselines::redundant_variables(events), ElementsAre(false, false, false));
}

TEST(RedundantVariables, KeepTheFinerOfTwoDespiteASlip) {
    EventLog events = plain();
    add_groups_of_codes(events, 5);
    std::swap(events.categorical[0], events.categorical[1]);
    events.categorical[0].codes[100] += 1;
    EXPECT_THAT(baselines::redundant_variables(events), ElementsAre(true, false));
}

}  // namespace
}  // namespace pathsweep::segment
