#include "report/pathway/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "report/output/cells.hpp"
#include "report/output/palette.hpp"
#include "report/output/text.hpp"
#include "report/pathway/views.hpp"

namespace pathsweep::report {
namespace {

using enum Column::Kind;

constexpr std::size_t kMostRowsOfRoutes = 40;

Cell exactness(const Summary& summary) { return {summary.edition.is_exact ? "1" : "0"}; }

/// "median_days", or "median_time" where times are plain numbers.
std::string time_key(std::string_view figure, const Summary& summary) {
    return fmt::format("{}_{}", figure, summary.time_scale == TimeScale::number ? "time" : "days");
}

Cell bare_place(int stage) {
    if (stage < 0) return {stage == kStart ? "start" : "end"};
    return {std::to_string(stage + 1)};
}

Cell codes_cell(const std::vector<CodeShare>& codes) {
    std::string words;
    for (const CodeShare& code : codes) {
        words +=
            fmt::format("{}{} ({})", words.empty() ? "" : "; ", code.text, percent(code.share));
    }
    return {words, escape_markup(words)};
}

Table moves_table(const Summary& summary) {
    Table table{"moves.csv",
                {{"from"}, {"to"}, {"patients"}, {time_key("median", summary)}, {"exact"}}};
    for (const Move& move : summary.moves) {
        table.rows.push_back(
            {{bare_place(move.from), bare_place(move.to), count_cell(move.patients),
              time_cell(move.median_gap, summary.time_scale), exactness(summary)}});
    }
    return table;
}

/// Its parts are the stages' numbers.
Table codes_table(const Summary& summary) {
    Table table{"codes.csv",
                {{"stage"},
                 {"code"},
                 {"title", "Code", text},
                 {"group"},
                 {"patients", "Patients"},
                 {"share"},
                 {"weight"},
                 {"exact"},
                 {"patient_share", "Share of them"},
                 {time_key("median", summary), "First at"}}};
    for (int stage = 0; stage < std::ssize(summary.stages); ++stage) {
        std::vector<Code> codes = summary.stages[stage].codes;
        std::ranges::stable_sort(codes, std::greater(), &Code::patients);
        for (const Code& code : codes) {
            Cell title = text_cell(code.title);
            for (const std::string& more : {code.code == code.title ? "" : code.code, code.group}) {
                if (!more.empty())
                    title.markup += R"( <span class="faint">)" + text_cell(more).markup + "</span>";
            }
            Cell share = share_cell(code.patient_share);
            share.markup = fmt::format(
                R"(<span class="meter"><i class="colour-{}" style="width:{:.0f}%"></i></span>{})",
                stage % kSwatchCount, 100 * code.patient_share, share.markup);
            table.rows.push_back({{bare_place(stage),
                                   {code.code},
                                   title,
                                   {code.group},
                                   count_cell(code.patients),
                                   number_cell(code.share, 2),
                                   number_cell(code.weight, 2),
                                   exactness(summary),
                                   share,
                                   time_cell(code.median_time, summary.time_scale)},
                                  std::to_string(stage + 1)});
        }
    }
    return table;
}

void add_arrows(const Summary& summary, const Population& population, std::size_t level,
                bool with_firmness, Table& table) {
    const std::vector<Step> members = members_at(summary, level);
    std::set<std::string> drawn;
    for (const bool with_rare_moves : {false, level == 0}) {
        for (const Move& move : drawn_moves(summary, population,
                                            {.level = level, .with_rare_moves = with_rare_moves})) {
            drawn.insert(arrow_id(population, level, move));
        }
    }
    const auto place = [&](int stage) {
        if (stage < 0) return stage_cell(summary, stage);
        return members[stage].size() == 1 ? stage_cell(summary, members[stage][0])
                                          : path_cell(summary, {members[stage]});
    };
    const TimeScale scale = summary.time_scale;
    for (const Move& move : population.traffic[level].moves) {
        const std::string id = arrow_id(population, level, move);
        if (!drawn.contains(id)) continue;
        table.rows.push_back({{{population.name},
                               count_cell(members.size()),
                               place(move.from),
                               place(move.to),
                               count_cell(move.patients),
                               share_cell(move.share),
                               time_cell(move.median_gap, scale),
                               time_cell(move.low_gap, scale),
                               time_cell(move.high_gap, scale),
                               move.weight && with_firmness ? share_cell(move.firmness) : Cell(),
                               codes_cell(move.codes_before),
                               codes_cell(move.codes_after)},
                              arrows_part(population, level),
                              id});
    }
}

Table arrows_table(const Summary& summary, bool with_firmness) {
    Table table{"arrows.csv",
                {{"group"},
                 {"stages"},
                 {"from", "From", text},
                 {"to", "To", text},
                 {"patients", "Patients"},
                 {"share", "Share of those in From"},
                 {time_key("median", summary),
                  summary.has_lines ? "Median time between their starts" : "Median gap"},
                 {time_key("low_quartile", summary), "Lower quartile"},
                 {time_key("high_quartile", summary), "Upper quartile"},
                 {"stability", "Firmness"},
                 {"codes_before", "Codes just before the gap", detail},
                 {"codes_after", "Codes just after it", detail}}};
    for (const Population* population : listed_populations(summary)) {
        for (std::size_t level = 0; level < summary.joinings.size(); ++level) {
            add_arrows(summary, *population, level, with_firmness, table);
        }
    }
    return table;
}

Table routes_table(const Summary& summary) {
    Table table{"routes.csv",
                {{"group"},
                 {"route", "Paths that begin", text},
                 {"patients", "Patients"},
                 {"share", "Share"},
                 {"ending_patients", "No further stage"},
                 {time_key("median", summary), "Last step at"},
                 {time_key("ending_median", summary)}}};
    for (const Population& population : summary.populations) {
        std::vector<Route> routes = population.routes;
        std::ranges::stable_sort(routes, std::greater(), &Route::patients);
        for (std::size_t at = 0; at < routes.size(); ++at) {
            const Route& route = routes[at];
            table.rows.push_back({{{population.name},
                                   path_cell(summary, route.path),
                                   count_cell(route.patients),
                                   share_cell(route.share),
                                   count_cell(route.endings),
                                   time_cell(route.median_time, summary.time_scale),
                                   time_cell(route.median_time_of_endings, summary.time_scale)},
                                  at < kMostRowsOfRoutes ? population.name : kNotOnPage});
        }
    }
    return table;
}

Table steps_table(const Summary& summary) {
    Table table{"steps.csv", {{"group"}, {"step"}, {"from"}, {"to"}, {"patients"}}};
    const auto place = [](const Step& stages) {
        if (stages.empty()) return Cell{"others"};
        return stages.front() == kEnd ? bare_place(kEnd) : Cell{numbers_of(stages)};
    };
    for (const Population& population : summary.populations) {
        for (const auto& [step, stages, patients] : population.stops) {
            table.rows.push_back({{{population.name},
                                   count_cell(step),
                                   {"any"},
                                   place(stages),
                                   count_cell(patients)}});
        }
        for (const auto& [step, from, to, patients] : population.links) {
            table.rows.push_back({{{population.name},
                                   count_cell(step + 1),
                                   place(from),
                                   place(to),
                                   count_cell(patients)}});
        }
    }
    return table;
}

Table timeline_table(const Summary& summary) {
    Table table{"timeline.csv", {{"time"}, {"stage"}, {"last_seen"}, {"patients"}}};
    for (const auto& [time, going_on, last_seen] : summary.timeline) {
        for (int stage = 0; stage < std::ssize(going_on); ++stage) {
            for (const bool is_last : {false, true}) {
                const std::size_t patients = (is_last ? last_seen : going_on)[stage];
                if (patients == 0) continue;
                table.rows.push_back(
                    {{{time}, bare_place(stage), {is_last ? "1" : "0"}, count_cell(patients)}});
            }
        }
    }
    return table;
}

Table levels_table(const Summary& summary) {
    Table table{"levels.csv",
                {{"stages", "Stages"},
                 {"gain", "Gain"},
                 {"supported", "Supported", text},
                 {"chosen"},
                 {"joined", "This page’s stages, joined", text}}};
    const std::vector<int> listed = listed_stages(summary);
    for (const Level& level : summary.levels) {
        std::map<int, Step> groups;
        for (const int stage : listed) {
            if (!level.groups.empty()) groups[level.groups[stage]].push_back(stage);
        }
        std::set<Step> ordered;
        for (const auto& [number, members] : groups) ordered.insert(members);
        Cell joined;
        for (const Step& members : ordered) {
            joined.value += (joined.value.empty() ? "" : "; ") + numbers_of(members);
            joined.markup += R"(<span class="together">)";
            for (const int stage : members) joined.markup += badge(stage);
            joined.markup += "</span> ";
        }
        const char* verdict = level.supported ? "Yes" : "No";
        table.rows.push_back(
            {{text_cell(std::to_string(table.rows.size() + 1)),
              number_cell(level.gain, 4),
              {level.supported ? "1" : "0", level.chosen ? "<b>Yes, chosen</b>" : verdict},
              {level.chosen ? "1" : "0"},
              joined}});
    }
    return table;
}

Table checks_table(const Summary& summary) {
    Table table{"checks.csv",
                {{"fit", "Further fit"}, {"stages", "Its stages"}, {"ami", "AMI with this one"}}};
    for (const Agreement& check : summary.checks) {
        table.rows.push_back({{count_cell(table.rows.size() + 1), count_cell(check.stages),
                               number_cell(check.ami, 2)}});
    }
    return table;
}

Table quality_table(const Summary& summary) {
    const publish::DataQuality& quality = summary.quality;
    Table table{
        "quality.csv",
        {{"measure", "Measure", text}, {"value", "Number"}, {"of_events", "Of the events"}}};
    const auto add = [&](const std::string& name, const Cell& value, const Cell& share = {}) {
        table.rows.push_back({{text_cell(name), value, share}});
    };
    const auto add_events = [&](const std::string& name, const Count& events) {
        if (!events)
            return add(name, {"", fmt::format("of {} patients, or none", summary.edition.too_few)});
        if (!scope_of_events(summary).empty()) return add(name, count_cell(events));
        // Both are sums of rounded counts, and the part can come out the larger.
        const std::size_t part = std::min(*events, summary.events);
        add(name, count_cell(part),
            share_cell(1.0 * part / std::max<std::size_t>(summary.events, 1)));
    };
    add("Patients", count_cell(summary.patients));
    add(fmt::format("Events{}", scope_of_events(summary)), count_cell(summary.events));
    add(summary.edition.is_exact ? "Different codes" : "Different codes, less the rare ones",
        count_cell(quality.codes));
    add_events("Events at the same time as another of the patient’s", quality.tied_events);
    add_events("Exact duplicates (kept)", quality.duplicates);
    for (const auto& [variable, events] : quality.missing)
        add_events("Events without " + variable, events);
    if (quality.rejected.empty()) add("Rows left out", count_cell(0));
    for (const auto& [reason, events] : quality.rejected)
        add("Rows left out: " + reason, count_cell(events));
    return table;
}

Table settings_table(const Provenance& provenance) {
    Table table{"settings.csv", {{"key", "Key", text}, {"value", "Value", text}}};
    for (const options::Declaration& setting : provenance.settings) {
        const std::string value = to_text(setting.value);
        if (!value.empty() && value != "[]")
            table.rows.push_back({{text_cell(setting.key), text_cell(value)}});
    }
    return table;
}

}  // namespace

std::string arrows_part(const Population& population, std::size_t level) {
    return fmt::format("{} {}", population.number, level);
}

Table stages_table(const Summary& summary) {
    Table table{"stages.csv",
                {{"stage", "Stage", text},
                 {"name"},
                 {"patients", "Patients"},
                 {"events", "Events"},
                 {"entropy", "Entropy"},
                 {"certainty", "Certainty"},
                 {"exact"},
                 {"stability", "Firmness"},
                 {"codes"}}};
    const std::vector<int> listed = listed_stages(summary);
    for (int number = 0; number < std::ssize(summary.stages); ++number) {
        const Stage& stage = summary.stages[number];
        table.rows.push_back({{stage_cell(summary, number),
                               {stage.full_name()},
                               count_cell(stage.patients),
                               count_cell(stage.events),
                               stage.is_described() ? number_cell(stage.entropy, 2) : Cell(),
                               number_cell(stage.certainty, 2),
                               exactness(summary),
                               share_cell(stage.firmness),
                               {stage.bare_codes()}},
                              std::ranges::binary_search(listed, number) ? "" : kNotOnPage});
    }
    return table;
}

Table edges_table(const Summary& summary) {
    Table table{"edges.csv",
                {{"from"},
                 {"to"},
                 {"patients"},
                 {"weight"},
                 {time_key("median", summary)},
                 {"stability"},
                 {"exact"},
                 {"refits"}}};
    for (const Move& move : summary.moves) {
        if (!move.weight) continue;
        table.rows.push_back(
            {{bare_place(move.from), bare_place(move.to), count_cell(move.patients),
              number_cell(move.weight, 4), time_cell(move.median_gap, summary.time_scale),
              number_cell(move.firmness, 2), exactness(summary),
              count_cell(summary.checks.size())}});
    }
    return table;
}

Tables pathway_tables(const Summary& summary, const Provenance& provenance) {
    // Without further fits, a figure would leave out how much the stages themselves can change.
    const bool with_firmness = !summary.checks.empty() || provenance.method == "codes";
    Tables tables{
        {"codes", codes_table(summary)},          {"arrows", arrows_table(summary, with_firmness)},
        {"routes", routes_table(summary)},        {"steps", steps_table(summary)},
        {"timeline", timeline_table(summary)},    {"quality", quality_table(summary)},
        {"settings", settings_table(provenance)}, {"moves", moves_table(summary)}};
    if (!summary.levels.empty()) tables["levels"] = levels_table(summary);
    if (!summary.checks.empty()) tables["checks"] = checks_table(summary);
    return tables;
}

}  // namespace pathsweep::report
