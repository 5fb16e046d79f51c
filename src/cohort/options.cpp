#include <fmt/format.h>

#include <algorithm>

#include "cohort/patient_table.hpp"
#include "pathsweep/cohort/cohort.hpp"

namespace pathsweep::cohort {
namespace {

using options::Binder;
using options::Value;

// Each key's default does nothing, so tasks that do not use it keep the ids that they had.
template <class Item>
void add(Binder& section, const char* key, std::vector<Item>& field, const char* help) {
    section.add(key, field, help).neutral_at({Value::List()});
}

void add(Binder& section, const char* key, std::string& field, const char* help) {
    section.add(key, field, help).neutral_at({std::string()});
}

void add(Binder& section, const char* key, double& days, const char* help) {
    section.add(key, days, help).at_least(0).neutral_at({0.0});
}

void declare_outcomes(Binder& study, Questions& asked) {
    add(study, "outcome", asked.outcome,
        "A code whose first event after time zero is the outcome, or a column of dates");
    add(study, "competing", asked.competing, "The same for an event that precludes the outcome");
    add(study, "outcome_time", asked.outcome_time,
        "The patient table's column of when follow-up ends, on the events' clock");
    add(study, "outcome_status", asked.outcome_status,
        "Its column of how: 0 censored, 1 the outcome, higher a competing event");
    add(study, "landmark", asked.landmark, "Risks are of patients still at risk after this day");
    add(study, "at", asked.at, "The days after time zero at which risks are listed");

    if (asked.outcome_time.empty() != asked.outcome_status.empty()) {
        study.reject(asked.outcome_time.empty() ? "outcome_status" : "outcome_time",
                     "an outcome in the patient table needs both a time and a status",
                     "give --outcome-time and --outcome-status");
    }
    if (!asked.outcome_time.empty() && asked.outcome.size() + asked.competing.size() > 0) {
        study.reject("outcome_time", "the outcome cannot come both from codes and from a table",
                     "leave out --outcome and --competing, or else the two columns");
    }
    for (const std::string& code : asked.competing) {
        if (std::ranges::count(asked.outcome, code) == 0) continue;
        study.reject("competing", fmt::format("{:?} is also the outcome", code), "name it once");
    }
    for (const auto& [key, is_idle] : {std::pair{"competing", !asked.competing.empty()},
                                       {"at", !asked.at.empty()},
                                       {"landmark", asked.landmark > 0 && !asked.by_path()}}) {
        if (!is_idle || asked.has_outcome()) continue;
        study.reject(key, "there is no outcome",
                     "give --outcome, or --outcome-time and --outcome-status");
    }
    if (asked.by_path() && asked.has_outcome() && asked.landmark == 0) {
        study.reject("by",
                     "risks by path need a landmark: a whole path is known only of those who "
                     "lived to follow it",
                     "give --landmark DAYS, to group patients by their path up to then");
    }
    std::ranges::sort(asked.at);
    asked.at.erase(std::ranges::unique(asked.at).begin(), asked.at.end());
    if (!asked.at.empty() && asked.at.front() < asked.landmark) {
        study.reject("at",
                     fmt::format("{} is before {}", asked.at.front(),
                                 asked.landmark > 0 ? "the landmark" : "time zero"),
                     "count these times from time zero");
    }
}

}  // namespace

void declare_common(Binder& section, Rules& rules) {
    add(section, "exclude_before", rules.exclude_before,
        "A code that leaves out whoever has it before time zero");
    add(section, "where", rules.where,
        "A condition on the patient table, such as age>=18 or stage=I|II");
    add(section, "window", rules.window, "The first and last day after time zero that are kept");
    add(section, "episode_gap", rules.episode_gap,
        "A longer silence, in days, starts a new episode; 0 for never");
    if (!rules.window.empty() && (rules.window.size() != 2 || rules.window[0] > rules.window[1])) {
        section.reject("window", "this is not a first and a last day",
                       "give two, as in --window=-30,365 or window = [-30, 365]");
    }
    if (!rules.exclude_before.empty() && rules.index.empty()) {
        section.reject("exclude_before", "without an index code nothing comes before time zero",
                       "name one with --index");
    }
}

void declare_cohort(Binder& root, Design& design) {
    Binder cohort = root.section("cohort");
    cohort.add("mapping", design.mapping, "A table of code,symbol that groups the main codes")
        .neutral_at({std::string()});
    add(cohort, "index", design.rules.index, "A code or symbol whose first event is time zero");
    add(cohort, "history", design.rules.history, "Days of observation required before time zero");
    declare_common(cohort, design.rules);
}

void declare(Binder& root, Design& design) {
    declare_cohort(root, design);
    Binder study = root.section("study");
    Questions& asked = design.questions;
    add(study, "by", asked.by,
        "Compare groups: a column of the patient table, a condition such as age>70, or path");
    add(study, "baseline", asked.baseline,
        "A column for the baseline table; by default all of the patient table that suit");
    add(study, "between", asked.between, "Two codes, as CODE,CODE, whose time apart is wanted");
    add(study, "within", asked.within, "A target in days: times come with the share that meets it");
    declare_outcomes(study, asked);
    for (const std::string& pair : asked.between) {
        if (pair.find(',') != std::string::npos) continue;
        study.reject("between", fmt::format("{:?} is not two codes", pair), "write CODE,CODE");
    }
}

std::vector<std::string> columns_of(const Rules& rules) {
    std::vector<std::string> columns;
    columns.reserve(rules.where.size());
    for (const std::string& condition : rules.where) columns.push_back(column_in(condition));
    return columns;
}

std::vector<std::string> columns_of(const Design& design) {
    const Questions& asked = design.questions;
    std::vector<std::string> columns = columns_of(design.rules);
    columns.insert(columns.end(), asked.baseline.begin(), asked.baseline.end());
    columns.insert(columns.end(), {asked.by_path() ? "" : column_in(asked.by), asked.outcome_time,
                                   asked.outcome_status});
    std::erase(columns, "");
    std::ranges::sort(columns);
    columns.erase(std::ranges::unique(columns).begin(), columns.end());
    return columns;
}

}  // namespace pathsweep::cohort
