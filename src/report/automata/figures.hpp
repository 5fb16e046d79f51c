#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pathsweep/publish/automata.hpp"

namespace pathsweep::report {

inline constexpr std::string_view kTargetFill = "#882255";
/// A transition is drawn dark from this share of the patients.
inline constexpr double kBusyShare = 0.1;

/// Graphviz takes seconds, and then minutes, over an automaton that nobody could read.
[[nodiscard]] bool can_be_drawn(const automata::Automaton& automaton);

[[nodiscard]] std::string automaton_dot(const publish::ShownAutomaton& part,
                                        const publish::AutomataSummary& summary);

[[nodiscard]] std::string bic_svg(const publish::AutomataSummary& summary);

/// One patient, with a column for each encounter.
struct PatientFigures {
    std::string nfa;
    std::string dfa;
    bool is_cut = false;  ///< some encounters, or some of their symbols, did not fit
};

[[nodiscard]] PatientFigures patient_figures(const std::vector<automata::Encounter>& encounters,
                                             const publish::AutomataSummary& summary);

}  // namespace pathsweep::report
