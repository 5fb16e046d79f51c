#include "report/pathway/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "report/output/cells.hpp"
#include "report/output/page.hpp"
#include "report/output/text.hpp"
#include "report/pathway/opening.hpp"
#include "report/pathway/study.hpp"
#include "report/pathway/views.hpp"

namespace pathsweep::report {
namespace {

using nlohmann::json;

constexpr std::string_view kBody =
#include "assets/pathway.html.inc"
    ;

constexpr std::string_view kSequencesBody =
#include "assets/sequences.html.inc"
    ;

/// Past this, groups' own views are left to their files, so that the page stays under 2 MB.
constexpr std::size_t kMostBytes = 1'900'000;

/// Makes the markup that the template places.
class Pieces {
public:
    Pieces(const Summary& summary, const Files& figures, const Tables& tables,
           std::span<const Population* const> populations)
        : summary_(summary), figures_(figures), tables_(tables), populations_(populations) {}

    [[nodiscard]] std::string figure(const std::string& name) const {
        const auto found = figures_.find(name);
        return found == figures_.end() ? "" : figure_markup(found->second, name + ".svg");
    }

    [[nodiscard]] std::string table(const std::string& name, std::string_view part = "") const {
        const auto found = tables_.find(name);
        return found == tables_.end() ? "" : found->second.html(part);
    }

    /// Something that differs between the groups: content(population, its place among them).
    template <class Content>
    [[nodiscard]] std::string by_group(const Content& content) const {
        std::string markup;
        for (std::size_t place = 0; place < populations_.size(); ++place) {
            const std::string own = content(*populations_[place], place);
            if (!own.empty())
                markup += view(fmt::format(R"(data-group="{}")", place), place == 0,
                               title_of(*populations_[place]), own);
        }
        return markup;
    }

    [[nodiscard]] std::string figure_by_group(std::string_view name) const {
        return by_group([&](const Population&, std::size_t place) {
            return figure(figure_name(name, "", place));
        });
    }

    [[nodiscard]] std::string table_by_group(const std::string& name) const {
        return by_group([&](const Population& population, std::size_t) {
            return table(name, population.name);
        });
    }

    [[nodiscard]] std::string pathways(const std::vector<Detail>& details) const {
        return by_group([&](const Population&, std::size_t place) {
            std::string markup;
            for (const Detail& detail : details) {
                markup += view(fmt::format(R"(data-detail="{}")", detail.name), detail.name.empty(),
                               detail.title, figure(figure_name("pathway", detail.name, place)));
            }
            return markup;
        });
    }

    [[nodiscard]] std::string arrows(const std::vector<Detail>& details) const {
        return by_group([&](const Population& population, std::size_t) {
            std::string markup;
            for (const Detail& detail : details) {
                if (detail.with_rare_moves) continue;
                markup +=
                    view(fmt::format(R"(data-level="{}")", detail.level), detail.level == 0,
                         detail.title, table("arrows", arrows_part(population, detail.level)));
            }
            return markup;
        });
    }

    [[nodiscard]] std::string stage_cards() const {
        std::string markup;
        for (const int number : listed_stages(summary_)) {
            const Stage& stage = summary_.stages[number];
            const std::string part = std::to_string(number + 1);
            markup += fmt::format(
                R"(<section id="stage-{}"><h3>{}{}</h3><p class="caption">In the whole cohort: {} with {}.{}{}</p>{}{}</section>)"
                "\n",
                part, badge(number), escape_markup(stage.full_name()),
                counted(*stage.patients, "patient"),
                counted_events(summary_, stage.events.value_or(0)),
                stage.firmness ? " Firmness " + percent(*stage.firmness) + "." : "",
                escape_markup(describe_times(summary_, number)), table("codes", part),
                table("values", part));
        }
        return markup;
    }

private:
    /// Without scripts, the views that are not shown at first can be unfolded in place.
    static std::string view(std::string_view choice, bool is_first, std::string_view title,
                            std::string_view content) {
        if (is_first) return fmt::format("<div {}>{}</div>\n", choice, content);
        return fmt::format("<details {}><summary>{}</summary>{}</details>\n", choice,
                           escape_markup(title), content);
    }

    const Summary& summary_;
    const Files& figures_;
    const Tables& tables_;
    std::span<const Population* const> populations_;
};

Files all_markup(const Pieces& pieces, const std::vector<Detail>& details) {
    Files markup{{"pathway", pieces.pathways(details)},
                 {"arrows_table", pieces.arrows(details)},
                 {"stage_cards", pieces.stage_cards()}};
    for (const char* name : {"sankey", "sunburst", "lines", "times"})
        markup[name] = pieces.figure_by_group(name);
    for (const char* name : {"matrix", "timeline", "attrition", "groups", "risks"})
        markup[name] = pieces.figure(name);
    for (const std::string name : {"routes", "paths", "lines", "times"})
        markup[name + "_table"] = pieces.table_by_group(name);
    for (const std::string name : {"stages", "levels", "checks", "quality", "settings", "between",
                                   "baseline", "comparison", "outcomes", "tests"}) {
        markup[name + "_table"] = pieces.table(name);
    }
    return markup;
}

std::size_t bytes_of(const Files& markup) {
    std::size_t bytes = 0;
    for (const auto& [name, text] : markup) bytes += text.size();
    return bytes;
}

}  // namespace

std::string pathway_page(const Summary& summary, const Provenance& provenance, const Files& figures,
                         const Tables& tables) {
    json data = common_data(summary.edition, summary.attrition, provenance);
    data["title"] = "Pathway in " + provenance.input;
    data["shown"] = data["is_interactive"] = summary.patients.has_value();
    if (!summary.patients) return render_page(kBody, data, {});

    const std::vector<Detail> details = list_details(summary);
    for (const Detail& detail : details) {
        data["details"].push_back(
            {{"name", detail.name}, {"title", detail.title}, {"level", detail.level}});
    }
    std::vector<const Population*> populations = listed_populations(summary);
    Files markup = all_markup({summary, figures, tables, populations}, details);
    while (bytes_of(markup) > kMostBytes && populations.size() > 1) {
        populations.pop_back();
        markup = all_markup({summary, figures, tables, populations}, details);
    }
    markup["opening"] = opening(summary, provenance);
    for (const Population* population : populations)
        data["groups"].push_back(title_of(*population));
    const std::size_t described = std::ranges::count_if(summary.stages, &Stage::is_described);
    data["unlisted_groups"] = summary.populations.size() - data["groups"].size();
    data["listed_stages"] = listed_stages(summary).size();
    data["small_stages"] = summary.stages.size() - described;
    data["unlisted_stages"] = described - listed_stages(summary).size();
    data["method"] = provenance.method;
    data["notes"] = summary.notes;
    data["reading_notes"] = summary.quality.notes;
    data["timed"] = summary.time_scale != TimeScale::none;
    data["both_way"] = summary.edge_rule == graph::Rule::both_way;
    data["by_evidence"] = summary.edge_rule == graph::Rule::evidence;
    data["tied"] =
        10 * summary.quality.tied_events.value_or(0) >= summary.events && !summary.has_lines;
    data["by"] = summary.study.by;
    data["pathway_test"] = describe_test(summary, "pathways");
    data["outcome_test"] = describe_test(summary, "outcome");

    return render_page(kBody, std::move(data), markup);
}

std::string sequences_page(const Files& figures) {
    Files markup;
    for (const auto& [name, svg] : figures) markup[name] = figure_markup(svg, name + ".svg");
    return render_page(kSequencesBody, {{"title", "Single patients"}}, markup);
}

}  // namespace pathsweep::report
