#include "report/pathway/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "report/output/cells.hpp"
#include "report/output/page.hpp"
#include "report/output/palette.hpp"
#include "report/output/text.hpp"
#include "report/pathway/doubts.hpp"
#include "report/pathway/selection.hpp"

namespace pathsweep::report {
namespace {

using nlohmann::json;

constexpr std::string_view kBody =
#include "assets/pathway.html.inc"
    ;
constexpr std::size_t kLettersOfTitle = 160;
constexpr std::size_t kMostSteps = 30;

json badge(int stage, const Summary& summary) {
    const std::vector<std::string>& name = summary.stages[stage].name;
    return {{"number", stage + 1},
            {"fill", swatch(stage).fill},
            {"ink", swatch(stage).ink},
            {"name", summary.stages[stage].full_name()},
            {"short_name", shorten(name.empty() ? "" : name.front(), 26)}};
}

/// Groups come in the order of their heaviest codes.
json code_groups(const std::vector<Code>& codes) {
    json groups = json::array();
    std::map<std::string, std::size_t> places;
    const bool grouped =
        std::ranges::any_of(codes, [](const Code& code) { return !code.group.empty(); });
    for (const Code& code : codes) {
        const auto [place, is_new] = places.try_emplace(code.group, groups.size());
        if (is_new) {
            const std::string name = grouped && code.group.empty() ? "Other groups" : code.group;
            groups.push_back({{"name", shorten(name, kLettersOfTitle)}});
        }
        groups[place->second]["codes"].push_back(
            {{"title", shorten(code.title, kLettersOfTitle)},
             {"code", code.code == code.title ? "" : shorten(code.code, kLettersOfTitle)},
             {"patients", with_commas(code.patients)},
             {"share", percent(code.share)},
             {"bar", std::lround(100 * code.weight / codes.front().weight)}});
    }
    return groups;
}

json stage_cards(const Summary& summary) {
    json cards = json::array();
    for (const int index : listed_stages(summary)) {
        const Stage& stage = summary.stages[index];
        json card = badge(index, summary);
        card["patients"] = count_text(stage.patients);
        card["events"] = count_text(stage.events);
        card["entropy"] = fmt::format("{:.1f}", stage.entropy);
        card["certainty"] = stage.certainty ? percent(*stage.certainty) : "";
        card["groups"] = code_groups(stage.codes);
        cards.push_back(std::move(card));
    }
    return cards;
}

json edge_rows(const Summary& summary) {
    json rows = json::array();
    for (const Move& move : listed_edges(summary)) {
        rows.push_back(
            {{"from", badge(move.from, summary)},
             {"to", badge(move.to, summary)},
             {"patients", with_commas(move.patients)},
             {"gap", move.median_gap ? format_gap(move.median_gap->time, summary.time_scale) : ""},
             {"stability", percent(move.stability)},
             {"weight", fmt::format("{:.2f}", *move.weight)}});
    }
    return rows;
}

json level_rows(const Summary& summary) {
    const std::vector<int> listed = listed_stages(summary);
    json rows = json::array();
    for (const Level& level : summary.levels) {
        json groups = json::array();
        std::map<int, std::size_t> places;
        for (const int stage : listed) {
            if (level.groups.empty()) break;
            groups[places.try_emplace(level.groups[stage], places.size()).first->second].push_back(
                badge(stage, summary));
        }
        const double largest = std::ranges::max(summary.levels, {}, &Level::gain).gain;
        rows.push_back({{"stages", rows.size() + 1},
                        {"bar", level.gain > 0 ? std::lround(100 * level.gain / largest) : -1},
                        {"supported", level.supported},
                        {"chosen", level.chosen},
                        {"groups", groups}});
    }
    return rows;
}

json check_rows(const Summary& summary) {
    json rows = json::array();
    for (const Agreement& check : summary.checks) {
        rows.push_back({{"stages", counted(check.stages, "stage")},
                        {"ami", fmt::format("{:.2f}", std::max(check.ami, 0.0))},
                        {"agrees", agrees(check)}});
    }
    return rows;
}

json undrawn_stages(const Summary& summary) {
    const std::vector<int> drawn = drawn_stages(summary);
    json badges = json::array();
    for (const int stage : listed_stages(summary)) {
        if (!std::ranges::binary_search(drawn, stage)) badges.push_back(badge(stage, summary));
    }
    return badges;
}

json path_rows(const Summary& summary) {
    json rows = json::array();
    const auto add = [&](const Path& path, std::size_t patients) {
        json steps = json::array();
        for (const std::vector<int>& step : path | std::views::take(kMostSteps)) {
            json& together = steps.emplace_back();
            for (const int stage : step) together.push_back(badge(stage, summary));
        }
        rows.push_back(
            {{"steps", steps},
             {"more",
              path.size() > kMostSteps ? counted(path.size() - kMostSteps, "more step") : ""},
             {"patients", with_commas(patients)},
             {"share", percent(static_cast<double>(patients) / *summary.patients)}});
    };
    for (const auto& [path, patients] : summary.paths) add(path, patients);
    if (!rows.empty() && summary.on_other_paths.value_or(0) > 0) add({}, *summary.on_other_paths);
    return rows;
}

json quality_rows(const Summary& summary) {
    const publish::DataQuality& quality = summary.quality;
    const std::string few = fmt::format("of {} patients, or none", summary.edition.too_few);
    const auto share_of_events = [&](const publish::Count& events) {
        if (events.value_or(0) == 0) return events ? "0" : few;
        // Both are sums of rounded counts, and the part can come out the larger.
        const std::size_t part = std::min(*events, summary.events);
        return fmt::format("{} ({})", with_commas(part),
                           percent(1.0 * part / std::max<std::size_t>(summary.events, 1)));
    };
    json rows = json::array();
    const auto add = [&](const std::string& name, const std::string& value) {
        rows.push_back({{"name", name}, {"value", value}});
    };
    add("Patients", with_commas(*summary.patients));
    add("Events", with_commas(summary.events));
    add(summary.edition.is_exact ? "Different codes" : "Different codes, less the rare ones",
        with_commas(quality.codes));
    if (!quality.years.empty()) add("Years", quality.years);
    add("Events at the same time as another of the patient’s",
        share_of_events(quality.tied_events));
    add("Exact duplicates (kept)", share_of_events(quality.duplicates));
    for (const auto& [variable, events] : quality.missing) {
        add("Events without " + variable, share_of_events(events));
    }
    if (quality.rejected.empty()) add("Rows left out", "0");
    for (const auto& [reason, events] : quality.rejected)
        add("Rows left out: " + reason, count_text(events));
    return rows;
}

}  // namespace

std::string pathway_page(const Summary& summary, const Provenance& provenance,
                         const std::map<std::string, std::string>& figures) {
    json data = common_data(summary.edition, summary.attrition, provenance);
    data["title"] = "Pathway in " + provenance.input;
    data["shown"] = summary.patients.has_value();
    if (!summary.patients) return render_page(kBody, data, figures);

    const std::size_t described = std::ranges::count_if(summary.stages, &Stage::is_described);
    data["patients"] = counted(*summary.patients, "patient");
    data["events"] = counted(summary.events, "event");
    data["stage_count"] = counted(summary.stages.size(), "stage");
    data["small_stages"] = summary.stages.size() - described;
    data["unlisted_stages"] = described - listed_stages(summary).size();
    data["method"] = provenance.method;
    data["notes"] = summary.notes;
    data["reading_notes"] = summary.quality.notes;
    data["timed"] = summary.time_scale != TimeScale::none;
    data["dated"] = summary.time_scale == TimeScale::seconds;
    data["both_way"] = summary.edge_rule == graph::Rule::both_way;
    data["by_evidence"] = summary.edge_rule == graph::Rule::evidence;
    data["doubts"] = doubts(summary);
    data["levels"] = level_rows(summary);
    data["checks"] = check_rows(summary);
    data["tied"] = 10 * summary.quality.tied_events.value_or(0) >= summary.events;
    data["stages"] = stage_cards(summary);
    data["edges"] = edge_rows(summary);
    data["all_edges"] = std::ranges::count_if(
        summary.moves, [](const Move& move) { return move.weight.has_value(); });
    data["undrawn"] = undrawn_stages(summary);
    data["paths"] = path_rows(summary);
    data["quality"] = quality_rows(summary);
    return render_page(kBody, std::move(data), figures);
}

}  // namespace pathsweep::report
