#include "report/automata/page.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "report/output/cells.hpp"
#include "report/output/page.hpp"
#include "report/output/text.hpp"

namespace pathsweep::report {
namespace {

using automata::PartKind;
using nlohmann::json;
using publish::AutomataSummary;
using publish::ShownAutomaton;

constexpr std::string_view kBody =
#include "assets/automata.html.inc"
    ;
constexpr std::string_view kPatientBody =
#include "assets/patient.html.inc"
    ;
constexpr std::size_t kLettersOfTitle = 100;

std::string title_of(const ShownAutomaton& part, const AutomataSummary& summary) {
    if (part.kind == PartKind::all) return "All patients";
    if (part.kind == PartKind::group) return "Group " + part.name;
    return "Ending in " + shorten(summary.options.cohort.target[part.number], kLettersOfTitle);
}

json typical_rows(const ShownAutomaton& part, const AutomataSummary& summary) {
    const std::vector<double>& edges = summary.options.groups.windows;
    json rows = json::array();
    for (const auto& [feature, share, overall] : part.typical) {
        rows.push_back(
            {{"title", shorten(summary.titles[feature.symbol], kLettersOfTitle)},
             {"window", fmt::format("{} to {}", edges[feature.window], edges[feature.window + 1])},
             {"bar", std::lround(100 * share)},
             {"share", percent(share)},
             {"overall", percent(overall)}});
    }
    return rows;
}

json part_section(const ShownAutomaton& part, const AutomataSummary& summary,
                  const std::map<std::string, std::string>& figures) {
    const std::string name = figure_name(part.kind, part.number);
    return {{"id", name},
            {"title", title_of(part, summary)},
            {"patients", with_commas(part.patients)},
            {"is_target", part.kind == PartKind::target},
            {"reaching", part.reaching ? with_commas(*part.reaching) : summary.edition.too_few},
            {"reordered", part.reordered ? with_commas(*part.reordered) : summary.edition.too_few},
            {"states", with_commas(part.automaton.states.size())},
            {"is_empty", part.is_empty()},
            {"coverage", percent(part.coverage)},
            {"step_coverage", percent(part.step_coverage)},
            {"learned", with_commas(part.learned_states)},
            {"is_drawn", figures.contains(name)},
            {"typical", typical_rows(part, summary)}};
}

}  // namespace

std::string figure_name(PartKind kind, std::size_t number) {
    if (kind == PartKind::all) return "automaton";
    return fmt::format("automaton-{}-{}", kind == PartKind::group ? "group" : "target", number + 1);
}

std::string empty_note(const AutomataSummary& summary) {
    return fmt::format(
        "An automaton is empty where no transition has {} or more patients and passes the pruning. "
        "Fewer symbols (--mapping, --stages-from or a coarser --code) or a lower --k bring more "
        "patients together.{}",
        summary.fewest_patients,
        summary.edition.is_exact ? "" : " private/report.html withholds nothing.");
}

std::string automata_page(const AutomataSummary& summary, const Provenance& provenance,
                          const std::map<std::string, std::string>& figures) {
    const automata::Options& options = summary.options;
    json data = common_data(summary.edition, summary.attrition, provenance);
    data.update({{"title", "Trajectories in " + provenance.input},
                 {"patients", count_text(summary.attrition.rows.back().patients)},
                 {"notes", summary.notes},
                 {"empty_note", empty_note(summary)},
                 {"k", options.learning.k},
                 {"keeps_apart", options.learning.keep_apart},
                 {"has_index", !options.cohort.index.empty()},
                 {"has_target", !options.cohort.target.empty()},
                 {"reorders", options.learning.reorder && options.learning.reorder_span > 0},
                 {"follow_up", options.cohort.follow_up > 0},
                 {"timed", summary.time_scale != TimeScale::none},
                 {"dated", summary.time_scale == TimeScale::seconds},
                 {"busy", percent(kBusyShare)},
                 {"has_bic", figures.contains("bic")},
                 {"parts", json::array()}});
    data["too_varied"] = options.pruning.enabled && !summary.parts.empty() &&
                         summary.parts.front().step_coverage < 0.5;
    for (const ShownAutomaton& part : summary.parts) {
        data["parts"].push_back(part_section(part, summary, figures));
    }
    return render_page(kBody, std::move(data), figures);
}

std::string patient_page(const std::string& id, const std::string& description,
                         const PatientFigures& figures) {
    return render_page(
        kPatientBody,
        {{"title", "Patient " + id}, {"description", description}, {"is_cut", figures.is_cut}},
        {{"nfa", figures.nfa}, {"dfa", figures.dfa}});
}

}  // namespace pathsweep::report
