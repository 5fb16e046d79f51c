// The figures that set groups side by side: who reaches each stage, and the risk of an outcome.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "report/output/cells.hpp"
#include "report/pathway/figures.hpp"
#include "report/pathway/study.hpp"

namespace pathsweep::report {
namespace {

using publish::Comparison;
using publish::Risk;
using publish::RiskCurve;

/// The largest groups, in their own order; or everyone, where there are no groups.
std::vector<int> drawn_groups(const Summary& summary) {
    const std::vector<publish::Group>& groups = summary.study.groups;
    if (groups.size() < 2) return {0};
    std::vector<int> drawn;
    for (int group = 1; group < std::ssize(groups); ++group) drawn.push_back(group);
    // The first is what the others are compared with, so it stays.
    std::stable_sort(drawn.begin() + 1, drawn.end(), [&](int one, int other) {
        return groups[one].patients > groups[other].patients;
    });
    drawn.resize(std::min(drawn.size(), kMostGroups));
    std::ranges::sort(drawn);
    return drawn;
}

char letter_of(std::size_t place) { return static_cast<char>('A' + place); }

/// Returns the height at which it ends.
double draw_group_key(Canvas& canvas, double y, double width, const Summary& summary,
                      const std::vector<int>& groups, const std::vector<std::string>& remarks) {
    for (std::size_t place = 0; place < groups.size(); ++place) {
        canvas.tile({0, y, 20, 16}, {group_colour(place), "#ffffff"},
                    std::string(1, letter_of(place)));
        const std::string name = groups[place] == 0
                                     ? "All patients"
                                     : shorten(summary.study.groups[groups[place]].name, 400);
        for (const std::string& line :
             wrap_to_width(name + ": " + remarks[place], width - 30, 12)) {
            canvas.label(26, y + 8, line);
            y += 15;
        }
        y += 4;
    }
    return y;
}

/// The least round number that is no less than `value` with at most five steps, and its step.
std::pair<double, double> round_scale(double value) {
    for (const double step : {0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2}) {
        if (value <= 5 * step) return {std::max(std::ceil(value / step), 1.0) * step, step};
    }
    return {1, 0.2};
}

struct RiskPlot {
    Box box;
    double from = 0;
    double to = 0;
    double top = 0;

