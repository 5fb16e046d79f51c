#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/output/canvas.hpp"
#include "report/pathway/views.hpp"

/// Each figure carries its own key, so that it can stand alone in a paper.
namespace pathsweep::report {

struct PathwayFigures {
    std::string dot;
    std::vector<std::string> svgs;  ///< for each population
};

/// The populations share one layout, so that a stage stays in its place from one to the next.
[[nodiscard]] PathwayFigures draw_pathway(const Summary& summary, const Detail& detail,
                                          std::span<const Population* const> populations);

/// The patients who go straight from each stage to each other one.
[[nodiscard]] std::string matrix_svg(const Summary& summary);

/// The state distribution: each stage's share of the patients, as time passes.
[[nodiscard]] std::string timeline_svg(const Summary& summary);

/// The flow of patients from their first stage to their second, and so on.
[[nodiscard]] std::string sankey_svg(const Summary& summary, const Population& population);

/// How paths begin, from the centre outwards.
[[nodiscard]] std::string sunburst_svg(const Summary& summary, const Population& population);

inline constexpr double kKeyWidth = 360;

/// A stage's number on its colour, and its name in up to two lines, centred on `y`.
void draw_stage_name(Canvas& canvas, double x, double y, const Summary& summary, int stage);

/// The same for several stages, in columns from (x, y) down. Returns the height at which they end.
double draw_key(Canvas& canvas, double x, double y, const Summary& summary,
                std::span<const int> stages, std::size_t columns = 1);

/// Says what the percentages in names are, if any name has one.
[[nodiscard]] std::string note_on_names(const Summary& summary);

}  // namespace pathsweep::report
