#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "pathsweep/automata/words.hpp"
#include "pathsweep/cohort/cohort.hpp"

/// A cohort's episodes as words.
namespace pathsweep::automata {

using cohort::Alphabet;

/// With `whole_visits`, a visit's symbols are put in one fixed order.
struct CohortOptions : cohort::Rules {
    bool collapse = true;
};

struct Trajectory {
    std::size_t patient = 0;
    EventRange events;
    Index target = kNone;  ///< among the options' targets; kNone if it reaches none
};

struct Cohort {
    std::vector<Trajectory> trajectories;
    Words words;                      ///< one for each trajectory
    std::set<Symbol> target_symbols;  ///< with which some trajectory reaches a target
    cohort::Attrition attrition;
    std::vector<std::string> notes;
};

/// Finds the members as cohort::find_members does, and spells each one's word.
[[nodiscard]] Cohort spell_cohort(const EventLog& events, const Alphabet& alphabet,
                                  const CohortOptions& options,
                                  std::span<const cohort::Period> observation = {});

/// A patient's symbols at one time, or at several times in a row that have the same ones.
struct Encounter {
    std::vector<Symbol> symbols;
    double first_time = 0;
    double last_time = 0;
    int repeats = 1;
};

[[nodiscard]] std::vector<Encounter> encounters_of(const EventLog& events, const Alphabet& alphabet,
                                                   const Trajectory& trajectory, bool collapse);

}  // namespace pathsweep::automata