    [[nodiscard]] double x(double time) const {
        return box.x + box.width * (std::min(time, to) - from) / (to - from);
    }
    [[nodiscard]] double y(double risk) const { return box.y + box.height * (1 - risk / top); }
};

/// Its corners, from left to right. Steps that fall within a pixel of each other count as one.
std::vector<std::string> staircase(const RiskCurve& curve, const RiskPlot& plot,
                                   publish::Figure Risk::* figure) {
    std::vector<std::string> corners;
    const auto add = [&](double x, double risk) {
        corners.push_back(fmt::format("{:.1f} {:.1f}", x, plot.y(risk)));
    };
    double level = 0;
    add(plot.box.x, level);
    for (std::size_t at = 0; at < curve.steps.size() && curve.steps[at].time <= plot.to; ++at) {
        const double x = plot.x(curve.steps[at].time);
        if (at + 1 < curve.steps.size() &&
            std::floor(plot.x(curve.steps[at + 1].time)) == std::floor(x) &&
            curve.steps[at + 1].time <= plot.to)
            continue;
        add(x, level);
        level = (curve.steps[at].*figure).value_or(level);
        add(x, level);
    }
    add(plot.x(curve.end), level);
    return corners;
}

void draw_curve(Canvas& canvas, const RiskCurve& curve, const RiskPlot& plot, std::size_t place) {
    std::vector<std::string> band = staircase(curve, plot, &Risk::high);
    const std::vector<std::string> low = staircase(curve, plot, &Risk::low);
    band.insert(band.end(), low.rbegin(), low.rend());
    canvas.area(fmt::format("M{}z", fmt::join(band, " ")), group_colour(place), 0.1);
    canvas.line(fmt::format("M{}", fmt::join(staircase(curve, plot, &Risk::risk), " ")),
                group_colour(place), 2, place % 2 == 1);
}

RiskPlot draw_risk_axes(Canvas& canvas, const std::vector<const RiskCurve*>& curves, double y,
                        const Summary& summary) {
    RiskPlot plot{.box = {70, y + 26, 660, 280}, .from = summary.study.landmark.value_or(0)};
    double highest = 0;
    for (const RiskCurve* curve : curves) {
        plot.to = std::max(plot.to, curve->end);
        for (const Risk& step : curve->steps)
            highest = std::max(highest, step.high.value_or(step.risk.value_or(0)));
    }
    if (plot.to <= plot.from) plot.to = plot.from + 1;
    const auto [top, step] = round_scale(highest);
    plot.top = top;
    canvas.label(0, y + 10, "Risk", {.is_bold = true});
    for (int tick = 0; tick * step < top + step / 2; ++tick) {
        canvas.line(fmt::format("M{} {:.1f}h{}", plot.box.x, plot.y(tick * step), plot.box.width),
                    tick == 0 ? kFaintInk : kNeutral, 1);
        canvas.label(plot.box.x - 8, plot.y(tick * step), fmt::format("{:.3g}%", 100 * tick * step),
                     {"end", kFaintInk});
    }
    return plot;
}

/// The time axis, and under each of its ticks the patients at risk. Returns where that ends.
double draw_numbers_at_risk(Canvas& canvas, const std::vector<const RiskCurve*>& curves,
                            const RiskPlot& plot, const Summary& summary) {
    const double foot = plot.box.y + plot.box.height;
    canvas.label(
        plot.box.x + plot.box.width / 2, foot + 30,
        summary.time_scale == TimeScale::seconds ? "Days after time zero" : "Time after time zero",
        {.anchor = "middle"});
    canvas.label(0, foot + 46, "At risk", {.is_bold = true});
    const auto draw_column = [&](double time, const auto& at_risk) {
        canvas.line(fmt::format("M{:.1f} {}v5", plot.x(time), foot), kFaintInk, 1);
        canvas.label(plot.x(time), foot + 14, fmt::format("{:g}", time), {"middle", kFaintInk});
        for (std::size_t place = 0; place < curves.size(); ++place) {
            const Count count = at_risk(*curves[place]);
            canvas.label(plot.x(time), foot + 63 + 17.0 * place,
                         count ? with_commas(*count) : "few", {.anchor = "middle"});
        }
    };
    draw_column(plot.from, [](const RiskCurve& curve) { return Count(curve.patients); });
    double last = plot.box.x;
    const double room = text_width(with_commas(*summary.patients), 12) + 14;
    for (std::size_t at = 0; at < curves.front()->listed.size(); ++at) {
        const double time = curves.front()->listed[at].time;
        if (time > plot.to || plot.x(time) < last + std::max(room, 36.0)) continue;
        last = plot.x(time);
        draw_column(time, [&](const RiskCurve& curve) {
            return at < curve.listed.size() ? curve.listed[at].at_risk : Count();
        });
    }
    for (std::size_t place = 0; place < curves.size(); ++place) {
        canvas.tile({0, foot + 55 + 17.0 * place, 20, 16}, {group_colour(place), "#ffffff"},
                    std::string(1, letter_of(place)));
    }
    return foot + 63 + 17.0 * curves.size();
}

constexpr double kBarsAt = kKeyWidth + 20;
constexpr double kBarsWidth = 240;
constexpr double kZeroAt = kBarsAt + kBarsWidth + 190;
constexpr double kHalfWidth = 120;

std::string points(double difference) {
    return fmt::format("{:+.{}f}", 100 * difference, decimals_of_percent(difference));
}

void draw_comparison(Canvas& canvas, double y, const Comparison& row, std::size_t place,
                     double widest) {
    canvas.label(kBarsAt - 5, y, std::string(1, letter_of(place)), {"end", kFaintInk, 11});
    const double length = kBarsWidth * row.value.value_or(0);
    canvas.box({kBarsAt, y - 5, length, 10}, group_colour(place), "none");
    canvas.label(kBarsAt + length + 4, y, row.value ? percent(*row.value) : "withheld",
                 {.size = 11});
    if (!row.difference || !row.low || !row.high) return;
    const auto x = [&](double difference) { return kZeroAt + kHalfWidth * difference / widest; };
    canvas.line(fmt::format("M{:.1f} {}H{:.1f}", x(*row.low), y, x(*row.high)), group_colour(place),
                1.5);
    canvas.disc(x(*row.difference), y, 3.5, is_marked(row) ? group_colour(place) : "#ffffff",
                group_colour(place));
    canvas.label(kZeroAt + kHalfWidth + 10, y,
                 fmt::format("{} ({} to {}){}", points(*row.difference), points(*row.low),
                             points(*row.high), is_marked(row) ? " *" : ""),
                 {.size = 11, .is_bold = is_marked(row)});
}

}  // namespace

std::string groups_svg(const Summary& summary) {
    constexpr double kWidth = 3 * kKeyWidth;
    const std::vector<int> groups = drawn_groups(summary);
    const std::vector<int> listed = listed_stages(summary);
    std::map<int, std::vector<const Comparison*>> by_stage;
    double widest = 0;
    for (const Comparison& row : summary.study.comparisons) {
        if (row.measure != "reach" || !std::ranges::binary_search(listed, row.steps[0][0]) ||
            !std::ranges::binary_search(groups, row.group))
            continue;
        by_stage[row.steps[0][0]].push_back(&row);
        widest = std::max({widest, -row.low.value_or(0), row.high.value_or(0)});
    }
    if (groups.size() < 2 || by_stage.empty()) return "";
    widest = round_scale(widest).first;

    Canvas canvas;
    canvas.label(0, 10, "Groups by " + shorten(summary.study.by, 100),
                 {.size = 13, .is_bold = true});
    std::vector<std::string> sizes;
    sizes.reserve(groups.size());
    for (const int group : groups)
        sizes.push_back(counted(summary.study.groups[group].patients, "patient"));
    double y = draw_group_key(canvas, 24, kWidth, summary, groups, sizes) + 12;
    canvas.label(kBarsAt, y, "Share who are ever in the stage", {.is_bold = true});
    canvas.label(kZeroAt - kHalfWidth, y, "Difference from A in percentage points (95% interval)",
                 {.is_bold = true});
    y += 12;
    for (const auto& [stage, rows] : by_stage) {
        const double height = 14.0 * rows.size() + 10;
        canvas.line(fmt::format("M0 {}h{}", y, kWidth), kNeutral, 1);
        canvas.line(fmt::format("M{} {}v{}", kZeroAt, y, height), kFaintInk, 1);
        draw_stage_name(canvas, 0, y + height / 2, summary, stage);
        for (std::size_t at = 0; at < rows.size(); ++at) {
            draw_comparison(canvas, y + 12 + 14.0 * at, *rows[at],
                            std::ranges::lower_bound(groups, rows[at]->group) - groups.begin(),
                            widest);
        }
        y += height;
    }
    for (const int side : {-1, 0, 1}) {
        canvas.label(kZeroAt + side * kHalfWidth, y + 10,
                     fmt::format("{:.3g}", 100 * side * widest), {"middle", kFaintInk, 11});
    }
    y = canvas.note(
        0, y + 24, 900,
        fmt::format("* and a filled dot mark a difference that stands when false discoveries among "
                    "all comparisons are held to {}. "
                    "Groups can differ in other ways, and in how long they are followed.{}",
                    percent(kMarkedBelow), note_on_names(summary)));
    return canvas.svg(kWidth, y, "Who reaches each stage, by group");
}

std::string risks_svg(const Summary& summary) {
    constexpr double kWidth = 780;
    const publish::StudySummary& study = summary.study;
    std::vector<const RiskCurve*> curves;
    std::vector<int> groups;
    std::vector<std::string> remarks;
    for (const int group : drawn_groups(summary)) {
        const auto curve = std::ranges::find(study.risks, group, &RiskCurve::group);
        if (curve == study.risks.end()) continue;
        curves.push_back(&*curve);
        groups.push_back(group);
        remarks.push_back(
            fmt::format("{}, {} with the outcome", counted(curve->patients, "patient"),
                        curve->outcomes ? with_commas(*curve->outcomes) : summary.edition.too_few));
    }
    if (curves.empty()) return "";
    Canvas canvas;
    canvas.label(0, 10, "Outcome: " + shorten(study.outcome, 100), {.size = 13, .is_bold = true});
    const RiskPlot plot = draw_risk_axes(
        canvas, curves, draw_group_key(canvas, 24, kWidth, summary, groups, remarks), summary);
    for (std::size_t place = 0; place < curves.size(); ++place)
        draw_curve(canvas, *curves[place], plot, place);
    std::string note =
        "Cumulative incidence with its 95% interval. Patients count for as long as they are "
        "observed.";
    if (!study.competing.empty())
        note += " Competing event: " + shorten(study.competing, 100) + ".";
    if (study.landmark)
        note +=
            fmt::format(" Only patients who were still at risk at {:g} are here.", *study.landmark);
    if (!summary.edition.is_exact)
        note +=
            " For privacy a curve steps only once enough events have gathered, so between steps it "
            "is too low.";
    if (curves.size() > 1)
        note += " Differences between groups are associations, not effects of treatment.";
    const double end =
        canvas.note(0, draw_numbers_at_risk(canvas, curves, plot, summary), kWidth, note);
    return canvas.svg(kWidth, end, "Risk of the outcome over time");
}

std::string describe_test(const Summary& summary, std::string_view of) {
    const auto test = std::ranges::find(summary.study.tests, of, &publish::GroupTest::of);
    if (test == summary.study.tests.end()) return "";
    return fmt::format("Taken as a whole, the groups’ {} {} ({}).",
                       of == "outcome" ? "risks" : "pathways",
                       test->p < kMarkedBelow ? "differ by more than chance would explain"
                                              : "differ by no more than chance could explain",
                       test->p < 0.001 ? "p < 0.001" : fmt::format("p = {:.2g}", test->p));
}

}  // namespace pathsweep::report
