#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "cohort/marks.hpp"
#include "cohort/patient_table.hpp"
#include "cohort/people.hpp"
#include "pathsweep/core/parallel.hpp"

namespace pathsweep::cohort {
namespace {

/// What is left of the log. The reader allows no more rows than 32 bits can count.
struct Remainder {
    std::vector<std::uint32_t> events;
    std::vector<std::uint32_t> patients;  ///< of each record
    std::vector<std::size_t> offsets{0};
};

template <class Cell>
void gather(std::vector<Cell>& cells, const std::vector<std::uint32_t>& places) {
    if (cells.empty()) return;
    std::vector<Cell> kept;
    kept.reserve(places.size());
    for (const std::uint32_t place : places) kept.push_back(cells[place]);
    cells = std::move(kept);
}

/// A column at a time, so that the log is never in memory twice.
void cut(EventLog& events, Remainder left, int threads) {
    std::vector<std::function<void()>> jobs;
    const auto of = [&](const std::vector<std::uint32_t>& places, auto& cells) {
        jobs.emplace_back([&] { gather(cells, places); });
    };
    if (left.events.size() < events.event_count()) {
        of(left.events, events.times);
        of(left.events, events.ends);
        of(left.events, events.rows);
        for (CategoricalVariable& variable : events.categorical) of(left.events, variable.codes);
        for (NumericVariable& variable : events.numeric) of(left.events, variable.values);
    }
    of(left.patients, events.patient_ids);
    for (PatientColumn& column : events.patient_table) {
        of(left.patients, column.text.codes);
        of(left.patients, column.values);
    }
    parallel_for(jobs.size(), threads, [&](std::size_t job) { jobs[job](); });
    events.offsets = std::move(left.offsets);
}

/// The days after time zero beyond which nothing is known to a stage.
double horizon_of(const Design& design) {
    double days = design.rules.window.empty() ? std::numeric_limits<double>::infinity()
                                              : design.rules.window[1];
    const Questions& asked = design.questions;
    if (asked.by_path() && asked.landmark > 0) days = std::min(days, asked.landmark);
    return days;
}

/// Also gives the people their records, and ends events at the horizon.
Remainder find_remainder(const Design& design, const Alphabet& alphabet, const Members& members,
                         EventLog& events, People& people) {
    std::vector<std::string> endpoints = design.questions.outcome;
    endpoints.insert(endpoints.end(), design.questions.competing.begin(),
                     design.questions.competing.end());
    const Marks endpoint(events, alphabet, endpoints);
    const Marks index(events, alphabet, design.rules.index);
    const double horizon = horizon_of(design) * day_length(events.time_scale);
    const Symbol* symbols = alphabet.of_event.empty() ? nullptr : alphabet.of_event[0].data();
    Remainder left;
    left.events.reserve(members.attrition.steps.back().events);
    for (std::size_t at = 0; at < members.episodes.size(); ++at) {
        const auto& [patient, range] = members.episodes[at];
        const double zero = members.zeros[patient];
        const double last = zero + horizon;
        for (std::size_t event = range.begin; event < range.end; ++event) {
            if (events.times[event] > last) break;
            if (symbols != nullptr && symbols[event] == kNone) continue;
            // A readmission is an outcome, and the admission at time zero is not.
            if (endpoint.any() && endpoint.at(event) &&
                !(events.times[event] <= zero && index.at(event))) {
                continue;
            }
            if (!events.ends.empty() && events.ends[event] > last) events.ends[event] = last;
            left.events.push_back(event);
        }
        if (left.events.size() > left.offsets.back()) {
            left.offsets.push_back(left.events.size());
            left.patients.push_back(patient);
        }
        if (at + 1 == members.episodes.size() || members.episodes[at + 1].patient != patient) {
            double& until = people.followed_until[people.records.size() - 1];
            until = std::min(until, last);
            people.records.push_back(left.patients.size());
        }
    }
    return left;
}

/// Makes the symbols the main codes. Like any vocabulary, theirs is sorted.
void apply_symbols(Alphabet alphabet, records::Records& records) {
    std::vector<Symbol> order(alphabet.names.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](Symbol symbol) -> auto& { return alphabet.names[symbol]; });
    CategoricalVariable& main = records.events.categorical.front();
    main.vocabulary.clear();
    records.labels.clear();
    std::vector<std::int32_t> code_of(order.size());
    for (const Symbol symbol : order) {
        code_of[symbol] = main.vocabulary.size();
        main.vocabulary.push_back(alphabet.names[symbol]);
        records.labels.push_back({.title = alphabet.titles[symbol]});
    }
    main.codes = std::move(alphabet.of_event.front());
    for (std::int32_t& code : main.codes) code = code == kNone ? kMissingCode : code_of[code];
}

}  // namespace

Cohort select(records::Records records, const Design& design, int threads) {
    Cohort cohort{.records = std::move(records), .questions = design.questions};
    EventLog& events = cohort.records.events;
    const Questions& asked = design.questions;
    if (events.time_scale == TimeScale::none &&
        (asked.has_outcome() || asked.landmark > 0 || !asked.between.empty())) {
        throw InputError("", "outcomes, landmarks and times between codes need the events' times",
                         "name their column with --time");
    }
    Rules rules = design.rules;
    // To leave out whoever gets no treatment would be to select on what happens after time zero.
    rules.keep_idle = asked.has_outcome();
    if (!asked.outcome_time.empty()) {
        rules.known = {
            find_column(events.patient_table, asked.outcome_time, "--outcome-time").text.name,
            find_column(events.patient_table, asked.outcome_status, "--outcome-status").text.name};
    }
    const bool names_codes = rules.index.size() + rules.target.size() + rules.exclude.size() +
                                 asked.outcome.size() + asked.between.size() >
                             0;
    Alphabet alphabet;
    if (names_codes || !design.mapping.empty()) {
        alphabet = name_symbols(events, cohort.records.labels, {.mapping = design.mapping});
    }
    // Its patients are numbered as in the whole log, so it does not outlast this.
    const std::vector<Period> observation = std::exchange(cohort.records.observation, {});
    Members members = find_members(events, alphabet, rules, observation);
    cohort.notes = std::move(members.notes);
    describe_people(alphabet, rules, members, observation, cohort);

    Remainder left = find_remainder(design, alphabet, members, events, cohort.people);
    if (left.events.empty()) {
        throw InputError("", "no event is left to form a stage",
                         "widen the window, move the landmark, or keep more codes in the mapping");
    }
    const std::vector<std::size_t>& starts = cohort.people.records;
    const std::size_t idle =
        std::inner_product(starts.begin(), starts.end() - 1, starts.begin() + 1, std::size_t{0},
                           std::plus(), std::equal_to());
    if (idle > 0) {
        cohort.counted_notes.push_back(
            {"Patients with no event in any stage, who are not in the pathway but count in every "
             "share and risk",
             idle});
    }
    cohort.warning = alphabet.warning;
    if (alphabet.unmapped_codes > 0) {
        cohort.notes.emplace_back(
            "The mapping lacks some codes, and each of those stands for itself. A row for * gives "
            "them all one symbol, or with none leaves them out.");
    }
    cohort.attrition = std::move(members.attrition);
    if (AttritionStep last = cohort.attrition.steps.back(); left.events.size() < last.events) {
        last.kept = "with only the events that may form stages";
        last.events = left.events.size();
        cohort.attrition.steps.push_back(last);
    }
    if (!design.mapping.empty()) apply_symbols(std::move(alphabet), cohort.records);
    cut(events, std::move(left), threads);
    return cohort;
}

}  // namespace pathsweep::cohort
