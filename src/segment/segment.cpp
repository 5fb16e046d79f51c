#include "pathsweep/segment/segment.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/random.hpp"
#include "segment/guides.hpp"
#include "segment/labelled.hpp"
#include "segment/moves.hpp"
#include "segment/search.hpp"
#include "segment/view.hpp"

namespace pathsweep::segment {
namespace {

constexpr int kRefiningPasses = 8;
constexpr int kPassesFromLabels = 60;
constexpr double kTolerance = 1e-4;

Labels each_alone(std::size_t stages) {
    Labels groups(stages);
    std::iota(groups.begin(), groups.end(), 0);
    return groups;
}

/// The levels from one stage up to a fit's own count.
struct Merges {
    std::vector<Labels> groups;  ///< the group of each of the fit's stages
    std::vector<double> scores;
};

Merges merge_down(const Steps& steps, Candidate fit, int threads) {
    const Index stages = fit.counts.stages;
    Merges merges{std::vector(stages, each_alone(stages)), std::vector(stages, fit.score)};
    for (Index last = stages - 1; last > 0; --last) {
        Merge merged = best_merge(steps, fit, threads);
        Labels& coarser = merges.groups[last - 1] = merges.groups[last];
        std::ranges::replace(coarser, merged.dropped, merged.kept);
        std::ranges::replace(coarser, last, merged.dropped);
        fit = std::move(merged.fit);
        merges.scores[last - 1] = fit.score;
    }
    return merges;
}

std::vector<Level> describe_levels(const Steps& steps, const std::vector<double>& scores,
                                   std::size_t chosen) {
    std::vector<Level> levels(scores.size(), {.supported = true});
    for (std::size_t rung = 1; rung < levels.size(); ++rung) {
        const double gain = scores[rung] - scores[rung - 1];
        levels[rung].gain = gain / steps.size();
        levels[rung].supported = gain > least_gain(steps) || rung < chosen;
    }
    levels[chosen - 1].chosen = true;
    return levels;
}

/// From the search's sample to all the patients that are fitted.
Candidate refine(const Choice& choice) {
    const Steps& steps = choice.corpus.steps;
    const Counts& found = choice.fit.counts;
    if (steps.size() == choice.sample.size() || !choice.pins.empty()) return choice.fit;
    Candidate fit = from_posteriors(steps, posteriors(steps, found), found.parts);
    fit.counts.penalties = found.penalties;
    fit.counts.returns = found.returns;
    fit.losses = choice.fit.losses;
    improve(steps, fit, kRefiningPasses, kTolerance);
    return fit;
}

/// Makes `view` show `shown` stages, and returns all the levels that are known.
std::vector<Level> show_level(const Choice& choice, std::size_t shown, int threads, View& view) {
    const std::size_t chosen = view.chosen.stages;
    // For each level up to the one shown, the group of each stage of the finest fit.
    Candidate top = choice.fit;
    // Merged fits are free of the pins, and their scores are compared with this one's.
    if (!choice.pins.empty()) improve(choice.sample, top, kRefiningPasses, kTolerance);
    auto [groups, scores] = merge_down(choice.sample, std::move(top), threads);
    groups.resize(std::min(shown, chosen));
    view.groups = groups.back();
    Splitter splitter(choice.sample, threads, true);
    for (Candidate finer = choice.fit; groups.size() < shown;) {
        Split next = splitter.next(finer);
        finer = std::move(next.fit);
        view.finer.push_back({finer.counts, next.stage});
        for (Labels& level : groups) level.push_back(level[next.stage]);
        groups.push_back(each_alone(finer.counts.stages));
    }

    std::vector<Level> levels =
        describe_levels(choice.sample, choice.scores.empty() ? scores : choice.scores, chosen);
    levels.resize(std::max(levels.size(), shown));
    for (std::size_t level = 0; level < shown; ++level) {
        Labels& of_shown = levels[level].groups = Labels(shown);
        for (std::size_t stage = 0; stage < groups.back().size(); ++stage) {
            of_shown[groups.back()[stage]] = groups[level][stage];
        }
    }
    return levels;
}

/// Numbers the stages from the largest. Those past kMostStages become unknown.
Labels largest_stages(Labels labels) {
    std::vector<std::size_t> sizes(stage_count(labels));
    for (const int label : labels) ++sizes[label];
    Labels by_size = each_alone(sizes.size());
    std::ranges::stable_sort(by_size, std::greater(), [&](int label) { return sizes[label]; });
    Labels ranks(sizes.size(), kUnknownStage);
    for (int rank = 0; rank < std::min<int>(ranks.size(), kMostStages); ++rank)
        ranks[by_size[rank]] = rank;
    for (std::int32_t& label : labels) label = ranks[label];
    return labels;
}

}  // namespace

Fit fit(const EventLog& events, const Options& options, const Run& run, const Guide& guide) {
    const int guided_stages = std::max(stage_count(guide.pins), stage_count(guide.examples));
    if (const int most = std::max(run.stages.value_or(0), guided_stages); most > kMostStages) {
        throw InputError("", "segment cannot find " + std::to_string(most) + " stages",
                         "ask for at most " + std::to_string(kMostStages));
    }
    if (run.stages && guided_stages > 0) {
        throw InputError("", "a number of stages cannot be combined with pins or examples",
                         "leave out --stages, and join stages with --names");
    }
    const std::vector<std::size_t> patients =
        sample_patients(events, run.patient_share, derive_seed(run.seed, "fit"));
    const bool has_examples = stage_count(guide.examples) > 0;
    Choice choice = has_examples ? learn_from_examples(events, patients, guide, options, run)
                                 : choose_stages(events, patients, options, run);
    if (guided_stages > 0 && !has_examples) apply_pins(events, guide.pins, choice);

    Candidate refined = refine(choice);
    View view{
        .reading = choice.corpus.reading, .chosen = std::move(refined.counts), .pins = choice.pins};
    const Index stages = view.chosen.stages;
    view.spans = has_examples || !choice.pins.empty()
                     ? choice.spans
                     : learn_spans(events, choice.sample, view.chosen);
    Fit result{.loss_curve = std::move(refined.losses)};
    if (guided_stages > 0) {
        view.groups = each_alone(stages);
    } else {
        result.levels = show_level(choice, run.stages.value_or(stages), run.threads, view);
    }
    result.model = to_matrices(view);
    return result;
}

NamedMatrices fit_from_labels(const EventLog& events, const Labels& labels, std::uint64_t seed) {
    const auto [reading, steps] =
        read_by_visit(events, sample_patients(events, 1, derive_seed(seed, "fit")), true);
    const Labels largest = largest_stages(labels);
    Candidate fit = from_labels(steps, largest, stage_count(largest), {});
    improve(steps, fit, kPassesFromLabels, kTolerance);
    return to_matrices(
        {.reading = reading, .chosen = fit.counts, .groups = each_alone(fit.counts.stages)});
}

}  // namespace pathsweep::segment
