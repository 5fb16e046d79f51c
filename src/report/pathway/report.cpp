#include "pathsweep/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/output/attrition.hpp"
#include "report/output/editions.hpp"
#include "report/output/graphviz.hpp"
#include "report/output/text.hpp"
#include "report/pathway/doubts.hpp"
#include "report/pathway/figures.hpp"
#include "report/pathway/page.hpp"
#include "report/pathway/selection.hpp"
#include "report/pathway/tables.hpp"

namespace pathsweep::report {
namespace {

constexpr std::size_t kMostPrintedEdges = 20;

Files render(const Summary& summary, const Provenance& provenance) {
    Files files{{"stages.csv", stages_csv(summary)},
                {"edges.csv", edges_csv(summary)},
                {"attrition.csv", attrition_csv(summary.attrition)}};
    Files figures;
    if (summary.patients) {
        files["moves.csv"] = moves_csv(summary);
        files["codes.csv"] = codes_csv(summary);
        files["pathway.dot"] = pathway_dot(summary);
        figures = {{"pathway", draw_graph(files["pathway.dot"])},
                   {"matrix", matrix_svg(summary)},
                   {"timeline", timeline_svg(summary)}};
    }
    for (const auto& [name, svg] : figures) files[name + ".svg"] = svg;
    files["report.html"] = pathway_page(summary, provenance, figures);
    return files;
}

}  // namespace

std::vector<std::string> pathway_files() {
    return in_both_editions(
        {"report.html", "stages.csv", "edges.csv", "moves.csv", "codes.csv", "attrition.csv",
         "pathway.dot", "pathway.svg", "matrix.svg", "timeline.svg"},
        {"labels.csv", "row_digests.csv"});
}

void write(OutputFolder& folder, const publish::Publication<Summary>& publication,
           const Provenance& provenance, int threads) {
    write_editions(folder, publication, threads,
                   [&](const Summary& summary) { return render(summary, provenance); });
}

std::string describe(const Summary& summary) {
    const publish::Edition& edition = summary.edition;
    if (!summary.patients) {
        return fmt::format(
            "The cohort is too small to show: it has {} patients. Its report is under private/.\n",
            edition.too_few);
    }
    std::vector<Move> edges = summary.moves;
    std::erase_if(edges, [](const Move& move) { return !move.weight; });
    std::string text =
        fmt::format("{} of {}, in {} with {}\n\n", counted(summary.events, "event"),
                    counted(*summary.patients, "patient"), counted(summary.stages.size(), "stage"),
                    counted(edges.size(), "edge"));
    const std::vector<int> listed = listed_stages(summary);
    text += listed.empty()
                ? "No stage has enough patients to be shown. --stages asks for fewer stages, and "
                  "--min-cell 1 withholds nothing.\n"
                : fmt::format("{:>5}  {:>14}  name\n", "stage", "patients");
    for (const int index : listed) {
        const Stage& stage = summary.stages[index];
        text += fmt::format("{:>5}  {:>14}  {}\n", index + 1, with_commas(*stage.patients),
                            shorten(printable(stage.full_name()), 76));
    }
    const auto small = std::ranges::count(summary.stages, false, &Stage::is_described);
    if (small > 0) {
        text += fmt::format("Left out for having {} patients: {}\n",
                            edition.is_exact ? "no" : edition.too_few, counted(small, "stage"));
    }
    for (const std::string& doubt : doubts(summary)) text += doubt + "\n";
    const std::string privacy = edition.is_exact ? "" : "\n" + paragraph(edition.statement);
    if (edges.empty() || edges.size() > kMostPrintedEdges) return text + privacy;

    text += fmt::format("\n{:>8}  {:>14}{}\n", "edge", "patients",
                        summary.time_scale == TimeScale::none ? "" : "  median gap");
    for (const Move& edge : edges) {
        text += fmt::format(
            "{:>8}  {:>14}{}\n", fmt::format("{} -> {}", edge.from + 1, edge.to + 1),
            with_commas(edge.patients),
            edge.median_gap ? "  " + format_gap(edge.median_gap->time, summary.time_scale) : "");
    }
    return text + privacy;
}

}  // namespace pathsweep::report
