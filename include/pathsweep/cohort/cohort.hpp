#pragma once

#include <string>
#include <vector>

#include "pathsweep/cohort/selection.hpp"
#include "pathsweep/cohort/symbols.hpp"
#include "pathsweep/core/error.hpp"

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
};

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
                                   const Rules& rules);

struct Cohort {
    records::Records records;  ///< with the members' episodes as its events
    Attrition attrition;
    std::vector<std::string> notes;
};

/// Cuts the records down to the cohort. The rules' names are main codes.
[[nodiscard]] Cohort select(records::Records records, const Rules& rules = {});

}  // namespace pathsweep::cohort
