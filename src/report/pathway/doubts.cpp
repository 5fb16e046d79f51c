#include "report/pathway/doubts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "report/output/text.hpp"

namespace pathsweep::report {
namespace {

/// Tells whether further fits divide the stages or join them, if they have other numbers of them.
std::string other_counts(const Summary& summary) {
    const auto [fewest, most] = std::ranges::minmax(summary.checks, {}, &Agreement::stages);
    if (fewest.stages == most.stages && most.stages == std::ssize(summary.stages)) return "";
    return fmt::format(", with {}{} in all where this fit has {}",
                       fewest.stages == most.stages ? "" : fmt::format("{} to ", fewest.stages),
                       counted(most.stages, "stage"), summary.stages.size());
}

}  // namespace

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
    const auto is_edge = [](const Move& move) { return move.weight.has_value(); };
    if (!summary.without_order && summary.stages.size() > 1 &&
        std::ranges::none_of(summary.moves, is_edge)) {
        sentences.emplace_back(
            "No move between two stages is common and one-sided enough to show a direction. Read "
            "this as a list of stages, and not as a pathway.");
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
            "ways{}. Read this as one of several possible descriptions.",
            unsteady.size() == 1 ? "stage" : "stages", fmt::join(unsteady, ", "),
            unsteady.size() == 1 ? "its" : "their", other_counts(summary)));
    }
    return sentences;
}

}  // namespace pathsweep::report
