#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "report/output/graphviz.hpp"
#include "report/pathway/figures.hpp"

namespace pathsweep::report {
namespace {

constexpr double kRadius = 250;
constexpr double kHole = 56;
constexpr Point kCentre{kRadius + 2, kRadius + 28};

/// Angles are in turns, clockwise from the top.
Point at(double radius, double angle) {
    return {kCentre.x + radius * std::sin(2 * std::numbers::pi * angle),
            kCentre.y - radius * std::cos(2 * std::numbers::pi * angle)};
}

std::string sector(double inner, double outer, double from, double to) {
    // An arc whose ends meet is not drawn at all.
    to = std::min(to, from + 0.9995);
    const int is_large = to - from > 0.5 ? 1 : 0;
    return fmt::format(
        "M{:.1f} {:.1f}A{:.1f} {:.1f} 0 {} 1 {:.1f} {:.1f}L{:.1f} {:.1f}A{:.1f} {:.1f} 0 {} 0 "
        "{:.1f} {:.1f}z",
        at(outer, from).x, at(outer, from).y, outer, outer, is_large, at(outer, to).x,
        at(outer, to).y, at(inner, to).x, at(inner, to).y, inner, inner, is_large,
        at(inner, from).x, at(inner, from).y);
}

Path parent_of(const Route& route) { return {route.path.begin(), route.path.end() - 1}; }

/// The room that a route's continuations share.
struct Fan {
    double next = 0;
    double angle = 1;
    double patients = 0;  ///< the route's, or its continuations' where rounding makes those more
};

}  // namespace

std::string sunburst_svg(const Summary& summary, const Population& population) {
    std::map<Path, Fan> fans;
    std::size_t rings = 1;
    for (const Route& route : population.routes) {
        fans[parent_of(route)].patients += route.patients;
        fans[route.path].patients += route.endings.value_or(0);
        rings = std::max(rings, route.path.size());
    }
    fans[{}].patients = std::max<double>(fans[{}].patients, population.patients);
    const double ring = (kRadius - kHole - 6) / rings;

    Canvas canvas;
    canvas.label(0, 10, title_of(population), {.size = 13, .is_bold = true});
    canvas.label(kCentre.x, kCentre.y - 8, with_commas(population.patients),
                 {"middle", kInk, 15, true});
    canvas.label(kCentre.x, kCentre.y + 10, "patients", {.anchor = "middle"});
    std::set<int> seen;
    for (const Route& route : population.routes) {
        Fan& parent = fans[parent_of(route)];
        Fan& own = fans[route.path];
        const double from = own.next = parent.next;
        own.angle = parent.angle * route.patients / parent.patients;
        own.patients = std::max<double>(own.patients, route.patients);
        const double to = parent.next += own.angle;

        const Step& step = route.path.back();
        const double inner = kHole + ring * (route.path.size() - 1);
        std::string steps;
        for (const Step& one : route.path) steps += (steps.empty() ? "" : " → ") + numbers_of(one);
        canvas.begin_part(
            fmt::format("{}: {} ({})", steps, with_commas(route.patients), percent(route.share)));
        for (std::size_t band = 0; band < step.size(); ++band) {
            const double depth = ring / step.size();
            canvas.path(sector(inner + depth * band, inner + depth * (band + 1), from, to),
                        "#ffffff", swatch(step[band]).fill);
            seen.insert(step[band]);
            if (depth < 10 || 2 * std::numbers::pi * own.angle * inner < 14) continue;
            const Point middle = at(inner + depth * (band + 0.5), (from + to) / 2);
            canvas.label(middle.x, middle.y, std::to_string(step[band] + 1),
                         {"middle", swatch(step[band]).ink, 11});
        }
        if (route.endings.value_or(0) > 0) {
            const double ending = own.angle * *route.endings / own.patients;
            canvas.area(sector(inner + ring + 1, inner + ring + 5, to - ending, to), kInk, 1);
        }
        canvas.end_part();
    }
    const std::size_t columns = seen.size() > 17 ? 3 : 1;
    const std::vector stages(seen.begin(), seen.end());
    const double bottom = kCentre.y + kRadius + 10;
    const double key_end = columns == 1 ? draw_key(canvas, 2 * kRadius + 30, 28, summary, stages)
                                        : draw_key(canvas, 0, bottom, summary, stages, columns);
    const double width = columns == 1 ? 2 * kRadius + 30 + kKeyWidth : columns * kKeyWidth;
    const double end =
        canvas.note(0, std::max(bottom, key_end), width - 10,
                    "The inner ring divides the patients by their first stage, the next ring by "
                    "their second, and so on. "
                    "A black rim marks those who enter no further stage. White stands for rarer "
                    "ways on, and thin bands for stages entered at one time." +
                        std::string(summary.stages.size() > kSwatchCount
                                        ? " Colours repeat, so go by the numbers."
                                        : "") +
                        note_on_names(summary));
    return canvas.svg(width, end, "How paths begin: " + title_of(population));
}

}  // namespace pathsweep::report
