#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "report/output/canvas.hpp"
#include "report/pathway/figures.hpp"

namespace pathsweep::report {
namespace {

constexpr double kChartRow = 28;

/// One hue from light to dark, which reads alike with any colour vision.
Swatch shade(double share) {
    constexpr std::array<Swatch, 6> kShades{{{"#eaf2fa", kInk},
                                             {"#cfe1f2", kInk},
                                             {"#a6c8e6", kInk},
                                             {"#74a9d6", kInk},
                                             {"#2f6fae", "#ffffff"},
                                             {"#14467f", "#ffffff"}}};
    return kShades[std::min<std::size_t>(std::sqrt(share) * kShades.size(), kShades.size() - 1)];
}

std::string_view timeline_axis(TimeScale scale) {
    return scale == TimeScale::none ? "Events since the patient’s first (uneven steps)"
                                    : "Time since the patient’s first event (uneven steps)";
}

}  // namespace

std::string matrix_svg(const Summary& summary) {
    std::vector<int> rows = listed_stages(summary);
    std::vector<int> columns = rows;
    rows.insert(rows.begin(), kStart);
    columns.push_back(kEnd);
    std::map<std::pair<int, int>, const Move*> moves;
    std::size_t largest = 1;
    for (const Move& move : summary.moves) {
        moves[{move.from, move.to}] = &move;
        largest = std::max(largest, move.patients);
    }

    const double cell = std::max(columns.size() > 12 ? 36.0 : 56.0,
                                 10 + 7.0 * static_cast<double>(with_commas(largest).size()));
    const double top = 2 * kChartRow;
    Canvas canvas;
    canvas.text(0, 1.5 * kChartRow, "From", "start", kFaintInk);
    canvas.text(kKeyWidth + 2, kChartRow / 2, "To", "start", kFaintInk);
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const int to = columns[column];
        canvas.tile({kKeyWidth + cell * column, kChartRow, cell, kChartRow - 2},
                    to == kEnd ? Swatch{kNeutral, kInk} : swatch(to),
                    to == kEnd ? "End" : std::to_string(to + 1));
    }
    std::vector<Box> edges;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const double middle = top + kChartRow * (row + 0.5);
        if (rows[row] == kStart) canvas.label(0, middle, "First event");
        if (rows[row] != kStart) draw_stage_name(canvas, 0, middle, summary, rows[row]);
        for (std::size_t column = 0; column < columns.size(); ++column) {
            const Box area{kKeyWidth + cell * column, top + kChartRow * row, cell, kChartRow};
            const auto found = moves.find({rows[row], columns[column]});
            if (found == moves.end()) {
                canvas.box(area, rows[row] == columns[column] ? kNeutral : "#f8f9fa");
                continue;
            }
            const Move& move = *found->second;
            canvas.tile(area, shade(static_cast<double>(move.patients) / largest),
                        with_commas(move.patients));
            if (move.weight) edges.push_back({area.x + 1, area.y + 1, cell - 2, kChartRow - 2});
        }
    }
    for (const Box& edge : edges) canvas.box(edge, "none", "#000000");
    const double width = kKeyWidth + cell * columns.size() + 1;
    const double bottom =
        canvas.note(0, top + kChartRow * rows.size() + 8, std::min(width, 900.0),
                    "Patients who go straight from the stage of a row to that of a column. A "
                    "patient can be in many cells. "
                    "Outlined cells are the pathway’s dark arrows. An empty cell has " +
                        summary.edition.too_few + " patient" +
                        (summary.edition.is_exact ? "." : "s.") + note_on_names(summary));
    return canvas.svg(width, bottom, "Patients who go straight from one stage to another");
}

std::string timeline_svg(const Summary& summary) {
    constexpr Box kPlot{.x = 44, .y = 10, .width = 660, .height = 340};
    const std::vector<int> stages = listed_stages(summary);
    const double step = kPlot.width / std::max<std::size_t>(summary.timeline.size(), 6);
    const double right = kPlot.x + step * summary.timeline.size();
    const double bottom = kPlot.y + kPlot.height;

    Canvas canvas;
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        canvas.text(kPlot.x - 6, bottom - share * kPlot.height, percent(share), "end", kFaintInk);
    }
    for (std::size_t index = 0; index < summary.timeline.size(); ++index) {
        const auto& [time, going_on, last_seen] = summary.timeline[index];
        const double x = kPlot.x + step * index;
        const double total =
            std::max(*summary.patients, std::reduce(going_on.begin(), going_on.end()) +
                                            std::reduce(last_seen.begin(), last_seen.end()));
        double y = bottom;
        const auto stack = [&](std::size_t count, int stage, bool is_last) {
            if (count == 0) return;
            const double height = kPlot.height * count / total;
            y -= height;
            canvas.begin_part(fmt::format("{} in stage {}", counted(count, "patient"), stage + 1));
            canvas.area(fmt::format("M{:.1f} {:.1f}h{:.1f}v{:.1f}H{:.1f}z", x + 1, y + 0.3,
                                    step - 2, std::max(height - 0.6, 0.3), x + 1),
                        swatch(stage).fill, is_last ? 0.3 : 1);
            if (height >= 14) {
                canvas.label(x + step / 2, y + height / 2,
                             fmt::format("{}{}", stage + 1, is_last ? "*" : ""),
                             {"middle", is_last ? kInk : swatch(stage).ink});
            }
            canvas.end_part();
        };
        for (const int stage : stages) stack(going_on[stage], stage, false);
        for (const int stage : stages) stack(last_seen[stage], stage, true);
        const std::size_t space = time.find(' ');
        canvas.text(x + step / 2, bottom + 12, time.substr(0, space));
        if (space == std::string::npos) continue;
        canvas.text(x + step / 2, bottom + 27, time.substr(space + 1), "middle", kFaintInk);
    }
    canvas.text(kPlot.x, bottom + 52, timeline_axis(summary.time_scale), "start", kFaintInk);

    const std::size_t columns = stages.size() > 14 ? 3 : 1;
    const double key_end = columns == 1
                               ? draw_key(canvas, right + 20, kPlot.y, summary, stages)
                               : draw_key(canvas, 0, bottom + 66, summary, stages, columns);
    const double width = columns == 1 ? right + 20 + kKeyWidth : kKeyWidth * columns;
    const double end = canvas.note(
        0, std::max(bottom + 66, key_end), std::min(width, 900.0),
        std::string(summary.has_lines
                        ? "Patients by the latest line that they have begun, which may since have "
                          "ended. Pale, with *: it is their last."
                        : "Patients by the stage of their latest event. Pale, with *: no later "
                          "event is recorded, so this is where they were last seen.") +
            (summary.edition.is_exact && stages.size() == summary.stages.size()
                 ? ""
                 : " White: stages of too few patients to show.") +
            note_on_names(summary));
    return canvas.svg(width, end, "Share of patients in each stage over time");
}

}  // namespace pathsweep::report
