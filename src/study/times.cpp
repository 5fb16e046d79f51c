#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "pathsweep/core/episodes.hpp"
#include "pathsweep/core/parallel.hpp"
#include "study/parts.hpp"

namespace pathsweep::study {
namespace {

using statistics::Exit;
using statistics::Status;

/// `target` is 0 where there is none.
Spread spread_of(std::vector<double>& values, double target = 0) {
    Spread spread{.patients = values.size()};
    if (values.empty()) return spread;
    spread.low_quartile = statistics::quantile(values, 0.25);
    spread.median = statistics::quantile(values, 0.5);
    spread.high_quartile = statistics::quantile(values, 0.75);
    if (target > 0) {
        spread.within =
            1.0 * std::ranges::count_if(values, [&](double value) { return value <= target; }) /
            values.size();
    }
    return spread;
}

Spread spread_of(const std::vector<Exit>& exits, double target) {
    if (exits.empty()) return {};
    const auto curve = statistics::aalen_johansen(statistics::life_table(exits));
    Spread spread{
        exits.size(),
        static_cast<std::size_t>(std::ranges::count(exits, Status::censored, &Exit::status)),
        statistics::time_to_risk(curve, 0.25), statistics::time_to_risk(curve, 0.5),
        statistics::time_to_risk(curve, 0.75)};
    if (target > 0 && (target <= curve.back().time || curve.back().event_free == 0)) {
        spread.within = statistics::incidence_at(curve, target).risk;
    }
    return spread;
}

double target_of(const cohort::Cohort& cohort) {
    return cohort.questions.within * day_length(cohort.records.events.time_scale);
}

/// A patient's first stay in a stage.
struct Arrival {
    double time = 0;  ///< after time zero
    double length = 0;
    Index group = 0;
    bool is_censored = false;
};

/// A stay among visits lasts until the first visit without it.
double length_of(const Stay& stay, const EventLog& events, std::size_t record) {
    const double* last = events.times.data() + events.offsets[record + 1];
    const double* next = std::upper_bound(&events.times[events.offsets[record]], last, stay.end);
    return (next == last ? stay.end : *next) - stay.start;
}

}  // namespace

std::vector<std::vector<StageTimes>> time_stages(const cohort::Cohort& cohort,
                                                 const inference::Result& result,
                                                 const Findings& findings, int threads) {
    const EventLog& events = cohort.records.events;
    const cohort::People& people = cohort.people;
    if (events.time_scale == TimeScale::none) return {};
    const Tallies& reach = findings.routes.reach;
    std::vector<std::vector<Arrival>> arrivals(reach.items.size());
    for (std::size_t stage = 0; stage < arrivals.size(); ++stage) {
        arrivals[stage].reserve(reach.patients(stage));
    }
    std::vector<Index> last(arrivals.size(), kNone);
    for (Index patient = 0; patient < std::ssize(people.ids); ++patient) {
        const Index group = reach.groups > 1 ? findings.groups.of_patient[patient] : 0;
        for (auto record = people.records[patient]; record < people.records[patient + 1];
             ++record) {
            for (const Stay& stay : findings.stays.of(record)) {
                if (std::exchange(last[stay.stage], patient) == patient) continue;
                arrivals[stay.stage].push_back(
                    {stay.start - people.zeros[patient],
                     result.lines ? stay.end - stay.start : length_of(stay, events, record), group,
                     stay.is_censored});
            }
        }
    }
    std::vector<std::vector<StageTimes>> times(arrivals.size());
    parallel_for(arrivals.size(), threads, [&](std::size_t stage) {
        std::vector<double> delays;
        std::vector<Exit> lengths;
        for (Index group = 0; std::cmp_less(group, reach.groups); ++group) {
            delays.clear();
            lengths.clear();
            for (const Arrival& arrival : arrivals[stage]) {
                if (group != 0 && arrival.group != group) continue;
                delays.push_back(arrival.time);
                lengths.push_back(
                    {arrival.length, arrival.is_censored ? Status::censored : Status::outcome});
            }
            times[stage].push_back(
                {spread_of(delays, target_of(cohort)), spread_of(lengths, target_of(cohort))});
        }
    });
    return times;
}

std::vector<std::vector<WaitTimes>> time_waits(const cohort::Cohort& cohort, const Groups& groups) {
    std::vector<std::vector<WaitTimes>> all;
    for (const cohort::Waits& waits : cohort.people.waits) {
        std::vector<WaitTimes>& by_group = all.emplace_back(groups.sizes.size());
        std::vector<std::vector<double>> times(by_group.size());
        for (std::size_t patient = 0; patient < waits.times.size(); ++patient) {
            const double time = waits.times[patient];
            const auto add = [&](Index group) {
                ++by_group[group].with_first;
                if (std::isfinite(time)) times[group].push_back(time);
            };
            if (std::isnan(time)) continue;
            add(0);
            if (groups.of_patient[patient] > 0) add(groups.of_patient[patient]);
        }
        for (std::size_t group = 0; group < times.size(); ++group) {
            by_group[group].spread = spread_of(times[group], target_of(cohort));
        }
    }
    return all;
}

std::vector<CodeValues> describe_values(const EventLog& events, const Labels& stages) {
    using Key = std::pair<int, std::int32_t>;
    std::vector<CodeValues> described;
    if (events.numeric.empty()) return described;
    const std::vector<std::uint32_t> patients = patients_of_records(events);
    for (std::size_t variable = 0; variable < events.numeric.size(); ++variable) {
        const std::vector<float>& values = events.numeric[variable].values;
        std::map<Key, std::vector<double>> medians;
        std::vector<std::pair<Key, float>> own;
        for (std::size_t record = 0; record < patients.size(); ++record) {
            for (auto event = events.offsets[record]; event < events.offsets[record + 1]; ++event) {
                if (std::isnan(values[event])) continue;
                own.push_back({{stages[event], events.categorical[0].codes[event]}, values[event]});
            }
            if (record + 1 < patients.size() && patients[record + 1] == patients[record]) continue;
            std::ranges::sort(own);
            for (std::size_t first = 0, past = 0; first < own.size(); first = past) {
                while (past < own.size() && own[past].first == own[first].first) ++past;
                medians[own[first].first].push_back(std::midpoint<double>(
                    own[(first + past - 1) / 2].second, own[(first + past) / 2].second));
            }
            own.clear();
        }
        for (auto& [key, list] : medians) {
            described.push_back({key.first, key.second, variable, spread_of(list)});
        }
    }
    std::ranges::stable_sort(described, {}, &CodeValues::stage);
    return described;
}

}  // namespace pathsweep::study
