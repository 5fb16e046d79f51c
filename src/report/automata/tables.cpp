#include "report/automata/tables.hpp"

#include <fmt/format.h>

#include <utility>

#include "pathsweep/core/csv_writer.hpp"
#include "report/output/cells.hpp"

namespace pathsweep::report {

using publish::AutomataSummary;
using publish::ShownAutomaton;

std::string states_csv(const AutomataSummary& summary) {
    CsvWriter csv;
    csv.row("group", "state", "initial", "final", "patients", "ending_patients",
            "ending_probability", "distinct_patients");
    for (const ShownAutomaton& part : summary.parts) {
        std::size_t number = 0;
        for (const automata::State& state : part.automaton.states) {
            csv.row(part.name, number, number == 0 ? 1 : 0, state.endings > 0 ? 1 : 0, state.visits,
                    state.endings, part.ending_probabilities[number], state.patients);
            ++number;
        }
    }
    return std::move(csv).text();
}

std::string transitions_csv(const AutomataSummary& summary) {
    CsvWriter csv;
    csv.row("group", "from", "to", "symbol", "patients", "probability",
            gap_column(summary.time_scale), "distinct_patients");
    for (const ShownAutomaton& part : summary.parts) {
        for (std::size_t at = 0; at < part.automaton.transitions.size(); ++at) {
            const automata::Transition& transition = part.automaton.transitions[at];
            csv.row(part.name, transition.from, transition.to, summary.names[transition.symbol],
                    transition.visits, part.probabilities[at],
                    gap_cell(part.median_gaps[at], summary.time_scale), transition.patients);
        }
    }
    return std::move(csv).text();
}

std::string automata_csv(const AutomataSummary& summary) {
    CsvWriter csv;
    csv.row("group", "patients", "states", "transitions", "coverage", "step_coverage",
            "learned_states", "learned_transitions", "target_patients", "reordered_patients");
    for (const ShownAutomaton& part : summary.parts) {
        csv.row(part.name, part.patients, part.automaton.states.size(),
                part.automaton.transitions.size(), fmt::format("{:.3f}", part.coverage),
                fmt::format("{:.3f}", part.step_coverage), part.learned_states,
                part.learned_transitions, cell(part.reaching), cell(part.reordered));
    }
    return csv.text();
}

std::string groups_csv(const AutomataSummary& summary) {
    const std::vector<double>& edges = summary.options.groups.windows;
    CsvWriter csv;
    csv.row("group", "patients", "symbol", "window_start", "window_end", "share", "overall_share");
    for (const ShownAutomaton& part : summary.parts) {
        for (const auto& [feature, own, overall] : part.typical) {
            csv.row(part.name, part.patients, summary.names[feature.symbol], edges[feature.window],
                    edges[feature.window + 1], fmt::format("{:.2f}", own),
                    fmt::format("{:.2f}", overall));
        }
    }
    return csv.text();
}

std::string bic_csv(const AutomataSummary& summary) {
    CsvWriter csv;
    csv.row("groups", "bic", "chosen");
    for (std::size_t count = 1; count <= summary.bic.size(); ++count) {
        csv.row(count, fmt::format("{:.0f}", summary.bic[count - 1]),
                count == summary.groups ? 1 : 0);
    }
    return csv.text();
}

}  // namespace pathsweep::report
