#include "report/pathway/doubts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/output/text.hpp"

namespace pathsweep::report {

bool agrees(const Agreement& check) { return check.ami >= 0.8; }

std::vector<std::string> doubts(const Summary& summary) {
    std::vector<std::string> sentences;
    if (summary.without_order) {
        sentences.push_back(
            fmt::format("These records show no more order than shuffled ones would, so {}. Events "
                        "at one time have no order.",
                        summary.edge_rule == graph::Rule::evidence
                            ? "no edge is drawn"
                            : "any edge here may be the method's own making"));
    }
    const auto rejected = std::ranges::count_if(
        summary.stages, [](const Stage& stage) { return stage.certainty.value_or(1) < 0.5; });
    if (rejected > 0) {
        sentences.push_back(
            fmt::format("The records do not support so many stages: the model is under 50% certain "
                        "of {}. Ask for fewer.",
                        counted(rejected, "stage")));
    }
    if (!std::ranges::all_of(summary.checks, agrees)) {
        const Agreement worst = std::ranges::min(summary.checks, {}, &Agreement::ami);
        sentences.push_back(fmt::format(
            "Different seeds tell different stories. Another fit has {}, and agrees with this one "
            "at only {:.2f} out of 1. Read these stages as one of several possible descriptions.",
            counted(worst.stages, "stage"), std::max(worst.ami, 0.0)));
    }
    return sentences;
}

}  // namespace pathsweep::report
