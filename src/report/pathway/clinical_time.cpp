// The figures of time in each stage and of lines of therapy.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "report/pathway/figures.hpp"
#include "report/pathway/study.hpp"

namespace pathsweep::report {
namespace {

using publish::StageTimes;
using publish::Times;

constexpr double kPanel = 250;
constexpr double kFigures = 110;
constexpr int kMostLines = 6;

template <class Row>
std::vector<Row> rows_of(const std::vector<Row>& rows, const Summary& summary,
                         const Population& population) {
    std::vector<Row> own;
    std::ranges::copy_if(rows, std::back_inserter(own), [&](const Row& row) {
        return (row.group == 0) == (population.number == 0) &&
               summary.study.groups[row.group].name == population.name;
    });
    return own;
}

/// Minutes and years can lie in one figure, so the scale is logarithmic. It is linear near 0.
class TimeAxis {
public:
    /// It spans all groups' times, so that their figures can be compared.
    explicit TimeAxis(const Summary& summary) : scale_(summary.time_scale) {
        for (const StageTimes& row : summary.study.times) {
            for (const Times* times : {&row.to_reach, &row.in_stage}) {
                for (const auto& gap : {times->low_quartile, times->median, times->high_quartile}) {
                    if (!gap || gap->time <= 0) continue;
                    least_ = std::min(least_, gap->time);
                    most_ = std::max(most_, gap->time);
                }
            }
        }
        if (most_ == 0) least_ = most_ = day_length(scale_);
        least_ = std::max(least_, most_ * 1e-6);
    }

    [[nodiscard]] double place(double time) const {
        return kPanel * std::log1p(time / least_) / std::log1p(most_ / least_);
    }

