#include "report/pathway/doubts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "report/output/text.hpp"

namespace pathsweep::report {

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
    std::vector<std::size_t> unsteady;
    for (std::size_t stage = 0; stage < summary.stages.size(); ++stage) {
        if (is_unsteady(summary.stages[stage])) unsteady.push_back(stage + 1);
    }
    if (!unsteady.empty()) {
        sentences.push_back(fmt::format(
            "Not firm: {} {}. When the stages are found again, {} events are grouped in other "
            "ways. Read this as one of several possible descriptions.",
            unsteady.size() == 1 ? "stage" : "stages", fmt::join(unsteady, ", "),
            unsteady.size() == 1 ? "its" : "their"));
    }
    return sentences;
}

}  // namespace pathsweep::report
