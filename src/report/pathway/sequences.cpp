#include "report/pathway/sequences.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "report/pathway/figures.hpp"

namespace pathsweep::report {
namespace {

constexpr double kWidth = 3 * kKeyWidth;
constexpr std::size_t kMostStays = 20;
constexpr std::size_t kTimelines = 12;

struct Stay {
    int stage = 0;
    double start = 0;
};

struct Row {
    Sequence sequence;
    std::vector<Stay> stays;

    [[nodiscard]] double length() const { return sequence.marks.back().time; }
};

/// A line has room for one stage at a time, so each visit goes by the stage of most of its events.
std::vector<Stay> stays_of(const Sequence& sequence) {
    std::vector<Stay> stays;
    for (auto first = sequence.marks.begin(); first != sequence.marks.end();) {
        const auto last = std::ranges::upper_bound(first, sequence.marks.end(), first->time, {},
                                                   &Sequence::Mark::time);
        const int stage = std::ranges::max_element(first, last, {}, &Sequence::Mark::events)->stage;
        if (stays.empty() || stays.back().stage != stage) stays.push_back({stage, first->time});
        first = last;
    }
    return stays;
}

std::string time_text(double time, const Summary& summary) {
    if (time == 0) return "0";
    return format_gap(time, summary.time_scale) +
           (summary.time_scale == TimeScale::none ? " events" : "");
}

std::string index_plot(const std::vector<Row>& rows, std::size_t records, const Summary& summary) {
    constexpr Box kByOrder{0, 44, 360, 600};
    constexpr Box kByTime{400, 44, kWidth - 440, 600};
    const double line = std::min(kByOrder.height / rows.size(), 12.0);
    std::vector<double> lengths;
    std::size_t most_stays = 1;
    for (const Row& row : rows) {
        lengths.push_back(row.length());
        most_stays = std::clamp(row.stays.size(), most_stays, kMostStays);
    }
    std::ranges::sort(lengths);
    const double longest =
        lengths[lengths.size() * 9 / 10] > 0 ? lengths[lengths.size() * 9 / 10] : 1;
    const auto x = [&](double time) {
        return kByTime.x + kByTime.width * std::sqrt(std::min(time / longest, 1.0));
    };

    // One path for each stage keeps the file small.
    std::map<int, std::string> shapes;
    const auto add = [&](int stage, double left, double right, double top) {
        shapes[stage] +=
            fmt::format("M{:.0f} {:.1f}H{:.0f}v{:.1f}H{:.0f}z", left, top, right, line, left);
    };
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const std::vector<Stay>& stays = rows[at].stays;
        const double top = kByOrder.y + line * at;
        double drawn_to = 0;
        for (std::size_t step = 0; step < stays.size(); ++step) {
            const double cell = kByOrder.width / most_stays;
            if (step < most_stays) add(stays[step].stage, cell * step, cell * (step + 1), top);
            const bool is_last = step + 1 == stays.size();
            const double end =
                std::round(is_last ? x(rows[at].length()) + 3 : x(stays[step + 1].start));
            if (stays[step].start > longest || end <= drawn_to) continue;
            add(stays[step].stage, x(stays[step].start), drawn_to = end, top);
        }
    }
    Canvas canvas;
    canvas.label(0, 10,
                 rows.size() == records
                     ? counted(records, "record")
                     : fmt::format("A random {} of {}", rows.size(), counted(records, "record")),
                 {.size = 13, .is_bold = true});
    canvas.label(0, 32, fmt::format("Stages in their order, up to {}", most_stays));
    canvas.label(kByTime.x, 32, "Time since the first event (square-root scale)");
    for (const auto& [stage, steps] : shapes) canvas.area(steps, swatch(stage).fill, 1);
    const double bottom = kByOrder.y + line * rows.size();
    for (const double part : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        const double time = longest * part * part;
        canvas.line(fmt::format("M{:.0f} {:.0f}v5", x(time), bottom), kFaintInk, 1);
        canvas.label(x(time), bottom + 14, time_text(time, summary), {"middle", kFaintInk, 11});
    }
    double y = draw_key(canvas, 0, bottom + 28, summary, listed_stages(summary), 3);
    y = canvas.note(
        0, y, 900,
        "Each line is one record, and they are sorted by their stages. A visit goes by the stage "
        "of most of its events, "
        "which lasts until the next visit. The longest tenth of the records are cut off." +
            note_on_names(summary));
    return canvas.svg(kWidth, y, "Sequence index plot");
}

/// A lane for each stage. Returns the height at which it ends.
double draw_timeline(Canvas& canvas, double y, const Row& row, const Summary& summary) {
    constexpr double kLane = 28;
    constexpr double kLeft = kKeyWidth + 10;
    constexpr double kLength = kWidth - kLeft - 40;
    canvas.label(0, y + 10, "Patient " + shorten(row.sequence.patient, 80),
                 {.size = 13, .is_bold = true});
    std::map<int, double> lanes;
    for (const Sequence::Mark& mark : row.sequence.marks) lanes[mark.stage];
    y += 22;
    for (auto& [stage, middle] : lanes) {
        middle = std::exchange(y, y + kLane) + kLane / 2;
        draw_stage_name(canvas, 0, middle, summary, stage);
        canvas.line(fmt::format("M{} {}h{}", kLeft, middle, kLength), kNeutral, 1);
    }
    const auto x = [&](double time) {
        return kLeft + (time > 0 ? kLength * time / row.length() : 0);
    };
    std::set<std::pair<int, long>> taken;
    for (const auto& [time, stage, events, codes] : row.sequence.marks) {
        if (!taken.emplace(stage, std::lround(x(time) / 3)).second) continue;
        canvas.begin_part(shorten(
            fmt::format(
                "At {}: {}{}", time_text(time, summary), fmt::join(codes, "; "),
                events > codes.size() ? fmt::format("; and {} more", events - codes.size()) : ""),
            200));
        canvas.disc(x(time), lanes[stage], 4.5, swatch(stage).fill, "#ffffff");
        canvas.end_part();
    }
    for (const double part : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        if (part > 0 && row.length() == 0) break;
        canvas.label(x(part * row.length()), y + 6, time_text(part * row.length(), summary),
                     {"middle", kFaintInk, 11});
    }
    return y + 24;
}

}  // namespace

Files draw_sequences(std::vector<Sequence> sample, std::size_t records, const Summary& summary) {
    std::vector<Row> rows;
    for (Sequence& sequence : sample) {
        std::vector<Stay> stays = stays_of(sequence);
        rows.push_back({std::move(sequence), std::move(stays)});
    }
    std::ranges::stable_sort(rows, {}, &Row::length);
    std::ranges::stable_sort(rows, [](const Row& one, const Row& other) {
        return std::ranges::lexicographical_compare(one.stays, other.stays, {}, &Stay::stage,
                                                    &Stay::stage);
    });
    Canvas canvas;
    double y = 0;
    const std::size_t drawn = std::min(rows.size(), kTimelines);
    for (std::size_t at = 0; at < drawn; ++at)
        y = draw_timeline(canvas, y, rows[(2 * at + 1) * rows.size() / (2 * drawn)], summary);
    y = canvas.note(0, y, 900,
                    "Each patient has a time scale of their own, from their first event. Of marks "
                    "that would cover each other, the first is drawn.");
    return {{"sequences", index_plot(rows, records, summary)},
            {"timelines", canvas.svg(kWidth, y, "Single patients’ timelines")}};
}

}  // namespace pathsweep::report
