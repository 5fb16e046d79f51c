#include "cohort/people.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "cohort/marks.hpp"
#include "cohort/observation.hpp"
#include "cohort/patient_table.hpp"

namespace pathsweep::cohort {
namespace {

using statistics::Status;

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr std::size_t kMostGroups = 50;

template <class Cell>
std::vector<Cell> of_members(const std::vector<Cell>& cells, const std::vector<Episode>& members) {
    std::vector<Cell> kept;
    if (cells.empty()) return kept;
    kept.reserve(members.size());
    for (const Episode& member : members) kept.push_back(cells[member.patient]);
    return kept;
}

/// One kind of end to follow-up. A name is a code, or else a column of times in the patient table,
/// as OMOP's and MEDS's deaths are.
class Endpoint {
public:
    Endpoint(const EventLog& events, const Alphabet& alphabet,
             const std::vector<std::string>& names)
        : events_(events), marks(events, alphabet, take_columns(alphabet, names)) {}

    [[nodiscard]] bool has_columns() const { return !columns_.empty(); }

    [[nodiscard]] double first_after(std::size_t patient, double zero) const {
        const auto [begin, end] = events_.record(patient);
        const double* times = events_.times.data();
        const std::size_t event =
            marks.first_in(std::upper_bound(times + begin, times + end, zero) - times, end);
        double first = event < end ? times[event] : kNever;
        for (const PatientColumn* column : columns_) {
            if (column->values[patient] > zero) first = std::min(first, column->values[patient]);
        }
        return first;
    }

    /// Whether it is an event at that very time, or a column's time that is no later.
    [[nodiscard]] bool is_too_early(std::size_t patient, double zero) const {
        return first_after(patient, std::nextafter(zero, -kNever)) == zero ||
               std::ranges::any_of(columns_, [&](const PatientColumn* column) {
                   return column->values[patient] <= zero;
               });
    }

private:
    /// Gives the names that are left.
    std::vector<std::string> take_columns(const Alphabet& alphabet,
                                          std::vector<std::string> names) {
        std::erase_if(names, [&](const std::string& name) {
            const PatientColumn* column = column_named(events_.patient_table, name);
            if (column == nullptr || !is_on_clock(*column, events_.time_scale) ||
                Marks(events_, alphabet, {name}).any()) {
                return false;
            }
            columns_.push_back(column);
            return true;
        });
        return names;
    }

    const EventLog& events_;
    std::vector<const PatientColumn*> columns_;

public:
    const Marks marks;
};

class Describer {
public:
    Describer(const Alphabet& alphabet, const Rules& rules, const Members& members,
              std::span<const Period> observation, Cohort& cohort)
        : events_(cohort.records.events),
          alphabet_(alphabet),
          rules_(rules),
          asked_(cohort.questions),
          observation_(events_, observation),
          day_(day_length(events_.time_scale)),
          cohort_(cohort),
          people_(cohort.people) {
        for (const Episode& episode : members.episodes) {
            if (members_.empty() || members_.back().patient != episode.patient) {
                members_.push_back(episode);
            }
            members_.back().events.end = episode.events.end;
        }
        people_.zeros = of_members(members.zeros, members_);
    }

    void run() {
        people_.ids = of_members(events_.patient_ids, members_);
        for (const auto& [text, values, holds_dates] : events_.patient_table) {
            people_.table.push_back({{text.name, text.vocabulary, of_members(text.codes, members_)},
                                     of_members(values, members_),
                                     holds_dates});
        }
        for (std::string& name : cohort_.questions.baseline) {
            name = find_column(people_.table, name, "--baseline").text.name;
        }
        for (std::size_t member = 0; member < members_.size(); ++member) {
            people_.followed_until.push_back(
                observation_.around(members_[member].patient, people_.zeros[member]).end);
        }
        if (!asked_.outcome.empty()) find_outcomes();
        if (!asked_.outcome_time.empty()) read_outcomes();
        note("Patients whose follow-up ends before time zero, who count in no risk",
             std::ranges::count_if(people_.exits, [](const auto& exit) { return exit.time < 0; }));
        for (std::size_t member = 0; member < members_.size() && !rules_.window.empty(); ++member) {
            people_.followed_until[member] = std::min(
                people_.followed_until[member], people_.zeros[member] + rules_.window[1] * day_);
        }
        if (!asked_.by.empty() && !asked_.by_path()) find_groups();
        for (const std::string& pair : asked_.between) people_.waits.push_back(find_waits(pair));
    }

private:
    void note(std::string text, std::size_t patients) {
        if (patients > 0) cohort_.counted_notes.push_back({std::move(text), patients});
    }

