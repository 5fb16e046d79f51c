// The pathway's figure. Graphviz places the boxes and routes the arrows, and they are drawn here.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <set>
#include <utility>

#include "report/output/cells.hpp"
#include "report/output/graphviz.hpp"
#include "report/pathway/boxes.hpp"
#include "report/pathway/doubts.hpp"
#include "report/pathway/figures.hpp"
#include "report/pathway/returns.hpp"

namespace pathsweep::report {
namespace {

constexpr double kMargin = 8;
constexpr double kLeastFigureWidth = 560;
constexpr Point kTerminal{132, 26};
constexpr std::string_view kFaintArrow = "#8793a1";

std::string node_id(int stage) {
    if (stage == kStart) return "start";
    return stage == kEnd ? "end" : fmt::format("stage{}", stage + 1);
}

std::string edge_id(const Move& move) { return node_id(move.from) + "_" + node_id(move.to); }

/// Each move that any population has, the commonest first.
std::vector<Move> all_of(const std::vector<std::vector<Move>>& arrows) {
    std::vector<Move> moves;
    std::set<std::string> seen;
    for (const Move& move : arrows | std::views::join) {
        if (seen.insert(edge_id(move)).second) moves.push_back(move);
    }
    std::ranges::stable_sort(moves, std::greater(), &Move::patients);
    return moves;
}

/// With room for a heading, and wide enough for the notes.
Layout with_margins(Layout layout) {
    const double width = std::max(layout.size.x + 2 * kMargin, kLeastFigureWidth);
    const Point origin{(width - layout.size.x) / 2, 30};
    const auto shift = [&](Point& point) { point = {origin.x + point.x, origin.y + point.y}; };
    for (auto& [id, centre] : layout.centres) shift(centre);
    for (auto& [id, arrow] : layout.arrows) {
        std::ranges::for_each(arrow.curve, shift);
        shift(arrow.tip);
    }
    layout.size = {width, origin.y + layout.size.y};
    return layout;
}

void draw_curve(Canvas& canvas, const std::vector<Point>& curve, std::string_view ink,
                double width) {
    std::string steps;
    for (std::size_t at = 0; at < curve.size(); ++at) {
        steps += fmt::format("{}{:.0f} {:.0f}", at > 1 ? ' ' : "MC"[at], curve[at].x, curve[at].y);
    }
    canvas.line(steps, ink, width);
}

void draw_head(Canvas& canvas, const Layout::Arrow& arrow, std::string_view ink, double width) {
    const Point base = arrow.curve.back();
    const Point along{arrow.tip.x - base.x, arrow.tip.y - base.y};
    const double spread = (3 + width / 2) / std::max(std::hypot(along.x, along.y), 1.0);
    canvas.area(fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f} {:.1f} {:.1f}z", arrow.tip.x, arrow.tip.y,
                            base.x - spread * along.y, base.y + spread * along.x,
                            base.x + spread * along.y, base.y - spread * along.x),
                ink, 1);
}

class Drawing {
public:
    Drawing(const Summary& summary, const Detail& detail)
        : summary_(summary),
          detail_(detail),
          members_(members_at(summary, detail.level)),
          boxes_(summary, detail) {}

