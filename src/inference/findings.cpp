#include "inference/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>

namespace pathsweep::inference {
namespace {

/// A few patients seem to move only because a visit of theirs is mislabelled.
constexpr double kNearlyAll = 0.9;

bool has_one_visit(const EventLog& events, std::size_t patient) {
    const auto [first, end] = events.record(patient);
    return events.times[first] == events.times[end - 1];
}

/// The numbers, from 1, of the stages whose patients are nearly all in no other stage, and which
/// no edge touches. A record of one visit had no chance to move, and does not count.
std::vector<int> kinds_of_patient(const EventLog& events, const Result& result) {
    const int count = result.pathway.stage_count;
    std::vector<double> reaching(count);
    std::vector<double> throughout(count);
    std::vector<std::size_t> last_patient(count, events.patient_count());
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        if (has_one_visit(events, patient)) continue;
        const auto [first, end] = events.record(patient);
        int reached = 0;
        for (std::size_t event = first; event < end; ++event) {
            const int stage = result.stages[event];
            if (std::exchange(last_patient[stage], patient) == patient) continue;
            ++reaching[stage];
            ++reached;
        }
        throughout[result.stages[first]] += reached == 1 ? 1 : 0;
    }
    for (const Edge& edge : result.pathway.edges) throughout[edge.from] = throughout[edge.to] = 0;
    std::vector<int> kinds;
    for (int stage = 0; count > 1 && stage < count; ++stage) {
        if (throughout[stage] > kNearlyAll * reaching[stage]) kinds.push_back(stage + 1);
    }
    return kinds;
}

std::string to_date(double seconds) {
    const std::chrono::year_month_day date{
        std::chrono::sys_days(std::chrono::days(static_cast<int>(seconds / kSecondsPerDay)))};
    return fmt::format("{:04}-{:02}-{:02}", int(date.year()), unsigned(date.month()),
                       unsigned(date.day()));
}

}  // namespace

void add_findings(const EventLog& events, Result& result) {
    std::size_t single = 0;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient)
        single += has_one_visit(events, patient) ? 1 : 0;
    if (single > kNearlyAll * events.patient_count()) {
        result.notes.emplace_back(
            "All or nearly all records have only one visit, so they cannot show a pathway. The "
            "stages are kinds of visit.");
    }
    if (const std::vector<int> kinds = kinds_of_patient(events, result); !kinds.empty()) {
        result.notes.push_back(
            kinds.size() == 1
                ? fmt::format(
                      "Stage {} is a kind of patient, not a step of a pathway: its patients "
                      "hardly ever change stage.",
                      kinds[0])
                : fmt::format("Stages {} are kinds of patient, not steps of a pathway: their "
                              "patients hardly ever change stage.",
                              fmt::join(kinds, ", ")));
    }
    if (const std::optional<double> day = graph::find_change_of_codes(events)) {
        result.notes.push_back(fmt::format(
            "The coding system seems to change on {}: most codes are used only before that date, "
            "or only from it on. {}Map the old codes to the new ones with --mapping.",
            to_date(*day),
            result.edge_rule.rule == graph::Rule::evidence ? "Moves across it make no edge. "
                                                           : ""));
    }
}

}  // namespace pathsweep::inference
