#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "pathsweep/cohort/selection.hpp"
#include "pathsweep/cohort/symbols.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/statistics/survival.hpp"

/// Who is studied, and which part of each record.
namespace pathsweep::cohort {

/// Each name is a symbol or else a raw code. Spans are in days, or in the unit of plain times.
/// The defaults keep every event.
struct Rules {
    std::vector<std::string> index;    ///< an episode starts at the first event with one
    std::vector<std::string> target;   ///< it ends at the first later event with one
    std::vector<std::string> exclude;  ///< whoever has one, at any time, is left out
    double min_gap = 0;                ///< from the index to a target
    bool exclude_early = false;   ///< a target inside the gap excludes, rather than be passed by
    double history = 0;           ///< of record before the index
    double follow_up = 0;         ///< of record after it
    bool require_target = false;  ///< otherwise an episode without a target runs to its end
    bool whole_visits = true;     ///< otherwise an episode is cut within a visit, in file order
    std::vector<std::string> exclude_before;  ///< whoever has one before time zero is left out
    std::vector<std::string> where;  ///< conditions on the patient table, such as "age>=18"
    std::vector<double> window;      ///< empty, or the first and last day after time zero
    double episode_gap = 0;          ///< a longer silence starts a new episode; 0 for never
    // These two follow from an outcome, and have no keys.
    std::vector<std::string> known;  ///< columns of the patient table that must have a value
    bool keep_idle = false;          ///< whoever has no event left stays, with an empty episode
};

/// Declares exclude_before, where, window and episode_gap, which every command with a cohort has.
void declare_common(options::Binder& section, Rules& rules);

/// The columns of the patient table that the rules name.
[[nodiscard]] std::vector<std::string> columns_of(const Rules& rules);

using Period = records::ObservationPeriod;

/// The event at which an episode starts or ends.
struct Anchor {
    Index name = kNone;  ///< among the rules' index codes or targets
    Symbol symbol = kNone;

    explicit operator bool() const { return name != kNone; }
};

struct Members {
    std::vector<Episode> episodes;
    /// One for each episode. Of several in one visit it is the one that the rules name first.
    /// An episode that reaches no target has an empty end.
    std::vector<Anchor> starts;
    std::vector<Anchor> ends;
    std::vector<double> zeros;  ///< for each patient of the log who is a member: time zero
    Attrition attrition;
    std::vector<std::string> notes;
};

/// The rules name an index code or a target that nobody has. Its message quotes no code of the
/// data, as any may be one patient's; publish::with_hint() can.
class UnknownCode : public InputError {
public:
    UnknownCode(const Problem& problem, std::string wanted, std::vector<records::Text> known)
        : InputError({problem}), name(std::move(wanted)), symbols(std::move(known)) {}

    std::string name;
    std::vector<records::Text> symbols;  ///< the commonest first
};

/// Applies the rules and leaves the log as it is, for a caller who also needs the events outside
/// the episodes. Throws an UnknownCode, or an InputError if nobody is left.
[[nodiscard]] Members find_members(const EventLog& events, const Alphabet& alphabet,
                                   const Rules& rules, std::span<const Period> observation = {});

/// What a study asks of its cohort. Codes are named as in Rules, and times are after time zero.
struct Questions {
    std::string by;  ///< a column of the patient table, a condition on one, or "path"
    std::vector<std::string> baseline;  ///< columns to describe; by default all that suit
    std::vector<std::string> outcome;   ///< codes, or columns of dates in the patient table
    std::vector<std::string> competing;
    std::string outcome_time;  ///< in place of those, two columns of the patient table
    std::string outcome_status;
    double landmark = 0;  ///< 0 for none
    std::vector<double> at;
    std::vector<std::string> between;  ///< each is "CODE,CODE"
    double within = 0;                 ///< the target time; 0 for none

    [[nodiscard]] bool by_path() const { return by == "path"; }
    [[nodiscard]] bool has_outcome() const { return !outcome.empty() || !outcome_time.empty(); }
};

struct Design {
    Rules rules;
    std::filesystem::path mapping;
    Questions questions;
};

/// Declares the sections "cohort" and "study".
void declare(options::Binder& root, Design& design);
/// The first of those alone.
void declare_cohort(options::Binder& root, Design& design);

[[nodiscard]] std::vector<std::string> columns_of(const Design& design);

/// For each member, the time from one code to another, on the log's clock.
struct Waits {
    std::string from;
    std::string to;
    std::vector<double> times;  ///< NaN without `from`, and infinite where no `to` follows
};

/// What the whole records say of the members, taken before those were cut. Each list that is not
/// empty has an entry for each member.
struct People {
    std::vector<std::string> ids;
    /// Member m has the records [records[m], records[m + 1]) of the log: one an episode.
    std::vector<std::size_t> records{0};
    std::vector<double> zeros;
    std::vector<double> followed_until;   ///< the end of observation, or of the window if sooner
    std::vector<statistics::Exit> exits;  ///< in days after time zero
    std::vector<PatientColumn> table;
    CategoricalVariable groups;  ///< by a column; its vocabulary is sorted
    std::vector<Waits> waits;
};

/// A note that needs a count of patients, which is exact and so not fit to share.
struct CountedNote {
    std::string text;  ///< "Patients without ..., who are in no group"
    std::size_t patients = 0;
};

struct Cohort {
    records::Records records;  ///< with a record for each episode; see core/episodes.hpp
    Attrition attrition;
    std::vector<std::string> notes;
    std::vector<CountedNote> counted_notes;
    std::string warning;  ///< about the mapping, for the terminal alone
    Questions questions;
    People people;
};

/// Cuts the records down to the cohort, and gives the main codes their symbols. Outcomes are taken
/// out of the log, as is all after the landmark where groups are by path, so that no stage can
/// depend on them.
[[nodiscard]] Cohort select(records::Records records, const Design& design = {}, int threads = 1);

}  // namespace pathsweep::cohort