    [[nodiscard]] std::string dot(const std::vector<std::vector<Move>>& arrows) const {
        // The limits on its iterations keep dot from taking seconds over a crowded figure.
        std::string text = fmt::format(
            R"(digraph pathway {{
  graph [nodesep=0.14 ranksep=0.24 nslimit=4 mclimit=0.5];
  node [shape=box fixedsize=true fontname="Helvetica" fontsize=11];
  edge [fontname="Helvetica" fontsize=11 arrowsize=0.8];
  start [label="First event" width={0:.2f} height={1:.2f}];
  end [label="No further event" width={0:.2f} height={1:.2f}];
  {{rank=source; start}}
  {{rank=sink; end}}
)",
            kTerminal.x / 72, kTerminal.y / 72);
        for (int stage = 0; stage < std::ssize(members_); ++stage) {
            if (members_[stage].empty()) continue;
            const Point size = boxes_.size_of(stage);
            text += fmt::format("  {} [width={:.2f} height={:.2f} label=\"{}\"];\n", node_id(stage),
                                size.x / 72, size.y / 72, boxes_.dot_label(stage));
        }
        const std::vector<Move> moves = all_of(arrows);
        const Returns returns = find_returns(moves, summary_, detail_.level);
        for (const Move& move : moves)
            text += statements_of(move, returns.contains({move.from, move.to}));
        return text + "}\n";
    }

    [[nodiscard]] std::string svg(const Layout& layout, const Population& population,
                                  const std::vector<Move>& arrows) const {
        const double width = layout.size.x;
        Canvas canvas;
        canvas.label(kMargin, 12,
                     fmt::format("{}: {}", title_of(population), with_commas(population.patients)),
                     {.size = 13, .is_bold = true});
        for (const Move& move : arrows) draw_arrow(canvas, layout, move, population);
        for (const auto& [stage, words] :
             {std::pair{kStart, "First event"},
              {kEnd, summary_.has_lines ? "No further line" : "No further event"}}) {
            const Point centre = layout.centres.at(node_id(stage));
            canvas.tile(
                {centre.x - kTerminal.x / 2, centre.y - kTerminal.y / 2, kTerminal.x, kTerminal.y},
                {"#d5dae0", kInk}, words);
        }
        for (int stage = 0; stage < std::ssize(members_); ++stage) {
            if (members_[stage].empty()) continue;
            boxes_.draw(canvas, layout.centres.at(node_id(stage)), stage, population);
        }
        double y = layout.size.y + 14;
        for (const std::string& note : notes(population, arrows)) {
            y = canvas.note(kMargin, y, std::min(width - 2 * kMargin, 900.0), note);
        }
        return canvas.svg(width, y + 2, "The pathway: " + title_of(population));
    }

