#pragma once

#include <string>
#include <vector>

#include "pathsweep/automata/study.hpp"
#include "pathsweep/publish/publication.hpp"

/// What is shown of a cohort's automata.
namespace pathsweep::publish {

struct TypicalCode {
    automata::Feature feature;
    double share = 0;  ///< of the group's patients
    double overall_share = 0;
};

struct ShownAutomaton {
    automata::PartKind kind = automata::PartKind::all;
    std::size_t number = 0;
    std::string name;  ///< in the tables' column `group`
    std::size_t patients = 0;
    Count reaching;   ///< the patients who reach a target
    Count reordered;  ///< those drawn in another order than that of their times
    automata::Automaton automaton;

    // For each state.
    std::vector<Symbol> entered_by;  ///< if all ways in have one symbol; or kNone
    std::vector<bool> is_target;
    std::vector<double> ending_probabilities;
    std::vector<float> undrawn_shares;  ///< who go on unseen; 0 where rounding could explain it
    // For each transition.
    std::vector<double> probabilities;
    std::vector<Gap> median_gaps;

    double coverage = 0;
    double step_coverage = 0;
    std::size_t learned_states = 0;  ///< before pruning, of those that may be shown
    std::size_t learned_transitions = 0;
    std::vector<TypicalCode> typical;

    [[nodiscard]] bool is_empty() const { return automaton.transitions.empty(); }
};

struct AutomataSummary {
    Edition edition;
    automata::Options options;
    TimeScale time_scale = TimeScale::none;
    AttritionTable attrition;
    std::vector<std::string> notes;
    /// By symbol; empty for one that may not be shown. The name stands in for a title that may not.
    std::vector<std::string> names;
    std::vector<std::string> titles;
    std::vector<ShownAutomaton> parts;  ///< none for a small cohort
    int fewest_patients = 1;            ///< that a transition needs
    std::size_t groups = 0;
    std::vector<double> bic;  ///< at 1, 2, ... groups, where their number was chosen
};

}  // namespace pathsweep::publish
