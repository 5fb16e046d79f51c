#include <algorithm>

#include "pathsweep/core/parallel.hpp"
#include "segment/guides.hpp"
#include "segment/labelled.hpp"

namespace pathsweep::segment {
namespace {

constexpr int kRelabellings = 2;
constexpr int kPassesFromExamples = 8;
constexpr std::size_t kFolds = 5;
/// Few examples judge a recipe roughly, so another must beat the plainest by this much.
constexpr double kMargin = 0.05;

/// One way to learn from examples. Which is best depends on the records, so the examples choose.
struct Recipe {
    const Corpus* corpus = nullptr;
    /// EM on all records. It gains where the model describes them, and drifts off where it does
    /// not.
    bool maximises_likelihood = false;
};

bool has_example(const EventLog& events, const Labels& examples, std::size_t patient) {
    const auto [first, end] = events.record(patient);
    return std::any_of(examples.begin() + first, examples.begin() + end,
                       [](std::int32_t stage) { return stage != kUnknownStage; });
}

/// Learns from the `taught` patients alone, and then from all, as that model labels them.
Counts learn(const EventLog& events, const Labels& examples, std::span<const std::size_t> taught,
             const Recipe& recipe, Index stages, const Parts& parts) {
    const Steps known = make_steps(events, recipe.corpus->reading, taught);
    const Counts taught_counts = fit_known_stages(known, examples, stages, parts).counts;
    const Steps all = with_known_stages(recipe.corpus->steps, examples);
    Candidate fit{.counts = taught_counts};
    for (int round = 0; round < kRelabellings; ++round) {
        fit = fit_known_stages(all, event_stages(events, all, fit.counts), stages, parts);
        if (recipe.maximises_likelihood) improve(all, fit, kPassesFromExamples);
    }
    return fit.counts;
}

/// By cross-validation over the taught patients: the share of a stage's examples that are given
/// that stage, averaged over the stages.
double mean_recall(const EventLog& events, const Labels& examples,
                   std::span<const std::size_t> taught, const Recipe& recipe, Index stages,
                   const Parts& parts) {
    const std::size_t folds = std::min(kFolds, taught.size());
    Eigen::ArrayXd right = Eigen::ArrayXd::Zero(stages);
    Eigen::ArrayXd all = Eigen::ArrayXd::Zero(stages);
    for (std::size_t fold = 0; folds > 1 && fold < folds; ++fold) {
        std::vector<std::size_t> shown;
        std::vector<std::size_t> hidden;
        Labels fewer = examples;
        for (std::size_t index = 0; const std::size_t patient : taught) {
            const bool hides = index++ % folds == fold;
            (hides ? hidden : shown).push_back(patient);
            const auto [first, end] = events.record(patient);
            if (hides) std::fill(fewer.begin() + first, fewer.begin() + end, kUnknownStage);
        }
        const Labels found =
            event_stages(events, make_steps(events, recipe.corpus->reading, hidden),
                         learn(events, fewer, shown, recipe, stages, parts));
        for (std::size_t event = 0; event < found.size(); ++event) {
            if (found[event] == kUnknownStage || examples[event] == kUnknownStage) continue;
            ++all[examples[event]];
            right[examples[event]] += found[event] == examples[event] ? 1 : 0;
        }
    }
    // A stage with only a few examples would add mostly noise.
    return (right / (all + kFolds)).sum() / std::max((all / (all + kFolds)).sum(), 1e-9);
}

}  // namespace

Choice learn_from_examples(const EventLog& events, std::span<const std::size_t> patients,
                           const Guide& guide, const Options& options, const Run& run) {
    std::vector<std::size_t> taught;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        if (has_example(events, guide.examples, patient)) taught.push_back(patient);
    }
    Corpus plain = read_by_visit(events, patients, options.parts.gaps);
    if (auto by_run = read_by_run(events, patients, plain, options.breadth.observations))
        plain = *std::move(by_run);
    plain.steps = search_sample(plain.steps, options, run);
    Corpus timed{plain.reading};
    add_time_since_start(events, timed.reading.codebook);
    timed.steps = search_sample(make_steps(events, timed.reading, patients), options, run);

    const Index stages = std::max(stage_count(guide.examples), stage_count(guide.pins));
    const std::vector<Recipe> recipes{{&plain}, {&plain, true}, {&timed}, {&timed, true}};
    std::vector<double> recalls(recipes.size());
    parallel_for(recipes.size(), run.threads, [&](std::size_t index) {
        recalls[index] =
            mean_recall(events, guide.examples, taught, recipes[index], stages, options.parts);
    });
    recalls[0] += kMargin;
    if (run.progress) run.progress(0.9);
    const Recipe& best = recipes[std::ranges::max_element(recalls) - recalls.begin()];

    Choice choice{.corpus = *best.corpus, .sample = best.corpus->steps, .pins = guide.pins};
    choice.fit.counts = learn(events, guide.examples, taught, best, stages, options.parts);
    choice.spans = count_spans(
        events, with_known_stages(make_steps(events, best.corpus->reading, taught), guide.examples),
        guide.examples, stages);
    return choice;
}

}  // namespace pathsweep::segment
