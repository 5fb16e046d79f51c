// One patient's trajectory as in the paper's Figures 1 to 4. Both forms are rows of columns, so
// they need no layout engine.

#include <fmt/format.h>

#include <algorithm>

#include "report/automata/figures.hpp"
#include "report/output/canvas.hpp"

namespace pathsweep::report {
namespace {

using automata::Encounter;

constexpr std::size_t kMostEncounters = 100;
constexpr std::size_t kMostSymbols = 12;
constexpr std::size_t kSymbolLetters = 24;
constexpr double kSymbolRow = 34;
constexpr double kTimeline = 30;
constexpr double kSymbolsTop = 84;
constexpr double kStateRadius = 13;
constexpr double kGutter = 56;

struct EncounterColumn {
    const Encounter* encounter = nullptr;
    std::vector<std::string> labels;
    double left = 0;
    double width = 0;

    [[nodiscard]] double right() const { return left + width; }
    [[nodiscard]] double middle() const { return left + width / 2; }
};

void arrowhead(Canvas& canvas, double x, double y) {
    canvas.path(fmt::format("M{:.1f} {:.1f}l-7 -3v6z", x, y), kFaintInk, kFaintInk);
}

/// The time from each encounter to the next, over the points `x_of`.
template <class Place>
void draw_timeline(Canvas& canvas, const std::vector<EncounterColumn>& columns, TimeScale scale,
                   const Place& x_of) {
    if (scale == TimeScale::none) return;
    for (std::size_t at = 1; at < columns.size(); ++at) {
        const double from = x_of(columns[at - 1]);
        const double to = x_of(columns[at]);
        const double gap =
            columns[at].encounter->first_time - columns[at - 1].encounter->first_time;
        canvas.path(fmt::format("M{:.1f} {}H{:.1f}", from, kTimeline, to), kFaintInk);
        canvas.text((from + to) / 2, kTimeline - 13, format_gap(gap, scale));
    }
    for (const EncounterColumn& column : columns) canvas.disc(x_of(column), kTimeline, 3, kInk);
}

void note_repeats(Canvas& canvas, double x, const EncounterColumn& column) {
    if (column.encounter->repeats == 1) return;
    canvas.text(x, kTimeline + 18, fmt::format("×{}", column.encounter->repeats), "middle",
                kFaintInk);
}

/// A state for each symbol, and a way from each to all those of the next encounter.
Canvas draw_nfa(const std::vector<EncounterColumn>& columns, TimeScale scale, bool ends_at_target) {
    Canvas canvas;
    draw_timeline(canvas, columns, scale,
                  [](const EncounterColumn& column) { return column.middle(); });
    for (std::size_t at = 0; at < columns.size(); ++at) {
        const EncounterColumn& column = columns[at];
        note_repeats(canvas, column.middle(), column);
        const bool is_target = ends_at_target && at + 1 == columns.size();
        for (std::size_t row = 0; row < column.labels.size(); ++row) {
            const double y = kSymbolsTop + kSymbolRow * row;
            for (std::size_t from = 0; at > 0 && from < columns[at - 1].labels.size(); ++from) {
                canvas.path(fmt::format("M{:.1f} {}L{:.1f} {}", columns[at - 1].right(),
                                        kSymbolsTop + kSymbolRow * from, column.left - 7, y),
                            "#9aa5b1");
            }
            if (at > 0) arrowhead(canvas, column.left, y);
            canvas.tile({column.left, y - kStateRadius, column.width, 2 * kStateRadius},
                        is_target ? Swatch{kTargetFill, "#ffffff"} : Swatch{kNeutral, kInk},
                        column.labels[row]);
        }
    }
    return canvas;
}

/// A state for each encounter, and a way into it for each of its symbols.
Canvas draw_dfa(const std::vector<EncounterColumn>& columns, TimeScale scale, bool ends_at_target) {
    const auto x_of = [](const EncounterColumn& column) { return column.right() + kGutter / 2; };
    Canvas canvas;
    draw_timeline(canvas, columns, scale, x_of);
    canvas.disc(columns.front().left - kGutter / 2, kSymbolsTop, kStateRadius, kNeutral);
    for (std::size_t at = 0; at < columns.size(); ++at) {
        const EncounterColumn& column = columns[at];
        const double from = column.left - kGutter / 2 + kStateRadius;
        const double to = x_of(column) - kStateRadius;
        for (std::size_t row = 0; row < column.labels.size(); ++row) {
            const double y = kSymbolsTop + kSymbolRow * row;
            canvas.path(
                fmt::format("M{0:.1f} {1}Q{0:.1f} {2} {3:.1f} {2}H{4:.1f}Q{5:.1f} {2} "
                            "{5:.1f} {1}",
                            from, kSymbolsTop, y, column.left + 8, column.right() - 8, to - 7),
                kFaintInk);
            canvas.text(column.middle(), y - 11, column.labels[row]);
        }
        arrowhead(canvas, to, kSymbolsTop);
        note_repeats(canvas, x_of(column), column);
        const bool is_last = at + 1 == columns.size();
        const bool is_target = is_last && ends_at_target;
        if (is_last) canvas.disc(x_of(column), kSymbolsTop, kStateRadius + 3, "none", kFaintInk);
        canvas.disc(x_of(column), kSymbolsTop, kStateRadius, is_target ? kTargetFill : "#ffffff",
                    kFaintInk);
        canvas.text(x_of(column), kSymbolsTop, std::to_string(at + 1), "middle",
                    is_target ? "#ffffff" : kInk);
    }
    return canvas;
}

}  // namespace

PatientFigures patient_figures(const std::vector<Encounter>& encounters,
                               const publish::AutomataSummary& summary) {
    const TimeScale scale = summary.time_scale;
    PatientFigures figures{.is_cut = encounters.size() > kMostEncounters};
    const bool ends_at_target = !summary.options.cohort.target.empty() && !figures.is_cut;
    std::vector<EncounterColumn> columns;
    std::size_t rows = 0;
    double left = kGutter;
    for (std::size_t at = 0; at < std::min(encounters.size(), kMostEncounters); ++at) {
        EncounterColumn& column =
            columns.emplace_back(EncounterColumn{.encounter = &encounters[at], .left = left});
        for (const Symbol symbol : encounters[at].symbols) {
            column.labels.push_back(shorten(summary.titles[symbol], kSymbolLetters));
        }
        if (const std::size_t symbols = column.labels.size(); symbols > kMostSymbols) {
            column.labels.resize(kMostSymbols);
            column.labels.back() = fmt::format("and {} more", symbols - kMostSymbols + 1);
            figures.is_cut = true;
        }
        for (const std::string& label : column.labels) {
            column.width = std::max({column.width, 40.0, 16 + 7.0 * label.size()});
        }
        rows = std::max(rows, column.labels.size());
        left = column.right() + kGutter;
    }
    const double height = kSymbolsTop + kSymbolRow * rows - 8;
    figures.nfa = draw_nfa(columns, scale, ends_at_target).svg(left, height, "NFA");
    figures.dfa = draw_dfa(columns, scale, ends_at_target).svg(left, height, "DFA");
    return figures;
}

}  // namespace pathsweep::report
