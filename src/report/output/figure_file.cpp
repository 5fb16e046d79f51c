#include "report/output/figure_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "report/output/canvas.hpp"
#include "report/output/graphviz.hpp"

namespace pathsweep::report {
namespace {

Point size_of(const std::string& svg) {
    constexpr std::string_view kBeforeView = "viewBox=\"";
    std::istringstream view(svg.substr(svg.find(kBeforeView) + kBeforeView.size(), 64));
    Point origin;
    Point size;
    view >> origin.x >> origin.y >> size.x >> size.y;
    return size;
}

}  // namespace

std::string figure_file(const std::string& svg, const publish::Edition& edition,
                        std::string_view key) {
    constexpr double kLeastWidth = 400;
    constexpr double kLongestLine = 900;
    constexpr double kMargin = 8;
    // The statement's other sentences are about files that the figure's reader does not have.
    const std::string rounding =
        edition.is_exact ? "" : edition.statement.substr(0, edition.statement.find(". ") + 1);
    if (key.empty() && rounding.empty()) return svg;

    const Point size = size_of(svg);
    const double width = std::max(size.x, kLeastWidth);
    Canvas canvas;
    double y = size.y;
    for (const std::string_view words : {key, std::string_view(rounding)}) {
        if (words.empty()) continue;
        y = canvas.note(kMargin, y, std::min(width - 2 * kMargin, kLongestLine), words);
    }
    const std::size_t begin = svg.find('>', svg.find("<svg")) + 1;
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
        R"(width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" {2}>{3}{4}{5}</svg>)"
        "\n",
        width, y + 2, kLetteringOfCanvas, kBackdrop,
        std::string_view(svg).substr(begin, svg.rfind("</svg>") - begin), canvas.shapes());
}

}  // namespace pathsweep::report