    void find_outcomes() {
        const Endpoint outcome(events_, alphabet_, asked_.outcome);
        const Endpoint competing(events_, alphabet_, asked_.competing);
        if (!outcome.has_columns()) outcome.marks.require_some("outcome");
        outcome.marks.note_absent("outcome", cohort_.notes);
        competing.marks.note_absent("competing", cohort_.notes);
        const bool index_is_outcome =
            std::ranges::find_first_of(rules_.index, asked_.outcome) != rules_.index.end();
        std::size_t at_zero = 0;
        std::size_t unobserved = 0;
        std::size_t without_end = 0;
        for (std::size_t member = 0; member < members_.size(); ++member) {
            const std::size_t patient = members_[member].patient;
            const double zero = people_.zeros[member];
            const double own = outcome.first_after(patient, zero);
            const double first = std::min(own, competing.first_after(patient, zero));
            const double last = people_.followed_until[member];
            const bool has_end = observation_.knows_end(patient);
            const bool is_seen =
                first < kNever && (!has_end || first <= reaching(last, first, events_.time_scale));
            without_end += has_end ? 0 : 1;
            people_.exits.push_back(
                is_seen ? statistics::Exit{(first - zero) / day_,
                                           own == first ? Status::outcome : Status::competing}
                        : statistics::Exit{(last - zero) / day_});
            unobserved += !is_seen && first < kNever ? 1 : 0;
            at_zero += !index_is_outcome && outcome.is_too_early(patient, zero) ? 1 : 0;
        }
        if (without_end == members_.size()) {
            cohort_.notes.emplace_back(
                "Patients without an outcome are censored at their last event. If records end when "
                "care does, and patients were observed for longer, the risks are too high: give "
                "the patient table a column observation_end.");
        } else {
            note("Patients without an end of observation, who are followed to their last event",
                 without_end);
        }
        note(
            outcome.has_columns()
                ? "Patients whose outcome is dated no later than time zero, where it does not count"
                : "Patients with the outcome at time zero itself, where it does not count",
            at_zero);
        note(
            "Patients whose outcome or competing event came after observation ended, and who are "
            "censored at that end",
            unobserved);
    }

    void read_outcomes() {
        const PatientColumn& times = find_column(people_.table, asked_.outcome_time, "");
        const PatientColumn& statuses = find_column(people_.table, asked_.outcome_status, "");
        if (!is_on_clock(times, events_.time_scale)) {
            const char* kind = events_.time_scale == TimeScale::seconds ? "dates" : "numbers";
            throw InputError(
                "--outcome-time",
                fmt::format("the events' times are {0}, and the cells of {1:?} are not all {0}",
                            kind, times.text.name),
                "give the time at which follow-up ends on the events' own clock");
        }
        const auto is_status = [](double value) {
            return value >= 0 && value == std::floor(value);
        };
        if (statuses.values.empty() || statuses.holds_dates ||
            !std::ranges::all_of(statuses.values, is_status)) {
            throw InputError(
                "--outcome-status",
                fmt::format("the cells of {:?} are not all whole numbers from 0",
                            statuses.text.name),
                "write 0 for censored, 1 for the outcome, and 2 or more for a competing event");
        }
        for (std::size_t member = 0; member < members_.size(); ++member) {
            const double zero = people_.zeros[member];
            const double exit = reaching(times.values[member], zero, events_.time_scale);
            people_.exits.push_back({(exit - zero) / day_,
                                     static_cast<Status>(std::min(statuses.values[member], 2.0))});
            people_.followed_until[member] = std::max(people_.followed_until[member], exit);
        }
    }

