#include "report/pathway/opening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <ranges>

#include "report/output/text.hpp"
#include "report/pathway/doubts.hpp"
#include "report/pathway/figures.hpp"
#include "report/pathway/tables.hpp"

namespace pathsweep::report {
namespace {

constexpr std::size_t kMostRoutes = 3;
constexpr std::size_t kMostRules = 4;

std::string who(const Summary& summary) {
    std::string text =
        fmt::format("These are the records of <b>{}</b>, with {}",
                    counted(*summary.patients, "patient"), counted_events(summary, summary.events));
    text += scope_of_events(summary);
    // The privacy rule leaves out the first and last years, where they hold only a few records.
    if (!summary.quality.years.empty()) {
        text += (summary.edition.is_exact ? ", dated " : ", mostly dated ") +
                escape_markup(summary.quality.years);
    }
    text += ".";
    const std::vector<publish::AttritionRow>& rows = summary.attrition.rows;
    if (rows.size() > 1 && rows.front().patients) {
        text += rows.front().patients == summary.patients
                    ? " They are those"
                    : fmt::format(" Of {} in the records, they are those",
                                  with_commas(*rows.front().patients));
        for (std::size_t at = 1; at < std::min(rows.size(), 1 + kMostRules); ++at) {
            text += (at == 1 ? " " : "; ") + escape_markup(rows[at].kept);
        }
        text += rows.size() > 1 + kMostRules ? R"(; <a href="#cohort">and more</a>.)" : ".";
    }
    if (const std::optional<Gap>& span = summary.populations.front().median_span) {
        text +=
            fmt::format(" The median time from a patient’s first {} to their last is {}{}.",
                        summary.has_lines ? "start of a line of therapy" : "event",
                        format_gap(span->time, summary.time_scale),
                        summary.time_scale == TimeScale::number ? ", in the file’s own unit" : "");
    }
    return "<p>" + text + "</p>\n";
}

/// The patients whose whole path is this, or whose path begins with it.
struct MainRoute {
    Path path;
    bool is_whole = false;
    std::size_t patients = 0;
    std::optional<Gap> median_time;
};

/// The fullest descriptions that fit at least this share of the patients. Nobody fits two of them.
std::vector<MainRoute> routes_from(double share, const Population& population) {
    const double least = share * population.patients;
    std::vector<MainRoute> found;
    for (const Route& route : population.routes) {
        if (route.patients < least) continue;
        // Its continuations follow a route directly, and replace it.
        if (!found.empty() && !found.back().is_whole &&
            std::ranges::equal(found.back().path,
                               route.path | std::views::take(found.back().path.size()))) {
            found.pop_back();
        }
        found.push_back(
            route.endings.value_or(0) >= least
                ? MainRoute{route.path, true, *route.endings, route.median_time_of_endings}
                : MainRoute{route.path, false, route.patients, route.median_time});
    }
    return found;
}

std::vector<MainRoute> main_routes(const Population& population) {
    std::vector<MainRoute> found;
    for (const double share : {0.1, 0.05, 0.02}) {
        found = routes_from(share, population);
        if (found.size() >= kMostRoutes) break;
    }
    std::ranges::stable_sort(found, std::greater(), &MainRoute::patients);
    found.resize(std::min(found.size(), kMostRoutes));
    return found;
}

std::string routes(const Summary& summary) {
    const std::vector<MainRoute> found = main_routes(summary.populations.front());
    if (found.empty())
        return "<p>The patients’ paths differ from the start: there is no main route.</p>\n";
    std::string text = "<p>The main routes through the stages of care:</p>\n<ul>\n";
    std::vector<int> stages;
    for (const MainRoute& route : found) {
        text += fmt::format(
            "<li><b>{}</b> ({}) {} {}{}.",
            escape_markup(percent(std::min(1.0, 1.0 * route.patients / *summary.patients))),
            counted(route.patients, "patient"), route.is_whole ? "have" : "begin with",
            path_cell(summary, route.path).markup, route.is_whole ? " and no further stage" : "");
        if (route.median_time && route.path.size() > 1) {
            text += fmt::format(" Median time from the first to the last of these: {}.",
                                format_gap(route.median_time->time, summary.time_scale));
        }
        text += "</li>\n";
        for (const int stage : route.path | std::views::join) {
            const Stage& own = summary.stages[stage];
            if (name_in_path(own) != own.full_name()) stages.push_back(stage);
        }
    }
    text += "</ul>\n";
    const auto has_tie = [](const MainRoute& route) {
        return std::ranges::any_of(route.path, [](const Step& step) { return step.size() > 1; });
    };
    std::string caption = note_on_names(summary);
    if (std::ranges::any_of(found, has_tie))
        caption += " Stages in one grey box are entered at the same time.";
    if (!caption.empty()) text += R"(<p class="caption">)" + caption + "</p>\n";
    if (stages.empty()) return text;
    std::ranges::sort(stages);
    stages.erase(std::ranges::unique(stages).begin(), stages.end());
    text += R"(<ul class="key">)";
    for (const int stage : stages) {
        text += fmt::format("<li>{}{}</li>", badge(stage),
                            escape_markup(summary.stages[stage].full_name()));
    }
    return text + "</ul>\n";
}

std::string trust(const Summary& summary, const Provenance& provenance) {
    std::string text = "<p>";
    if (provenance.method == "codes") {
        text += "The stages are the codes themselves, so nothing was fitted.";
    } else if (summary.checks.empty()) {
        text +=
            "The stages were found by a program, and were not found a second time, so how firm "
            "they are is not known.";
    } else {
        const std::size_t described = std::ranges::count_if(summary.stages, &Stage::is_described);
        const std::size_t firm = described - std::ranges::count_if(summary.stages, is_unsteady);
        text += fmt::format(
            "A program found the stages, and then found them again as a check: <b>{} of the "
            "{}</b>{} "
            "came back much the same.",
            firm, counted(described, "stage"), described < summary.stages.size() ? " shown" : "");
    }
    text +=
        " All this describes what was recorded, not what care should be, or what caused "
        "what.</p>\n";
    for (const std::string& doubt : doubts(summary))
        text += R"(<p class="notice">)" + escape_markup(doubt) + "</p>\n";
    return text;
}

}  // namespace

std::string opening(const Summary& summary, const Provenance& provenance) {
    return who(summary) + routes(summary) + trust(summary, provenance);
}

}  // namespace pathsweep::report
