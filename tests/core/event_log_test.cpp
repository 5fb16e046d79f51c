#include "pathsweep/core/event_log.hpp"

#include <gmock/gmock.h>

namespace pathsweep {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

EventLog three_patients() {
    return {.patient_ids = {"a", "b", "c"},
            .offsets = {0, 3, 4, 6},
            .categorical = {{"code", {"x", "y"}, {0, 1, 0, 1, kMissingCode, 0}}},
            .numeric = {{"dose", {1, 2, 3, 4, 5, 6}}},
            .times = {1, 1, 2, 2, 2, 5},
            .rows = {6, 5, 4, 3, 2, 1},
            .ends = {1, 2, 3, 4, 5, 6},
            .patient_table = {{.text = {"age", {"40", "50"}, {1, 0, 1}}, .values = {50, 40, 50}},
                              {.text = {"sex", {"f"}, {0, 0, kMissingCode}}}}};
}

std::vector<EventRange> listed(Visits visits) {
    std::vector<EventRange> all;
    for (const EventRange visit : visits) all.push_back(visit);
    return all;
}

TEST(Visits, JoinEqualTimesButNeverTwoPatients) {
    const EventLog events = three_patients();
    EXPECT_THAT(listed(events.visits(0)), ElementsAre(EventRange{0, 2}, EventRange{2, 3}));
    EXPECT_THAT(listed(events.visits(1)), ElementsAre(EventRange{3, 4}));
    EXPECT_THAT(listed(events.visits(EventRange{1, 2})), ElementsAre(EventRange{1, 2}));
    EXPECT_THAT(listed(events.visits(EventRange{6, 6})), IsEmpty());
}

TEST(Subset, CarriesEveryColumn) {
    const EventLog part = subset(three_patients(), std::vector<Episode>{{0, {1, 3}}, {2, {4, 5}}});
    EXPECT_THAT(part.patient_ids, ElementsAre("a", "c"));
    EXPECT_THAT(part.offsets, ElementsAre(0, 2, 3));
    EXPECT_THAT(part.categorical[0].vocabulary, ElementsAre("x", "y"));
    EXPECT_THAT(part.categorical[0].codes, ElementsAre(1, 0, kMissingCode));
    EXPECT_THAT(part.numeric[0].values, ElementsAre(2, 3, 5));
    EXPECT_THAT(part.times, ElementsAre(1, 2, 2));
    EXPECT_THAT(part.rows, ElementsAre(5, 4, 2));
    EXPECT_THAT(part.ends, ElementsAre(2, 3, 5));
    EXPECT_THAT(part.patient_table[0].values, ElementsAre(50, 50));
    EXPECT_THAT(part.patient_table[1].text.codes, ElementsAre(0, kMissingCode));
    EXPECT_THAT(part.patient_table[1].values, IsEmpty());
}

TEST(Subset, OfPatientsTakesWholeRecords) {
    EventLog events = three_patients();
    events.ends.clear();
    const EventLog part = subset(events, std::vector<std::size_t>{1, 2});
    EXPECT_THAT(part.rows, ElementsAre(3, 2, 1));
    EXPECT_THAT(part.ends, IsEmpty());
}

}  // namespace
}  // namespace pathsweep
