#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pathsweep::report {

/// As text inside one of DOT's HTML-like labels, `label=<...>`.
[[nodiscard]] std::string escape_label(std::string_view text);

/// The graph laid out by dot, as one <svg> element. Text is measured with Graphviz's own tables
/// for Helvetica, so the result is the same on every machine.
[[nodiscard]] std::string draw_graph(const std::string& dot);

struct Point {
    double x = 0;
    double y = 0;
};

/// Where dot puts a graph's parts, in points from the top left.
struct Layout {
    struct Arrow {
        std::vector<Point> curve;  ///< cubic Bézier segments, towards the tip, if it has one
        Point tip;
    };
    Point size;
    std::map<std::string, Point> centres;  ///< by node
    std::map<std::string, Arrow> arrows;   ///< by `id`
};

/// Every edge must have an id, and one arrowhead at most.
[[nodiscard]] Layout lay_out(const std::string& dot);

}  // namespace pathsweep::report
