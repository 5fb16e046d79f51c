#include <gmock/gmock.h>

#include "records/reading.hpp"

namespace pathsweep::records {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string with_times(const Lines& times) {
    std::string content = "patient|time|code\n";
    for (const std::string& time : times) content += "P|" + time + "|A\n";
    return content;
}

Lines times_of(const Lines& times, const Options& options = {}) {
    const EventLog events = read(with_times(times), options).events;
    Lines read_as(times.size(), "rejected");
    for (std::size_t event = 0; event < events.event_count(); ++event) {
        read_as[events.rows[event] - 1] = format_time(events.times[event], events.time_scale);
    }
    return read_as;
}

TEST(Times, EachSpellingOfADate) {
    for (const char* date : {"2019-01-13", "2019/1/13", "2019.01.13", "13/01/2019", "1/13/2019",
                             "13.1.2019", "1/13/19", "13JAN2019", "13-Jan-19", "13 January 2019",
                             "Jan 13, 2019", "2019-Jan-13", "20190113", "2019-01-12T24:00"}) {
        EXPECT_THAT(times_of({date}), ElementsAre("2019-01-13")) << date;
    }
    for (const char* time :
         {"2201-01-13T14:05:09", "2201/01/13 14:05:09.000", "13JAN2201:14:05:09",
          "1/13/2201 2:05:09 PM", "2201-01-13 14:05:09Z", "2201-01-13 14:05:09 UTC",
          "2201-01-13T19:35:09+05:30", "2201-01-13 06:05:09 -0800", "2201-01-14 00:05:09+10"}) {
        EXPECT_THAT(times_of({time}), ElementsAre("2201-01-13 14:05:09")) << time;
    }
    EXPECT_THAT(times_of({"1/13/1950 12:30 AM"}), ElementsAre("1950-01-13 00:30:00"));
}

TEST(Times, ImpossibleOnesAreRejected) {
    for (const char* time :
         {"2100-02-29", "2019-13-01", "0000-00-00", "2019-01-13 25:00", "2019-01-13 10:00 CET",
          "2019-01-13 10:00+5:3", "2019-01-130", "10:30", "43478", "inf"}) {
        EXPECT_THAT(times_of({"2019-01-13", time}), ElementsAre("2019-01-13", "rejected")) << time;
    }
}

TEST(Times, ZonesAndFractionsDecideTheOrderAndTiesKeepFileOrder) {
    const Records records = read(with_times({"2019-01-13T06:00Z", "2019-01-13T10:00+05:00",
                                             "2019-01-13T05:00:00.001Z", "2019-01-13T05:00Z"}));
    EXPECT_THAT(records.events.rows, ElementsAre(2, 4, 3, 1));
    EXPECT_EQ(records.quality.tied.events, 2);
    EXPECT_EQ(records.quality.duplicates.events, 1);
}

TEST(Times, OneDateCanProveTheOrderOfAll) {
    EXPECT_THAT(times_of({"01/02/2024", "13/02/2024"}), ElementsAre("2024-02-01", "2024-02-13"));
    EXPECT_THAT(times_of({"01/02/2024", "02/13/2024"}), ElementsAre("2024-01-02", "2024-02-13"));
    EXPECT_THAT(times_of({"01/02/2024"}, {.date_order = DateOrder::month_first}),
                ElementsAre("2024-01-02"));
    EXPECT_THAT(times_of({"01/02/2024", "02/13/2024"}, {.date_order = DateOrder::day_first}),
                ElementsAre("2024-02-01", "rejected"));
}

TEST(Times, AnOrderInDoubtIsNeverGuessed) {
    EXPECT_THAT(refusal(with_times({"01/01/2024", "01/02/2024"})),
                AllOf(HasSubstr("events:3"), HasSubstr("01/02/2024"), HasSubstr("--date-order")));
    EXPECT_THAT(refusal(with_times({"13/02/2024", "02/13/2024"})),
                AllOf(HasSubstr("events:2"), HasSubstr("line 3")));
    // This could as well be 2019-01-13.
    EXPECT_THAT(refusal(with_times({"19-01-13"})), HasSubstr("--date-order"));
}

TEST(Times, PlainNumbersSortAsNumbers) {
    EXPECT_THAT(events_of(with_times({"10", "-1.5", "9", "1e2"})),
                ElementsAre("2|P|-1.5|A", "3|P|9|A", "1|P|10|A", "4|P|100|A"));
}

std::string with_doses(const Lines& doses, char delimiter = ';') {
    std::string content = fmt::format("patient{0}code{0}dose\n", delimiter);
    for (const std::string& dose : doses)
        content += fmt::format("P{0}A{0}\"{1}\"\n", delimiter, dose);
    return content;
}

TEST(Numbers, TheColumnProvesItsDecimalMark) {
    const auto doses = [](const std::string& content, DecimalMark mark = DecimalMark::automatic) {
        return read(content, {.numeric = {"dose"}, .decimal = mark}).events.numeric[0].values;
    };
    EXPECT_THAT(doses(with_doses({"1,234", "2.5", "+1e2"})), ElementsAre(1234, 2.5, 100));
    EXPECT_THAT(doses(with_doses({"1.234", "-2,5", "1 000,25"})), ElementsAre(1234, -2.5, 1000.25));
    EXPECT_THAT(doses(with_doses({"0,125"})), ElementsAre(0.125));
    EXPECT_THAT(doses(with_doses({"1.125"}, ',')), ElementsAre(1.125));
    EXPECT_THAT(doses(with_doses({"1,125"}), DecimalMark::comma), ElementsAre(1.125));
    for (const std::string& content : {with_doses({"1.125"}), with_doses({"2", "1.500"}, '\t'),
                                       with_doses({"1,125"}, ','), with_doses({"1,5", "1.5"})}) {
        EXPECT_THAT(refusal(content, {.numeric = {"dose"}}), HasSubstr("--decimal"));
    }
}

TEST(Numbers, MarksAreMissingAndOtherTextIsRefused) {
    const Quality quality =
        read(with_doses({"", "NA", "nan", "NULL", ".", "3"}), {.numeric = {"dose"}}).quality;
    ASSERT_EQ(quality.missing.size(), 1);
    EXPECT_EQ(quality.missing[0].tally.events, 5);
    for (const char* dose : {"<5", "inf", "1e39", "12 mg"}) {
        EXPECT_THAT(refusal(with_doses({"3", dose}), {.numeric = {"dose"}}),
                    AllOf(HasSubstr("events:3"), HasSubstr("not a number")));
    }
}

}  // namespace
}  // namespace pathsweep::records