    void find_groups() {
        CategoricalVariable& groups = people_.groups;
        if (column_in(asked_.by) == asked_.by ||
            column_named(people_.table, asked_.by) != nullptr) {
            groups = find_column(people_.table, asked_.by, "--by").text;
        } else {
            const Condition condition(people_.table, asked_.by, "--by", cohort_.notes);
            groups = {asked_.by, {condition.describe(false), condition.describe(true)}};
            for (std::size_t member = 0; member < members_.size(); ++member) {
                const std::optional<bool> holds = condition.holds(member);
                groups.codes.push_back(holds ? static_cast<std::int32_t>(*holds) : kMissingCode);
            }
        }
        keep_used_words(groups);
        if (groups.vocabulary.size() > kMostGroups) {
            throw InputError("--by",
                             fmt::format("{:?} has more than {} values", asked_.by, kMostGroups),
                             fmt::format("split it by a condition, as in --by '{}>70'", asked_.by));
        }
        if (groups.vocabulary.size() < 2) {
            cohort_.notes.push_back(fmt::format(
                "There are no groups to compare: the cohort does not differ in {:?}.", asked_.by));
        }
        note(fmt::format("Patients without a value of {:?}, who are in no group",
                         column_in(asked_.by)),
             std::ranges::count(groups.codes, kMissingCode));
    }

    /// Also sorts them.
    static void keep_used_words(CategoricalVariable& variable) {
        std::vector<std::int32_t> numbers(variable.vocabulary.size(), kMissingCode);
        std::map<std::string, std::int32_t> used;
        for (const std::int32_t code : variable.codes) {
            if (code != kMissingCode && std::exchange(numbers[code], 0) == kMissingCode) {
                used[variable.vocabulary[code]] = code;
            }
        }
        variable.vocabulary.clear();
        for (const auto& [word, code] : used) {
            numbers[code] = variable.vocabulary.size();
            variable.vocabulary.push_back(word);
        }
        for (std::int32_t& code : variable.codes)
            code = code == kMissingCode ? code : numbers[code];
    }

    /// A code may hold commas itself, so the pair is split where that gives the most known codes.
    [[nodiscard]] Waits split(const std::string& pair) const {
        Waits best;
        int most = -1;
        for (std::size_t comma = pair.find(','); comma != std::string::npos;
             comma = pair.find(',', comma + 1)) {
            const Waits waits{
                pair.substr(0, comma),
                pair.substr(std::min(pair.find_first_not_of(' ', comma + 1), pair.size()))};
            const int known = static_cast<int>(Marks(events_, alphabet_, {waits.from}).any()) +
                              static_cast<int>(Marks(events_, alphabet_, {waits.to}).any());
            if (known > most) best = waits;
            most = std::max(most, known);
        }
        return best;
    }

    [[nodiscard]] Waits find_waits(const std::string& pair) const {
        Waits waits = split(pair);
        const Marks from(events_, alphabet_, {waits.from});
        const Marks to(events_, alphabet_, {waits.to});
        from.require_some("between");
        to.require_some("between");
        const double* times = events_.times.data();
        for (const auto& [patient, range] : members_) {
            const std::size_t first = from.first_in(range.begin, range.end);
            if (first == range.end) {
                waits.times.push_back(std::numeric_limits<double>::quiet_NaN());
                continue;
            }
            const std::size_t second = to.first_in(
                std::lower_bound(times + range.begin, times + first, times[first]) - times,
                range.end);
            waits.times.push_back(second == range.end ? kNever : times[second] - times[first]);
        }
        return waits;
    }

    const EventLog& events_;
    const Alphabet& alphabet_;
    const Rules& rules_;
    const Questions& asked_;
    const Observation observation_;
    double day_;
    Cohort& cohort_;
    People& people_;
    std::vector<Episode> members_;  ///< each with all of their episodes' events
};

}  // namespace

void describe_people(const Alphabet& alphabet, const Rules& rules, const Members& members,
                     std::span<const Period> observation, Cohort& cohort) {
    Describer(alphabet, rules, members, observation, cohort).run();
}

}  // namespace pathsweep::cohort
