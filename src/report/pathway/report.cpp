#include "pathsweep/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "report/output/attrition.hpp"
#include "report/output/editions.hpp"
#include "report/output/figure_file.hpp"
#include "report/output/text.hpp"
#include "report/pathway/doubts.hpp"
#include "report/pathway/figures.hpp"
#include "report/pathway/page.hpp"
#include "report/pathway/study.hpp"
#include "report/pathway/tables.hpp"
#include "report/study/tables.hpp"

namespace pathsweep::report {
namespace {

constexpr std::size_t kMostPrintedEdges = 20;
constexpr std::array kFiguresByGroup{
    std::pair{"sankey", &sankey_svg}, std::pair{"sunburst", &sunburst_svg},
    std::pair{"times", &times_svg}, std::pair{"lines", &lines_svg}};

Files draw_figures(const Summary& summary, Files& files) {
    Files figures{{"matrix", matrix_svg(summary)},
                  {"timeline", timeline_svg(summary)},
                  {"attrition", attrition_svg(summary.attrition)},
                  {"groups", groups_svg(summary)},
                  {"risks", risks_svg(summary)}};
    const std::vector<const Population*> populations = listed_populations(summary);
    for (const Detail& detail : list_details(summary)) {
        PathwayFigures drawn = draw_pathway(summary, detail, populations);
        if (detail.name.empty()) files["pathway.dot"] = std::move(drawn.dot);
        for (std::size_t place = 0; place < populations.size(); ++place) {
            figures[figure_name("pathway", detail.name, place)] = std::move(drawn.svgs[place]);
        }
    }
    for (std::size_t place = 0; place < populations.size(); ++place) {
        for (const auto& [name, draw] : kFiguresByGroup)
            figures[figure_name(name, "", place)] = draw(summary, *populations[place]);
    }
    std::erase_if(figures, [](const auto& figure) { return figure.second.empty(); });
    return figures;
}

Files render(const Summary& summary, const Provenance& provenance) {
    Files files{{"attrition.csv", attrition_csv(summary.attrition)}};
    Tables tables{{"stages", stages_table(summary)}, {"edges", edges_table(summary)}};
    Files figures;
    if (summary.patients) {
        tables.merge(pathway_tables(summary, provenance));
        figures = draw_figures(summary, files);
        files.merge(study_files(summary));
    }
    for (const auto& [name, table] : tables) files[table.file] = table.csv();
    for (const auto& [name, svg] : figures)
        files[name + ".svg"] = figure_file(svg, summary.edition);
    tables.merge(study_tables(summary));
    files["report.html"] = pathway_page(summary, provenance, figures, tables);
    return files;
}

}  // namespace

std::vector<std::string> pathway_files() {
    std::vector<std::string> files{"report.html",  "stages.csv",    "edges.csv",   "moves.csv",
                                   "codes.csv",    "attrition.csv", "arrows.csv",  "routes.csv",
                                   "steps.csv",    "timeline.csv",  "levels.csv",  "checks.csv",
                                   "quality.csv",  "settings.csv",  "pathway.dot", "matrix.svg",
                                   "timeline.svg", "attrition.svg", "groups.svg",  "risks.svg"};
    for (std::size_t place = 0; place <= kMostGroups; ++place) {
        for (const std::string& detail : detail_names())
            files.push_back(figure_name("pathway", detail, place) + ".svg");
        for (const auto& [name, draw] : kFiguresByGroup)
            files.push_back(figure_name(name, "", place) + ".svg");
    }
    std::ranges::move(study_file_names(), std::back_inserter(files));
    return in_both_editions(files, {"labels.csv", "row_digests.csv", "stays.csv", "patients.csv",
                                    "patients.html", "sequences.svg", "timelines.svg"});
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
        fmt::format("{} with {}: {} and {}\n\n", counted(*summary.patients, "patient"),
                    counted_events(summary, summary.events),
                    counted(summary.stages.size(), "stage"), counted(edges.size(), "edge"));
    const std::vector<int> listed = listed_stages(summary);
    text += listed.empty()
                ? "No stage has enough patients to be shown. --stages asks for fewer stages, and "
                  "--min-cell 1 withholds nothing.\n"
                : fmt::format("{:>5}  {:>14}  name\n", "stage", "patients");
    for (const int index : listed) {
        const Stage& stage = summary.stages[index];
        text += fmt::format("{:>5}  {:>14}  {}\n", index + 1, with_commas(*stage.patients),
                            printable(stage.short_name(30, false)));
    }
    const auto small = std::ranges::count(summary.stages, false, &Stage::is_described);
    if (small > 0) {
        text += fmt::format("Left out for having {} patients: {}{}\n",
                            edition.is_exact ? "no" : edition.too_few, counted(small, "stage"),
                            edition.is_exact ? "" : ", whose events are not counted above");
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
