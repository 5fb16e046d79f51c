#include <algorithm>

#include "report/pathway/figures.hpp"

namespace pathsweep::report {

void draw_stage_name(Canvas& canvas, double x, double y, const Summary& summary, int stage) {
    constexpr double kSize = 11;
    constexpr double kBadge = 26;
    canvas.tile({x, y - 11, kBadge, 22}, swatch(stage), std::to_string(stage + 1));
    std::vector<std::string> lines;
    for (std::size_t letters = 60; letters >= 6 && (lines.empty() || lines.size() > 2);
         letters -= 6) {
        lines = wrap_to_width(summary.stages[stage].short_name(letters, false),
                              kKeyWidth - kBadge - 14, kSize);
    }
    for (std::size_t at = 0; at < lines.size(); ++at) {
        canvas.label(x + kBadge + 6, y + 12 * (at - (lines.size() - 1) / 2.0), lines[at],
                     {.size = kSize});
    }
}

double draw_key(Canvas& canvas, double x, double y, const Summary& summary,
                std::span<const int> stages, std::size_t columns) {
    constexpr double kRow = 28;
    const std::size_t rows = (stages.size() + columns - 1) / columns;
    for (std::size_t at = 0; at < stages.size(); ++at) {
        const std::size_t column = at / rows;
        draw_stage_name(canvas, x + kKeyWidth * column, y + kRow * (at % rows + 0.5), summary,
                        stages[at]);
    }
    return y + kRow * rows + 6;
}

std::string note_on_names(const Summary& summary) {
    const auto has_shares = [](const Stage& one) {
        return one.label.empty() && !one.typical.empty();
    };
    return std::ranges::any_of(summary.stages, has_shares)
               ? " In a stage’s name, % is the share of all its patients who have that code there."
               : "";
}

}  // namespace pathsweep::report
