#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "pathsweep/core/episodes.hpp"
#include "publish/pathway_parts.hpp"

namespace pathsweep::publish {
namespace {

/// From the year by which enough records have begun, to the last that enough of them reach.
std::string years_of(const EventLog& events, const Rule& rule) {
    const std::vector<std::uint32_t> patients = patients_of_records(events);
    std::vector<double> firsts;
    std::vector<double> lasts(patients.back() + 1);
    for (std::size_t record = 0; record < patients.size(); ++record) {
        if (patients[record] == firsts.size())
            firsts.push_back(events.times[events.offsets[record]]);
        lasts[patients[record]] = events.times[events.offsets[record + 1] - 1];
    }
    const auto year = [&](std::vector<double>& times, auto order) {
        std::ranges::partial_sort(times, times.begin() + rule.min_cell, order);
        return times[rule.min_cell - 1];
    };
    // In a very small cohort the two can cross.
    const auto [first, last] =
        std::minmax({year(firsts, std::less()), year(lasts, std::greater())});
    const auto text = [&](double time) {
        const std::string date = records::format_time(time, events.time_scale);
        return date.substr(0, date.find('-', 1));
    };
    return fmt::format("{} to {}", text(first), text(last));
}

}  // namespace

std::vector<std::size_t> count_code_patients(const EventLog& events) {
    const CategoricalVariable& main = events.categorical.front();
    std::vector<PatientCounter> counters(main.vocabulary.size());
    const std::vector<std::uint32_t> patient_of = patients_of_records(events);
    for (std::size_t record = 0; record < patient_of.size(); ++record) {
        for (auto event = events.offsets[record]; event < events.offsets[record + 1]; ++event) {
            counters[main.codes[event]].add(patient_of[record]);
        }
    }
    std::vector<std::size_t> patients(counters.size());
    std::ranges::transform(counters, patients.begin(), &PatientCounter::count);
    return patients;
}

DataQuality show_quality(const records::Records& records,
                         const std::vector<std::size_t>& code_patients, const Rule& rule) {
    const records::Quality& exact = records.quality;
    DataQuality quality{.tied_events = rule.total(exact.tied),
                        .duplicates = rule.total(exact.duplicates),
                        .notes = exact.notes};
    for (const std::size_t patients : code_patients) quality.codes += rule.allows(patients) ? 1 : 0;
    if (records.events.time_scale == TimeScale::seconds)
        quality.years = years_of(records.events, rule);
    for (const auto& [variable, tally] : exact.missing) {
        quality.missing.push_back({variable, rule.total(tally)});
    }
    // Rows that name no patient could all be one patient's, and so are withheld.
    for (const auto& [reason, lines, patients, files] : exact.rejected) {
        quality.rejected.push_back({reason, rule.total({lines.size(), patients})});
    }
    return quality;
}

}  // namespace pathsweep::publish
