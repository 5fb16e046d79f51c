#include "report/automata/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "report/output/graphviz.hpp"
#include "report/output/palette.hpp"
#include "report/output/text.hpp"

namespace pathsweep::report {
namespace {

constexpr std::size_t kMostDrawnStates = 80;
constexpr std::size_t kMostDrawnTransitions = 150;
constexpr std::size_t kLettersAcross = 26;
constexpr std::size_t kLettersOfSymbol = 58;
/// A state says how many patients leave it unseen, from this share of them.
constexpr double kNotableRest = 0.2;
/// From this length, a chain of states within one encounter is drawn as one box with a list.
constexpr std::size_t kLeastListed = 3;
constexpr std::size_t kLettersInList = 44;

std::string symbol_label(const std::string& title) {
    std::string label;
    for (const std::string& line : wrap(shorten(title, kLettersOfSymbol), kLettersAcross)) {
        label += (label.empty() ? "" : "<br/>") + escape_label(line);
    }
    // Graphviz refuses an element without content.
    return label.empty() ? " " : label;
}

std::string small_print(const std::string& text, std::string_view ink) {
    return fmt::format(R"(<font point-size="9" color="{}">{}</font>)", ink, escape_label(text));
}

class AutomatonFigure {
public:
    AutomatonFigure(const publish::ShownAutomaton& part, const publish::AutomataSummary& summary)
        : part_(part),
          automaton_(part.automaton),
          summary_(summary),
          scale_(summary.time_scale),
          ways_in_(automaton_.states.size()),
          box_of_(automaton_.states.size(), kNone) {
        for (const automata::Transition& transition : automaton_.transitions) {
            ways_in_[transition.to].push_back(&transition);
        }
    }

    [[nodiscard]] std::string statements() {
        std::string dot;
        for (Index state = 0; state < std::ssize(box_of_); ++state) {
            if (box_of_[state] != kNone) continue;
            std::vector<Index> chain{state};
            while (leads_on_at_once(chain.back())) chain.push_back(way_out(chain.back()).to);
            if (chain.size() < kLeastListed) chain.resize(1);
            for (const Index member : chain) box_of_[member] = state;
            dot += node(chain);
        }
        // Many symbols between two states, as at k = 0, share one arrow.
        std::map<std::array<Index, 3>, std::vector<Index>> arrows;
        for (Index at = 0; at < std::ssize(automaton_.transitions); ++at) {
            const automata::Transition& way = automaton_.transitions[at];
            if (box_of_[way.to] != way.to) continue;
            arrows[{way.from, way.to, is_named(way.to) ? at : 0}].push_back(at);
        }
        for (const auto& [ends, transitions] : arrows) dot += arrow(transitions);
        return dot;
    }

private:
    /// Above k = 0 every way into a state has one symbol, which is then written once.
    [[nodiscard]] bool is_named(Index state) const {
        const auto& ways = ways_in_[state];
        return state != 0 && !ways.empty() && std::ranges::all_of(ways, [&](const auto* way) {
                   return way->symbol == ways.front()->symbol;
               });
    }

    [[nodiscard]] const std::string& title_of(Index state) const {
        return summary_.titles[ways_in_[state].front()->symbol];
    }

    [[nodiscard]] Index ways_out(Index state) const {
        return automaton_.first_out[state + 1] - automaton_.first_out[state];
    }

    [[nodiscard]] const automata::Transition& way_out(Index state) const {
        return automaton_.transitions[automaton_.first_out[state]];
    }

    [[nodiscard]] bool leads_on_at_once(Index state) const {
        if (!is_named(state) || ways_out(state) != 1) return false;
        const Index next = way_out(state).to;
        return next > state && ways_in_[next].size() == 1 &&
               part_.median_gaps[automaton_.first_out[state]].time == 0 &&
               automaton_.states[state].endings + automaton_.states[next].endings == 0;
    }

    /// Who ends here, and who goes on unseen.
    [[nodiscard]] std::vector<std::string> remarks(Index number) const {
        const automata::State& state = automaton_.states[number];
        std::vector<std::string> lines;
        if (state.endings > 0) lines.push_back(with_commas(state.endings) + " end here");
        if (const double rest = part_.undrawn_shares[number]; rest >= kNotableRest) {
            lines.push_back(percent(rest) + " not drawn");
        }
        return lines;
    }

