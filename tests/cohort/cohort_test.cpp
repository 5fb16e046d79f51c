#include "pathsweep/cohort/cohort.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "pathsweep/core/random.hpp"

namespace pathsweep::cohort {
namespace {

using testing::ElementsAre;

enum Code { kIndex, kTarget, kExclusion, kOther };

records::Records random_records(Random& random) {
    EventLog events{.categorical = {{"code", {"index", "target", "exclusion", "other"}}},
                    .time_scale = TimeScale::number};
    for (int patient = 0; patient < 300; ++patient) {
        double time = 0;
        for (std::size_t left = 1 + random.below(12); left > 0; --left) {
            events.times.push_back(time += random.below(3));
            events.categorical[0].codes.push_back(
                random.chance(0.02) ? kExclusion
                                    : std::array{kIndex, kTarget, kOther}[random.below(3)]);
            events.rows.push_back(std::ssize(events.times));
        }
        events.patient_ids.push_back(std::to_string(patient));
        events.offsets.push_back(events.times.size());
    }
    return {.events = std::move(events)};
}

/// The rows that the rules keep of one record, worked out from its times alone.
std::vector<std::int64_t> reference(const EventLog& events, std::size_t patient,
                                    const Rules& rules) {
    const auto [begin, end] = events.record(patient);
    std::array<std::vector<double>, 4> times_of;
    for (std::size_t event = begin; event < end; ++event) {
        times_of[events.categorical[0].codes[event]].push_back(events.times[event]);
    }
    if (!rules.exclude.empty() && !times_of[kExclusion].empty()) return {};
    if (!rules.index.empty() && times_of[kIndex].empty()) return {};
    const double start = rules.index.empty() ? events.times[begin] : times_of[kIndex][0];
    double last = events.times[end - 1];
    if (start - events.times[begin] < rules.history || last - start < rules.follow_up) return {};
    if (!rules.target.empty()) {
        std::vector<double>& targets = times_of[kTarget];
        if (!rules.index.empty())
            std::erase_if(targets, [&](double time) { return time <= start; });
        const auto early =
            std::erase_if(targets, [&](double time) { return time < start + rules.min_gap; });
        if (rules.require_target && targets.empty()) return {};
        if (rules.exclude_early && early > 0) return {};
        if (!targets.empty()) last = targets[0];
    }
    std::vector<std::int64_t> rows;
    for (std::size_t event = begin; event < end; ++event) {
        if (events.times[event] >= start && events.times[event] <= last)
            rows.push_back(events.rows[event]);
    }
    return rows;
}

TEST(Select, MatchesAPlainReference) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        Random random(seed);
        const records::Records records = random_records(random);
        Rules rules{.exclude_early = random.chance(0.5), .follow_up = 1.0 * random.below(3)};
        if (random.chance(0.5)) rules.exclude = {"exclusion"};
        if (random.chance(0.7)) rules.index = {"index"};
        if (random.chance(0.7)) rules.target = {"target"};
        if (!rules.index.empty()) rules.history = random.below(3);
        if (!rules.target.empty()) rules.min_gap = random.below(4);
        rules.require_target = random.chance(0.5);

        const Cohort cohort = select(records, {rules});
        std::vector<std::int64_t> rows;
        for (std::size_t patient = 0; patient < records.events.patient_count(); ++patient) {
            const std::vector<std::int64_t> own = reference(records.events, patient, rules);
            ASSERT_EQ(cohort.attrition.left_out_at[patient] != kNone, own.empty())
                << "seed " << seed;
            rows.insert(rows.end(), own.begin(), own.end());
        }
        ASSERT_EQ(cohort.records.events.rows, rows) << "seed " << seed;
        EXPECT_EQ(cohort.attrition.steps.back().patients, cohort.records.events.patient_count());
    }
}

TEST(Selection, KeepsAPatientWhileOneEpisodeIsLeft) {
    Selection selection({{0, {0, 2}}, {0, {2, 5}}, {1, {5, 6}}}, "all", "stays");
    selection.keep("later", [](std::size_t place, Episode&) { return place > 0; });
    selection.keep("longer", [](std::size_t place, Episode& episode) {
        --episode.events.end;
        return place == 1;
    });
    EXPECT_THAT(selection.episodes(), ElementsAre(Episode{0, {2, 4}}));
    EXPECT_THAT(selection.attrition().left_out_at, ElementsAre(kNone, 2));
    EXPECT_THAT(selection.attrition().steps, ElementsAre(testing::FieldsAre("all", 2, 3, 6),
                                                         testing::FieldsAre("later", 2, 2, 4),
                                                         testing::FieldsAre("longer", 1, 1, 2)));
}

}  // namespace
}  // namespace pathsweep::cohort