private:
    [[nodiscard]] std::vector<std::string> label_of(const Move& move) const {
        std::vector<std::string> lines{
            fmt::format("{} ({})", with_commas(move.patients), percent(move.share))};
        if (move.median_gap)
            lines.push_back((summary_.has_lines ? "after " : "gap ") +
                            format_gap(move.median_gap->time, summary_.time_scale));
        return lines;
    }

    [[nodiscard]] bool is_edge(const Move& move) const {
        const auto ends = [](const Move& one) { return std::pair(one.from, one.to); };
        const auto found = std::ranges::lower_bound(summary_.moves, ends(move), {}, ends);
        return detail_.level == 0 && found != summary_.moves.end() && ends(*found) == ends(move) &&
               found->weight;
    }

    /// Large enough for any population.
    [[nodiscard]] Point label_size(const Move& move) const {
        const bool has_gap = move.median_gap.has_value();
        double width = text_width(with_commas(*summary_.patients) + " (100%)", 11);
        if (has_gap && summary_.time_scale == TimeScale::seconds)
            width = std::max(
                width, text_width(summary_.has_lines ? "after 1,000 days" : "gap 1,000 days", 11));
        for (const std::string& line : label_of(move))
            width = std::max(width, text_width(line, 11));
        return {width + 4, has_gap ? 28.0 : 16.0};
    }

    /// The label is a node on the arrow's way. One beside it could be taken for a neighbour's.
    [[nodiscard]] std::string statements_of(const Move& move, bool returns) const {
        const std::string label = edge_id(move);
        const Point size = label_size(move);
        return fmt::format(
            fmt::runtime(returns ? "{0}  {3} -> {1} [id={1}_out weight={4} dir=back];\n  {1} -> "
                                   "{2} [id={1}_in weight={4} dir=none];\n"
                                 : "{0}  {2} -> {1} [id={1}_in weight={4} dir=none];\n  {1} -> {3} "
                                   "[id={1}_out weight={4}];\n"),
            fmt::format("  {} [width={:.2f} height={:.2f} color=none label=\"{}\"];\n", label,
                        size.x / 72, size.y / 72, fmt::join(label_of(move), "\\n")),
            label, node_id(move.from), node_id(move.to), is_edge(move) ? 4 : 1);
    }

    void draw_arrow(Canvas& canvas, const Layout& layout, const Move& move,
                    const Population& population) const {
        const bool is_inner = move.from != kStart && move.to != kEnd;
        const bool is_dark = detail_.level == 0 ? is_edge(move) : is_inner;
        const std::string_view ink = is_dark ? kInk : kFaintArrow;
        const double width = 1 + 3.5 * std::min(1.0, 1.0 * move.patients / population.patients);
        const auto name = [&](int stage) {
            if (stage < 0)
                return std::string(stage == kStart ? "the first event" : "no further event");
            return "stage " + numbers_of(members_[stage]);
        };
        const std::string id = edge_id(move);
        canvas.begin_part(fmt::format("From {} to {}", name(move.from), name(move.to)),
                          arrow_id(population, detail_.level, move));
        for (const char* half : {"_in", "_out"})
            draw_curve(canvas, layout.arrows.at(id + half).curve, ink, width);
        draw_head(canvas, layout.arrows.at(id + "_out"), ink, width);
        const Point centre = layout.centres.at(id);
        const Point size = label_size(move);
        canvas.box({centre.x - size.x / 2, centre.y - size.y / 2, size.x, size.y}, "#eef1f4",
                   "none");
        const std::vector<std::string> lines = label_of(move);
        for (std::size_t at = 0; at < lines.size(); ++at) {
            canvas.label(centre.x, centre.y + 12.5 * (at - (lines.size() - 1) / 2.0), lines[at],
                         {"middle", is_dark && at == 0 ? kInk : kFaintInk, 11});
        }
        canvas.end_part();
    }

    [[nodiscard]] std::vector<std::string> notes(const Population& population,
                                                 const std::vector<Move>& arrows) const {
        const bool lists_codes = std::ranges::any_of(summary_.stages, [](const Stage& stage) {
            return !stage.typical.empty() && stage.typical.front().text != stage.label;
        });
        std::string boxes = "Box: a stage, with the patients who are ever in it.";
        if (detail_.level > 0)
            boxes = "Box: joined stages, with the patients who are ever in any of them." +
                    note_on_names(summary_);
        if (detail_.level == 0 && lists_codes) {
            boxes += " Beside a code: the share of those patients who have it there";
            boxes += boxes_.have_times()
                         ? ", and the median time from their first event until they do."
                         : ".";
        }
        if (!lists_codes && boxes_.have_times() && !summary_.has_lines)
            boxes += " Its time is the median from their first event until they enter it.";
        if (detail_.level == 0 && !summary_.checks.empty()) {
            boxes += fmt::format(
                " Firmness is how much of a stage comes back when the stages are found again; "
                "under {} the box is dashed.",
                percent(kFirm));
        }
        std::string moves =
            "Arrow: the patients who go straight from one box to the other at least once, and "
            "their share of the box they leave. "
            "A patient can take several arrows from one box.";
        if (summary_.time_scale != TimeScale::none) {
            moves += summary_.has_lines
                         ? " Its time is the median from the start of the one line of therapy to "
                           "the start of the next"
                         : " The gap is the median time from the last event in the one to the "
                           "first in the other, whichever codes those are";
            moves += summary_.time_scale == TimeScale::number ? ", in the file’s own unit." : ".";
        }
        if (detail_.level == 0 &&
            std::ranges::any_of(arrows, [&](const Move& move) { return is_edge(move); })) {
            moves += summary_.edge_rule == graph::Rule::both_way
                         ? " Dark: moves between stages."
                         : " Dark: in the whole cohort, made clearly more often than the reverse.";
        }
        if (arrows.size() < population.traffic[detail_.level].moves.size() ||
            !summary_.edition.is_exact) {
            moves += summary_.edition.is_exact
                         ? " Rarer moves are not drawn."
                         : " Rarer moves, and any of " + summary_.edition.too_few +
                               " patients, are not drawn.";
        }
        return {boxes, moves};
    }

    const Summary& summary_;
    const Detail& detail_;
    std::vector<Step> members_;
    StageBoxes boxes_;
};

}  // namespace

PathwayFigures draw_pathway(const Summary& summary, const Detail& detail,
                            std::span<const Population* const> populations) {
    std::vector<std::vector<Move>> arrows;
    for (const Population* population : populations)
        arrows.push_back(drawn_moves(summary, *population, detail));
    const Drawing drawing(summary, detail);
    PathwayFigures figures{.dot = drawing.dot(arrows)};
    const Layout layout = with_margins(lay_out(figures.dot));
    for (std::size_t at = 0; at < populations.size(); ++at) {
        figures.svgs.push_back(drawing.svg(layout, *populations[at], arrows[at]));
    }
    return figures;
}

}  // namespace pathsweep::report
