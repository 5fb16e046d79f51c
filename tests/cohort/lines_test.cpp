#include "pathsweep/cohort/lines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "pathsweep/core/random.hpp"

namespace pathsweep::cohort {
namespace {

struct Treatment {
    int code = 0;
    double start = 0;
    double end = 0;
};
using Record = std::vector<Treatment>;

EventLog log_of(const std::vector<Record>& records) {
    EventLog events{.categorical = {{"code", {"A", "B", "C", "D"}}},
                    .time_scale = TimeScale::number};
    for (Record record : records) {
        std::ranges::stable_sort(record, {}, &Treatment::start);
        for (const auto& [code, start, end] : record) {
            events.categorical[0].codes.push_back(code);
            events.times.push_back(start);
            events.ends.push_back(end);
        }
        events.offsets.push_back(events.times.size());
    }
    return events;
}

std::string spell(const Record& record, const EraRules& rules = {}) {
    const Lines lines = find_lines(log_of({record}), rules);
    std::vector<std::string> words;
    words.reserve(lines.of_line.size());
    for (std::size_t line = 0; line < lines.of_line.size(); ++line) {
        words.push_back(fmt::format("{} {}-{}", lines.regimens[lines.of_line[line]],
                                    lines.log.times[line], lines.log.ends[line]));
    }
    return fmt::format("{}", fmt::join(words, ", "));
}

TEST(Lines, FollowTheManualsCases) {
    EXPECT_EQ(spell({{0, 0, 10}, {0, 40, 50}}), "A 0-50");
    EXPECT_EQ(spell({{0, 0, 10}, {0, 41, 50}}), "A 0-10, A 41-50");
    EXPECT_EQ(spell({{1, 0, 100}, {0, 70, 200}}), "B 0-70, A+B 70-100, A 100-200");
    EXPECT_EQ(spell({{1, 0, 100}, {0, 71, 200}}), "B 0-71, A 71-200");
    EXPECT_EQ(spell({{0, 0, 200}, {1, 50, 60}}), "A 0-50, B 50-60, A 60-200");
    EXPECT_EQ(spell({{0, 0, 200}, {1, 50, NAN}}), "A 0-50, B 50-50, A 50-200");
    EXPECT_EQ(spell({{0, 0, 100}, {1, 0, 10}}), "B 0-10, A 10-100");
    EXPECT_EQ(spell({{0, 5, 5}, {1, 5, 5}}), "A+B 5-5");
    EXPECT_EQ(spell({{0, 0, 100}, {1, 7, 110}, {2, 300, 305}}, {.min_line = 30}),
              "A+B 0-110, C 300-305");
}

/// Joins any two intervals that are near enough, until none are.
Record eras_of(Record eras, double gap) {
    for (std::size_t one = 0; one < eras.size(); ++one) {
        for (std::size_t other = 0; other < eras.size(); ++other) {
            const Treatment a = eras[one];
            const Treatment b = eras[other];
            if (one == other || a.code != b.code ||
                std::max(a.start, b.start) - std::min(a.end, b.end) > gap) {
                continue;
            }
            eras[one] = {a.code, std::min(a.start, b.start), std::max(a.end, b.end)};
            eras.erase(eras.begin() + other);
            return eras_of(eras, gap);
        }
    }
    return eras;
}

/// The definition, read literally for one day.
std::string regimen_on(double day, const Record& eras, double overlap) {
    const auto runs = [&](const Treatment& era) { return era.start <= day && day < era.end; };
    std::set<char> codes;
    for (const Treatment& era : eras) {
        const auto takes_over = [&](const Treatment& other) {
            const bool is_later =
                other.start > era.start || (other.start == era.start && other.end < era.end);
            return runs(other) && is_later && std::min(era.end, other.end) - other.start < overlap;
        };
        if (runs(era) && std::ranges::none_of(eras, takes_over)) codes.insert('A' + era.code);
    }
    return fmt::format("{}", fmt::join(codes, "+"));
}

TEST(Lines, MatchADayByDayReference) {
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        Random random(seed);
        const EraRules rules{1.0 * random.below(6), 1.0 * random.below(10)};
        std::vector<Record> records(30);
        for (Record& record : records) {
            for (std::size_t left = 1 + random.below(8); left > 0; --left) {
                const double start = random.below(30);
                record.push_back(
                    {static_cast<int>(random.below(4)), start, start + random.below(20)});
            }
        }
        const EventLog events = log_of(records);
        const Lines lines = find_lines(events, rules, 3);
        EXPECT_EQ(lines.of_event, find_lines(events, rules, 1).of_event);
        for (std::size_t patient = 0; patient < records.size(); ++patient) {
            std::vector<std::string> days(50);
            const auto [begin, end] = lines.log.record(patient);
            for (std::size_t line = begin; line < end; ++line) {
                for (int day = lines.log.times[line]; day < lines.log.ends[line]; ++day) {
                    days[day] += lines.regimens[lines.of_line[line]];
                }
            }
            const Record eras = eras_of(records[patient], rules.era_gap);
            for (int day = 0; day < std::ssize(days); ++day) {
                ASSERT_EQ(days[day], regimen_on(day, eras, rules.overlap))
                    << "seed " << seed << ", patient " << patient << ", day " << day;
            }
        }
    }
}

}  // namespace
}  // namespace pathsweep::cohort
