#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "pathsweep/core/text.hpp"
#include "publish/pathway_parts.hpp"

namespace pathsweep::publish {
namespace {

constexpr std::size_t kMostSnapshots = 14;

struct Tick {
    double time = 0;
    std::string text;
};

std::vector<Tick> calendar_ticks() {
    struct Unit {
        std::string_view name;
        double seconds = 0;
        std::vector<std::size_t> counts;
    };
    const std::array<Unit, 7> units{{{"s", 1, {1, 10}},
                                     {"min", 60, {1, 5, 15, 30}},
                                     {"h", 3600, {1, 3, 6, 12}},
                                     {"day", kSecondsPerDay, {1, 2, 4}},
                                     {"week", 7 * kSecondsPerDay, {1, 2}},
                                     {"month", 365.25 / 12 * kSecondsPerDay, {1, 2, 3, 6}},
                                     {"year", 365.25 * kSecondsPerDay, {1, 2, 3, 5, 10, 20, 50}}}};
    std::vector<Tick> ticks;
    for (const Unit& unit : units) {
        for (const std::size_t count : unit.counts) {
            ticks.push_back({.time = count * unit.seconds,
                             .text = unit.seconds < kSecondsPerDay
                                         ? fmt::format("{} {}", count, unit.name)
                                         : counted(count, unit.name)});
        }
    }
    return ticks;
}

std::vector<Tick> number_ticks(bool whole) {
    std::vector<Tick> ticks;
    for (int power = whole ? 0 : -6; power <= 15; ++power) {
        for (const double step : {1, 2, 3, 5, 7}) {
            const double time = step * std::pow(10.0, power);
            ticks.push_back({.time = time, .text = fmt::format("{:g}", time)});
        }
    }
    return ticks;
}

double quantile(std::vector<double>& values, double share) {
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * (values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

/// Round times, from about the patients' second events until nearly all records have ended.
std::vector<Tick> choose_ticks(const EventLog& events) {
    std::vector<double> first_gaps;
    std::vector<double> lengths;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        const auto first = events.times.begin() + events.offsets[patient];
        const auto end = events.times.begin() + events.offsets[patient + 1];
        const auto second = std::upper_bound(first, end, *first);
        if (second == end) continue;
        first_gaps.push_back(*second - *first);
        lengths.push_back(end[-1] - *first);
    }
    std::vector<Tick> chosen{{.time = 0, .text = "start"}};
    if (lengths.empty()) return chosen;

    const double earliest = quantile(first_gaps, 0.25);
    const double latest = quantile(lengths, 0.95);
    std::vector<Tick> ticks = events.time_scale == TimeScale::seconds
                                  ? calendar_ticks()
                                  : number_ticks(events.time_scale == TimeScale::none);
    std::erase_if(ticks,
                  [&](const Tick& tick) { return tick.time < earliest || tick.time > latest; });
    const std::size_t kept = std::min(ticks.size(), kMostSnapshots);
    for (std::size_t index = 0; index < kept; ++index) {
        chosen.push_back(ticks[index * (ticks.size() - 1) / std::max<std::size_t>(kept - 1, 1)]);
    }
    return chosen;
}

}  // namespace

std::vector<Occupancy> follow_over_time(const EventLog& events, const Labels& labels,
                                        int stage_count) {
    const std::vector<Tick> ticks = choose_ticks(events);
    const std::vector<double> nobody(stage_count);
    std::vector<Occupancy> timeline;
    timeline.reserve(ticks.size());
    for (const Tick& tick : ticks) timeline.push_back({tick.text, nobody, nobody});
    const auto add = [](std::span<const graph::StageShare> stages, std::vector<double>& patients) {
        for (const auto& [stage, share] : stages) patients[stage] += share;
    };
    std::size_t next = 0;
    for_each_first_record(events, labels, [&](const graph::Moment& moment, double elapsed) {
        if (moment.previous.empty()) next = 0;
        for (; next < ticks.size() && ticks[next].time < elapsed; ++next) {
            add(moment.previous, timeline[next].going_on);
        }
        for (; moment.last && next < ticks.size(); ++next) {
            add(moment.stages,
                ticks[next].time == elapsed ? timeline[next].going_on : timeline[next].last_seen);
        }
    });
    return timeline;
}

std::vector<Snapshot> show_timeline(const std::vector<Occupancy>& moments, const Rule& rule) {
    const auto shown = [&](const std::vector<double>& exact) {
        std::vector<std::size_t> counts(exact.size());
        std::ranges::transform(exact, counts.begin(), [&](double count) {
            return rule.count(std::llround(count)).value_or(0);
        });
        return counts;
    };
    std::vector<Snapshot> timeline;
    for (const auto& [time, going_on, last_seen] : moments) {
        // Later times would tell how long a few patients' records are.
        if (!rule.allows(std::llround(std::reduce(going_on.begin(), going_on.end())))) break;
        timeline.push_back({time, shown(going_on), shown(last_seen)});
    }
    return timeline;
}

}  // namespace pathsweep::publish
