#pragma once

#include <map>
#include <string>

#include "pathsweep/report/report.hpp"
#include "report/automata/figures.hpp"

namespace pathsweep::report {

/// "automaton", "automaton-group-2": its figure's name among `figures`, and its files' stem.
[[nodiscard]] std::string figure_name(automata::PartKind kind, std::size_t number);

/// Why an automaton has no transitions, and what would give it some.
[[nodiscard]] std::string empty_note(const publish::AutomataSummary& summary);

[[nodiscard]] std::string automata_page(const publish::AutomataSummary& summary,
                                        const Provenance& provenance,
                                        const std::map<std::string, std::string>& figures);

[[nodiscard]] std::string patient_page(const std::string& id, const std::string& description,
                                       const PatientFigures& figures);

}  // namespace pathsweep::report
