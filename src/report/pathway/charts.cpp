#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "report/output/canvas.hpp"
#include "report/pathway/figures.hpp"
#include "report/pathway/selection.hpp"

namespace pathsweep::report {
namespace {

constexpr double kRow = 26;
constexpr double kKeyWidth = 330;

/// A stage's number on its colour, and its name; or a grey `other`.
void draw_key(Canvas& canvas, double x, double y, const Summary& summary, int stage,
              std::string_view other) {
    const Box badge{x, y + 2, kRow, kRow - 4};
    if (stage < 0) {
        canvas.box(badge, kNeutral);
    } else {
        canvas.tile(badge, swatch(stage), std::to_string(stage + 1));
    }
    canvas.text(x + kRow + 8, y + kRow / 2,
                stage < 0 ? std::string(other) : shorten(summary.stages[stage].full_name(), 44),
                "start");
}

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
    const double top = 2 * kRow;
    Canvas canvas;
    canvas.text(0, 1.5 * kRow, "From", "start", kFaintInk);
    canvas.text(kKeyWidth + 2, kRow / 2, "To", "start", kFaintInk);
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const int to = columns[column];
        canvas.tile({kKeyWidth + cell * column, kRow, cell, kRow - 2},
                    to == kEnd ? Swatch{kNeutral, kInk} : swatch(to),
                    to == kEnd ? "End" : std::to_string(to + 1));
    }
    std::vector<Box> edges;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        draw_key(canvas, 0, top + kRow * row, summary, rows[row], "Start of record");
        for (std::size_t column = 0; column < columns.size(); ++column) {
            const Box area{kKeyWidth + cell * column, top + kRow * row, cell, kRow};
            const auto found = moves.find({rows[row], columns[column]});
            if (found == moves.end()) {
                canvas.box(area, rows[row] == columns[column] ? kNeutral : "#f8f9fa");
                continue;
            }
            const Move& move = *found->second;
            canvas.tile(area, shade(static_cast<double>(move.patients) / largest),
                        with_commas(move.patients));
            if (move.weight) edges.push_back({area.x + 1, area.y + 1, cell - 2, kRow - 2});
        }
    }
    for (const Box& edge : edges) canvas.box(edge, "none", "#000000");
    return canvas.svg(kKeyWidth + cell * columns.size() + 1, top + kRow * rows.size() + 1,
                      "Patients who go straight from one stage to another");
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
        const auto& [time, patients] = summary.timeline[index];
        const double x = kPlot.x + step * index;
        const double total = std::accumulate(patients.begin(), patients.end(), 0.0);
        double y = kPlot.y;
        const auto stack = [&](std::size_t count, const Swatch& colours, const std::string& words) {
            if (count == 0) return;
            const double height = kPlot.height * count / total;
            canvas.tile({x + 1, y, step - 2, height}, colours, height >= 15 ? words : "");
            y += height;
        };
        for (const int stage : stages) {
            stack(patients[stage], swatch(stage), std::to_string(stage + 1));
        }
        stack(patients.back(), {kNeutral, kInk}, "");
        const std::size_t space = time.find(' ');
        canvas.text(x + step / 2, bottom + 12, time.substr(0, space));
        if (space == std::string::npos) continue;
        canvas.text(x + step / 2, bottom + 27, time.substr(space + 1), "middle", kFaintInk);
    }
    canvas.text(kPlot.x, bottom + 52, timeline_axis(summary.time_scale), "start", kFaintInk);

    double y = kPlot.y;
    for (const int stage : stages) {
        const auto appears = [&](const Snapshot& snapshot) { return snapshot.patients[stage] > 0; };
        if (std::ranges::none_of(summary.timeline, appears)) continue;
        draw_key(canvas, right + 20, std::exchange(y, y + kRow), summary, stage, "");
    }
    draw_key(canvas, right + 20, y, summary, kEnd, "Record has ended");
    return canvas.svg(right + 20 + kKeyWidth, std::max(bottom + 64, y + kRow),
                      "Share of patients in each stage over time");
}

}  // namespace pathsweep::report
