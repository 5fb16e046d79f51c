#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/automata/figures.hpp"
#include "report/output/canvas.hpp"

namespace pathsweep::report {

std::string bic_svg(const publish::AutomataSummary& summary) {
    constexpr Box kPlot{.x = 90, .y = 30, .width = 520, .height = 190};
    const auto [least, most] = std::ranges::minmax(summary.bic);
    const std::size_t counts = summary.bic.size();
    const auto x = [&](std::size_t count) { return kPlot.x + kPlot.width * count / counts; };
    const auto y = [&](double bic) {
        return kPlot.y + kPlot.height * (most - bic) / std::max(most - least, 1.0);
    };
    const double foot = kPlot.y + kPlot.height;
    Canvas canvas;
    canvas.text(kPlot.x - 8, 10, "BIC", "end", kFaintInk);
    for (const double bic : {least, (least + most) / 2, most}) {
        canvas.path(fmt::format("M{} {:.1f}h{}", kPlot.x, y(bic), kPlot.width), kNeutral);
        canvas.text(kPlot.x - 8, y(bic), with_commas(std::llround(bic)), "end", kFaintInk);
    }
    std::string curve;
    for (std::size_t count = 1; count <= counts; ++count) {
        curve += fmt::format("{}{:.1f} {:.1f}", count == 1 ? 'M' : 'L', x(count),
                             y(summary.bic[count - 1]));
        if (count == 1 || counts <= 12 || count % 5 == 0) {
            canvas.text(x(count), foot + 18, std::to_string(count), "middle", kFaintInk);
        }
    }
    canvas.path(curve, kFaintInk);
    for (std::size_t count = 1; count <= counts; ++count) {
        const bool chosen = count == summary.groups;
        const double height = y(summary.bic[count - 1]);
        canvas.disc(x(count), height, chosen ? 6 : 2.5, chosen ? kTargetFill : kInk);
        if (chosen) canvas.text(x(count) + 8, height - 15, counted(count, "group"), "start");
    }
    canvas.text(kPlot.x + kPlot.width / 2, foot + 38, "Number of groups", "middle", kFaintInk);
    return canvas.svg(kPlot.x + kPlot.width + 70, foot + 52, "BIC by the number of groups");
}

}  // namespace pathsweep::report
