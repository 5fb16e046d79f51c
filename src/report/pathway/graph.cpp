#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/output/graphviz.hpp"
#include "report/output/palette.hpp"
#include "report/output/text.hpp"
#include "report/pathway/figures.hpp"
#include "report/pathway/selection.hpp"

namespace pathsweep::report {
namespace {

constexpr std::size_t kLettersInLine = 32;
/// In a figure of more stages than this, a stage goes by its first code alone.
constexpr std::size_t kRoomForNames = 9;

std::string node_id(int stage) {
    if (stage == kStart) return "start";
    return stage == kEnd ? "end" : fmt::format("stage{}", stage + 1);
}

std::string stage_node(int index, const Stage& stage, bool brief) {
    std::string name;
    for (const std::string& code : stage.name) {
        std::string_view indent;
        for (const std::string& line : wrap(code, kLettersInLine)) {
            name += fmt::format(R"({}{}<br align="left"/>)", indent, escape_label(line));
            indent = "    ";
        }
        if (brief) break;
    }
    const auto [fill, ink] = swatch(index);
    return fmt::format(
        R"(  {} [tooltip="Stage {}" label=<<table border="1" color="{}" bgcolor="white" )"
        R"(cellborder="0" cellspacing="0" cellpadding="4"><tr>)"
        R"(<td rowspan="2" width="26" bgcolor="{}"><font color="{}"><b>{}</b></font></td>)"
        R"(<td align="left" width="130">{}</td></tr><tr><td align="left">)"
        R"(<font point-size="10" color="{}">{}</font></td></tr></table>>];)"
        "\n",
        node_id(index), index + 1, kFaintInk, fill, ink, index + 1, name, kFaintInk,
        counted(*stage.patients, "patient"));
}

std::string arrow(const Move& move, const Summary& summary) {
    std::string label = counted(move.patients, "patient");
    if (move.median_gap) label += "<br/>" + format_gap(move.median_gap->time, summary.time_scale);
    const double share = std::min(1.0, static_cast<double>(move.patients) / *summary.patients);
    const double width = 1 + std::round(8 * share) / 2;
    std::string look;
    if (move.weight) {
        look = fmt::format(R"(color="{0}" fontcolor="{0}" penwidth={1} weight=4)", kInk, width);
    } else if (move.from == kStart || move.to == kEnd) {
        look = fmt::format("penwidth={}", (1 + width) / 2);
    } else {
        look = "style=dashed";
    }
    // Stages are numbered in their usual order, and a return should not overturn it.
    const bool returns = !move.weight && move.to >= 0 && move.to < move.from;
    return fmt::format(
        R"(  {} -> {} [{} label=<<table border="0" cellpadding="4"><tr><td>{}</td></tr></table>>{}];)"
        "\n",
        node_id(returns ? move.to : move.from), node_id(returns ? move.from : move.to), look, label,
        returns ? " dir=back" : "");
}

}  // namespace

std::string pathway_dot(const Summary& summary) {
    std::string dot = fmt::format(
        R"(digraph pathway {{
  graph [bgcolor="white" nodesep=0.3 ranksep=0.25 pad=0.1];
  node [shape=plain fontname="Helvetica" fontsize=11 fontcolor="{0}"];
  edge [fontname="Helvetica" fontsize=10 fontcolor="{1}" color="#9aa5b1" arrowsize=0.7];
  start [label="Start of record" shape=box style="rounded,filled" color="{2}" height=0.35];
  end [label="End of record" shape=box style="rounded,filled" color="{2}" height=0.35];
  {{rank=source; start}}
  {{rank=sink; end}}
)",
        kInk, kFaintInk, kNeutral);
    const std::vector<int> stages = drawn_stages(summary);
    for (const int stage : stages) {
        dot += stage_node(stage, summary.stages[stage], stages.size() > kRoomForNames);
    }
    for (const Move& move : drawn_moves(summary)) dot += arrow(move, summary);
    return dot + "}\n";
}

}  // namespace pathsweep::report