    void draw(Canvas& canvas, double x, double top, double bottom) const {
        std::vector<double> ticks{0};
        if (scale_ == TimeScale::seconds) ticks = {0, 1, 60, 3600};
        for (int power = scale_ == TimeScale::seconds ? 0 : -6; power < 16; ++power)
            ticks.push_back(day_length(scale_) * std::pow(10.0, power));
        double free_from = -kPanel;
        for (const double tick : ticks) {
            const std::string words = tick == 0 ? "0" : format_gap(tick, scale_);
            const double half = text_width(words, 11) / 2;
            if (tick > most_ || place(tick) - half < free_from) continue;
            free_from = place(tick) + half + 6;
            canvas.line(fmt::format("M{:.1f} {}V{}", x + place(tick), top, bottom), kNeutral, 1);
            canvas.label(x + place(tick), bottom + 9, words, {"middle", kFaintInk, 11});
        }
    }

private:
    TimeScale scale_;
    double least_ = std::numeric_limits<double>::infinity();
    double most_ = 0;
};

void draw_times(Canvas& canvas, const TimeAxis& axis, double x, double y, const Times& times,
                int stage, TimeScale scale) {
    if (times.patients == 0) return;
    if (times.low_quartile) {
        const double from = axis.place(times.low_quartile->time);
        const double to = times.high_quartile ? axis.place(times.high_quartile->time) : kPanel;
        canvas.line(fmt::format("M{:.1f} {}H{:.1f}", x + from, y, x + to), swatch(stage).fill,
                    times.high_quartile ? 8 : 3, !times.high_quartile);
    }
    if (times.median) canvas.disc(x + axis.place(times.median->time), y, 4.5, "#ffffff", kInk);
    canvas.label(x + kPanel + 10, y,
                 times.median ? format_gap(times.median->time, scale) : "not known", {.size = 11});
}

}  // namespace

std::string_view heading_of_stay(const Summary& summary) {
    return summary.has_lines ? "Time on that line" : "Time until another stage";
}

std::string times_svg(const Summary& summary, const Population& population) {
    constexpr double kTop = 46;
    constexpr double kRow = 28;
    std::vector<StageTimes> rows = rows_of(summary.study.times, summary, population);
    const std::vector<int> listed = listed_stages(summary);
    std::erase_if(rows, [&](const StageTimes& row) {
        return !std::ranges::binary_search(listed, row.stage);
    });
    if (rows.empty() || summary.time_scale == TimeScale::none) return "";
    const TimeAxis axis(summary);
    const double bottom = kTop + kRow * rows.size();
    Canvas canvas;
    canvas.label(0, 10, title_of(population), {.size = 13, .is_bold = true});
    double x = kKeyWidth + 10;
    for (const auto& [times, heading] :
         {std::pair{&StageTimes::to_reach, std::string_view("Time to reach it")},
          {&StageTimes::in_stage, heading_of_stay(summary)}}) {
        canvas.label(x, 32, heading, {.is_bold = true});
        canvas.label(x + kPanel + 10, 32, "Median", {.ink = kFaintInk});
        axis.draw(canvas, x, kTop, bottom);
        for (std::size_t at = 0; at < rows.size(); ++at) {
            draw_times(canvas, axis, x, kTop + kRow * (at + 0.5), rows[at].*times, rows[at].stage,
                       summary.time_scale);
        }
        x += kPanel + kFigures;
    }
    for (std::size_t at = 0; at < rows.size(); ++at)
        draw_stage_name(canvas, 0, kTop + kRow * (at + 0.5), summary, rows[at].stage);
    const double end = canvas.note(
        0, bottom + 24, 900,
        fmt::format(
            "Medians and quartiles on a logarithmic scale{}. The time to reach a stage runs from "
            "time zero, among those who reach it. "
            "The second time runs from then until {}. One that the record cuts off counts as at "
            "least that long; "
            "where too many are cut off, the median is not known or the bar is dashed.{}",
            summary.time_scale == TimeScale::number ? ", in the file’s own unit" : "",
            summary.has_lines ? "that line of therapy ends"
                              : "the first visit without the stage, so it includes any wait and is "
                                "no length of stay in hospital",
            note_on_names(summary)));
    return canvas.svg(x - 20, end,
                      "Time to reach each stage, and time in it: " + title_of(population));
}

std::string lines_svg(const Summary& summary, const Population& population) {
    constexpr double kLeft = 170;
    constexpr double kBar = 3 * kKeyWidth - kLeft - 2;
    constexpr double kRow = 32;
    const std::vector<int> listed = listed_stages(summary);
    std::map<int, std::vector<publish::Line>> lines;
    for (const publish::Line& row : rows_of(summary.study.lines, summary, population)) {
        if (row.line <= kMostLines && std::ranges::binary_search(listed, row.stage))
            lines[row.line].push_back(row);
    }
    if (lines.empty()) return "";
    Canvas canvas;
    canvas.label(0, 10, title_of(population), {.size = 13, .is_bold = true});
    std::set<int> seen;
    double y = 28;
    for (auto& [number, rows] : lines) {
        std::ranges::sort(rows, {}, &publish::Line::stage);
        canvas.label(
            0, y + 13,
            fmt::format("Line {}: {}", number, counted(rows.front().with_line, "patient")));
        canvas.box({kLeft, y, kBar, kRow - 6}, kNeutral);
        double total = 0;
        for (const publish::Line& row : rows) total += row.share;
        double x = kLeft;
        for (const publish::Line& row : rows) {
            const double width = kBar * row.share / std::max(total, 1.0);
            std::string words = fmt::format("{}: {}", row.stage + 1, percent(row.share));
            canvas.begin_part(
                fmt::format("Stage {} ({})", words, counted(row.patients, "patient")));
            if (text_width(words, 13) + 4 > width)
                words = width > 17 ? std::to_string(row.stage + 1) : "";
            canvas.tile({x, y, width, kRow - 6}, swatch(row.stage), words);
            canvas.end_part();
            seen.insert(row.stage);
            x += width;
        }
        y += kRow;
    }
    y = draw_key(canvas, 0, y + 4, summary, std::vector(seen.begin(), seen.end()), 3);
    y = canvas.note(0, y, 900,
                    "Each bar divides the patients who have so many lines by the stage of that "
                    "line. Grey: rarer stages." +
                        note_on_names(summary));
    return canvas.svg(3 * kKeyWidth, y, "Lines of therapy: " + title_of(population));
}

std::string describe_times(const Summary& summary, int stage) {
    std::string text;
    for (const StageTimes& row : summary.study.times) {
        if (row.group != 0 || row.stage != stage || summary.time_scale == TimeScale::none) continue;
        if (row.to_reach.median)
            text += " Median time to reach it: " +
                    format_gap(row.to_reach.median->time, summary.time_scale) + ".";
        if (row.in_stage.median)
            text +=
                fmt::format(" Median time {}: {}.",
                            summary.has_lines ? "on that line" : "from then until another stage",
                            format_gap(row.in_stage.median->time, summary.time_scale));
    }
    return text;
}

}  // namespace pathsweep::report