    [[nodiscard]] std::string list(const std::vector<Index>& chain) const {
        std::string rows;
        for (const Index state : chain) {
            rows += fmt::format(
                R"(<tr><td align="left">{} </td><td align="right"><font point-size="9">{}</font>)"
                "</td></tr>",
                escape_label(shorten(title_of(state), kLettersInList)),
                state == chain.front() ? " " : with_commas(ways_in_[state].front()->patients));
        }
        for (const std::string& remark : remarks(chain.back())) {
            rows +=
                fmt::format(R"(<tr><td colspan="2">{}</td></tr>)", small_print(remark, kFaintInk));
        }
        return R"(<table border="0" cellspacing="0" cellpadding="1">)" + rows + "</table>";
    }

    [[nodiscard]] std::string node(const std::vector<Index>& chain) const {
        const Index number = chain.front();
        if (chain.size() > 1) return fmt::format("  {} [label=<{}>];\n", number, list(chain));
        const bool is_final = automaton_.states[number].endings > 0;
        const bool is_target = part_.is_target[number];
        std::string label = is_named(number) ? symbol_label(title_of(number)) : " ";
        std::string look;
        if (number == 0) {
            label = "Start";
            look = fmt::format(R"( fillcolor="{}")", kNeutral);
        } else if (ways_in_[number].empty()) {
            const Symbol symbol = part_.entered_by[number];
            label = "…";
            if (symbol != kNone) label += " " + symbol_label(summary_.titles[symbol]);
            look = R"( style="rounded,dashed")";
        }
        for (const std::string& remark : remarks(number)) {
            label += "<br/>" + small_print(remark, is_target ? "#ffffff" : kFaintInk);
        }
        if (is_target) look = fmt::format(R"( fillcolor="{}" fontcolor="white")", kTargetFill);
        return fmt::format("  {} [label=<{}> tooltip=\"State {}\"{}{}];\n", number, label, number,
                           look, is_final ? " peripheries=2" : "");
    }

    [[nodiscard]] std::string arrow(const std::vector<Index>& transitions) const {
        const automata::Transition& first = automaton_.transitions[transitions.front()];
        std::string rows;
        double probability = 0;
        double share = 0;
        for (const Index at : transitions) {
            const automata::Transition& way = automaton_.transitions[at];
            const char* apart = transitions.size() > 1 ? " " : "<br/>";
            std::string label = with_commas(way.patients);
            if (!is_named(way.to)) {
                label = fmt::format("<b>{}</b>{}{}", symbol_label(summary_.titles[way.symbol]),
                                    apart, label);
            }
            if (const double gap = part_.median_gaps[at].time;
                scale_ != TimeScale::none && gap > 0) {
                label += apart + small_print("+" + format_gap(gap, scale_), kFaintInk);
            }
            rows += fmt::format(R"(<tr><td width="7"></td><td align="left">{}</td></tr>)", label);
            probability += part_.probabilities[at];
            share = std::max(share, 1.0 * way.patients / part_.patients);
        }
        return fmt::format(
            R"(  {} -> {} [penwidth={:.1f} color="{}" weight={} tooltip="Probability {:.2f}" )"
            R"(label=<<table border="0" cellspacing="0" cellpadding="1">{}</table>>];)"
            "\n",
            box_of_[first.from], first.to, 0.6 + 3.6 * probability,
            share >= kBusyShare ? kInk : "#9aa5b1", 1 + std::lround(20 * share), probability, rows);
    }

    const publish::ShownAutomaton& part_;
    const automata::Automaton& automaton_;
    const publish::AutomataSummary& summary_;
    TimeScale scale_;
    std::vector<std::vector<const automata::Transition*>> ways_in_;
    std::vector<Index> box_of_;  ///< the first state of the box that each is drawn in
};

}  // namespace

bool can_be_drawn(const automata::Automaton& automaton) {
    return automaton.states.size() <= kMostDrawnStates &&
           automaton.transitions.size() <= kMostDrawnTransitions;
}

std::string automaton_dot(const publish::ShownAutomaton& part,
                          const publish::AutomataSummary& summary) {
    const std::string dot = fmt::format(
        R"(digraph automaton {{
  graph [bgcolor="white" nodesep=0.2 ranksep=0.2 pad=0.1];
  node [shape=box style="rounded,filled" fillcolor="white" color="{1}" fontname="Helvetica"
        fontsize=11 fontcolor="{0}" height=0.28 width=0.5 margin="0.08,0.04"];
  edge [fontname="Helvetica" fontsize=10 fontcolor="{0}" arrowsize=0.5];
)",
        kInk, kFaintInk);
    return dot + AutomatonFigure(part, summary).statements() + "}\n";
}

}  // namespace pathsweep::report
