#include "pathsweep/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/automata/figures.hpp"
#include "report/automata/page.hpp"
#include "report/automata/tables.hpp"
#include "report/output/attrition.hpp"
#include "report/output/editions.hpp"
#include "report/output/figure_file.hpp"
#include "report/output/graphviz.hpp"
#include "report/output/text.hpp"

namespace pathsweep::report {
namespace {

using automata::PartKind;
using publish::AutomataSummary;
using publish::ShownAutomaton;

/// The page explains its pictures once, but a picture's own file must do so itself.
std::string automaton_key(const AutomataSummary& summary) {
    return fmt::format(
        "Arrow: the patients who take it{}. It is thicker the more probable it is from its state. "
        "Trajectories end in a state with a double border. Rarer ways may be left out.",
        summary.time_scale == TimeScale::none
            ? ""
            : ", and the median time since the code before; codes of one encounter have no order "
              "in the records");
}

Files render(const AutomataSummary& summary, const Provenance& provenance) {
    Files files{{"attrition.csv", attrition_csv(summary.attrition)}};
    files["automata.csv"] = automata_csv(summary);
    if (summary.groups > 0) files["groups.csv"] = groups_csv(summary);

    Files figures;
    if (!summary.bic.empty()) {
        files["bic.csv"] = bic_csv(summary);
        figures["bic"] = bic_svg(summary);
    }
    for (const ShownAutomaton& part : summary.parts) {
        if (!can_be_drawn(part.automaton)) continue;
        const std::string name = figure_name(part.kind, part.number);
        figures[name] = draw_graph(files[name + ".dot"] = automaton_dot(part, summary));
    }
    for (const auto& [name, svg] : figures) {
        files[name + ".svg"] =
            figure_file(svg, summary.edition, name == "bic" ? "" : automaton_key(summary));
    }
    files["report.html"] = automata_page(summary, provenance, figures);
    return files;
}

}  // namespace

std::vector<std::string> automata_files(const automata::Options& options) {
    std::vector<std::string> files{"report.html",   "states.csv", "transitions.csv", "automata.csv",
                                   "attrition.csv", "groups.csv", "bic.csv",         "bic.svg"};
    // More than this run needs, so that an earlier run's figures are found and removed.
    const std::size_t most =
        std::max<std::size_t>(automata::kMostGroups, options.cohort.target.size());
    for (const PartKind kind : {PartKind::all, PartKind::target, PartKind::group}) {
        for (std::size_t number = 0; number < (kind == PartKind::all ? 1 : most); ++number) {
            files.push_back(figure_name(kind, number) + ".dot");
            files.push_back(figure_name(kind, number) + ".svg");
        }
    }
    return in_both_editions(files,
                            {"patients.csv", "patient.html", "patient-nfa.svg", "patient-dfa.svg"});
}

void write(OutputFolder& folder, const publish::Publication<AutomataSummary>& publication,
           const Provenance& provenance, int threads) {
    // An automaton that is not pruned has millions of rows, so these two are held one at a time.
    for (const auto& [name, table] :
         {std::pair{"states.csv", &states_csv}, {"transitions.csv", &transitions_csv}}) {
        write_editions(folder, publication, threads, [&](const AutomataSummary& summary) {
            Files files;
            files[name] = table(summary);
            return files;
        });
    }
    write_editions(folder, publication, threads,
                   [&](const AutomataSummary& summary) { return render(summary, provenance); });
}

std::string describe(const AutomataSummary& summary) {
    std::string text;
    if (!summary.parts.empty()) {
        text = attrition_text(summary.attrition);
        text += fmt::format("\n{:>10}  {:>9}  {:>11}  {:>7}  automaton\n", "patients", "states",
                            "transitions", "covered");
    }
    for (const ShownAutomaton& part : summary.parts) {
        text += fmt::format("{:>10}  {:>9}  {:>11}  {:>7}  {}{}\n", with_commas(part.patients),
                            with_commas(part.automaton.states.size()),
                            with_commas(part.automaton.transitions.size()), percent(part.coverage),
                            part.kind == PartKind::group ? "group " : "", printable(part.name));
    }
    if (std::ranges::any_of(summary.parts, &ShownAutomaton::is_empty))
        text += empty_note(summary) + "\n";
    if (!summary.parts.empty() && !summary.edition.is_exact)
        text += "\n" + paragraph(summary.edition.statement);
    return text;
}

}  // namespace pathsweep::report
