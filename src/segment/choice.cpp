#include "segment/choice.hpp"

#include <algorithm>
#include <cmath>

#include "pathsweep/core/random.hpp"
#include "segment/bridges.hpp"
#include "segment/communities.hpp"
#include "segment/labelled.hpp"
#include "segment/ladder.hpp"

namespace pathsweep::segment {
namespace {

constexpr std::size_t kEntriesPerStep = 5;
constexpr int kFinalPasses = 30;
constexpr double kFinalTolerance = 3e-5;

/// Gains fall by a factor of 12 or more at the true count of generated records, and by 4 at most
/// in real ones.
constexpr double kCliff = 6;
/// Polishing the rungs could make a cliff of such a fall.
constexpr double kHintOfCliff = 4;
/// A single gain is noisier than the mean of several, and so must stand out this much more.
constexpr double kSheer = 2;
/// On each side of a cliff, since single gains are noisy.
constexpr std::size_t kRungsCompared = 3;
/// Communities reach 0.6 or more where codes name the steps of a procedure, and 0.25 or less where
/// stages share their codes.
constexpr double kLeastEfficiency = 0.4;

/// Improves the rungs of a ladder that has been climbed, and returns the best count.
std::size_t polished_count(const Steps& steps, const Climb& how, Ladder& ladder) {
    descend(steps, how.threads, ladder);
    const std::size_t count = best_count(steps, ladder, how.least_share);
    // A higher rung has had more passes, which is no reason to prefer it.
    for (std::size_t rung = std::max<std::size_t>(count, 2) - 2; rung < count; ++rung)
        improve(steps, ladder[rung], kFinalPasses, kFinalTolerance);
    return best_count(steps, ladder, how.least_share);
}

/// The count after which gains fall off a cliff, or 0 where they only dwindle. Records that the
/// model describes have one. Real records have sub-types and routines at every scale.
std::size_t natural_count(const Steps& steps, const Ladder& ladder, std::size_t finest,
                          double cliff) {
    if (finest == 1 || finest == kMostStages) return finest;
    const auto mean_gain = [&](std::size_t from, std::size_t to) {
        return (ladder[to - 1].score - ladder[from - 1].score) / (to - from);
    };
    // Slight gains after a sheer drop describe only such things as when records end.
    for (std::size_t count = 2; count < finest; ++count) {
        const double after = mean_gain(count, std::min(count + kRungsCompared, finest));
        if (mean_gain(count - 1, count) > kSheer * cliff * after) return count;
    }
    const double least = least_gain(steps);
    for (auto count = finest; count > 1 && count + kRungsCompared >= finest; --count) {
        const std::size_t top = std::min<std::size_t>(count + kRungsCompared, kMostStages);
        if (top > ladder.size()) continue;
        const double after = std::max(mean_gain(count, top), least / 4);
        const double before = mean_gain(count - std::min(count - 1, kRungsCompared), count);
        if (after < 2 * least && before > cliff * after) return count;
    }
    return 0;
}

/// What the stages gain over a single one, for each step and each nat of their entropy.
double efficiency(const Steps& steps, const Candidate& fit, const Candidate& one_stage) {
    return (fit.score - one_stage.score) / (steps.size() * stage_entropy(fit.counts));
}

/// The prices on further stages guard against dependence that the model leaves out. So do weights
/// below 1, and records need not pay twice. This factor therefore lowers one of the prices.
double discount(const Steps& steps) { return std::sqrt(steps.weight() / steps.entries.size()); }

void take(Ladder& ladder, std::size_t count, Choice& choice) {
    for (const Candidate& rung : ladder) choice.scores.push_back(rung.score);
    choice.fit = without_bridges(choice.sample, std::move(ladder[count - 1]));
}

/// Makes each community of codes a stage, unless records flit between them. The test is what the
/// stages gain for each nat of their entropy: nearly 1 if a step's stage is all but known from the
/// step before, and 0 if it is a fresh draw.
bool group_codes(const EventLog& events, const Options& options, Choice& choice) {
    const Parts& parts = options.parts;
    const Codebook& codebook = choice.corpus.reading.codebook;
    if (codebook[0].column != 0 || events.categorical.empty()) return false;
    const Steps& steps = choice.sample;
    const Labels groups = code_communities(steps, options.breadth.resolution);
    Labels pins(events.categorical[0].vocabulary.size(), kUnknownStage);
    for (std::size_t token = 0; token < groups.size(); ++token)
        pins[static_cast<std::size_t>(codebook[token].value)] = groups[token];
    if (stage_count(pins) < 2) return false;
    Candidate fit = fit_known_stages(steps, pinned_events(events, pins), stage_count(pins), parts);
    const Candidate one = fit_known_stages(steps, Labels(events.event_count()), 1, parts);
    if (efficiency(steps, fit, one) < kLeastEfficiency) return false;
    choice.fit = std::move(fit);
    choice.pins = std::move(pins);
    return true;
}

}  // namespace

Choice choose_stages(const EventLog& events, std::span<const std::size_t> patients,
                     const Options& options, const Run& run) {
    const auto progress = [&](double from, double to) {
        return [&run, from, to](double done) {
            if (run.progress) run.progress(from + (to - from) * done);
        };
    };
    Choice choice{.corpus = read_by_visit(events, patients, options.parts.gaps)};
    choice.sample = search_sample(choice.corpus.steps, options, run);
    Climb how{.parts = options.parts, .threads = run.threads, .progress = progress(0, 0.6)};
    Ladder ladder = climb(choice.sample, how);
    std::size_t finest = best_count(choice.sample, ladder, 0);
    // Polishing is slow. It is left out where the top rung still gains, and no cliff is in sight.
    if (!options.coarsen || finest < ladder.size() ||
        natural_count(choice.sample, ladder, finest, kHintOfCliff) > 0) {
        finest = polished_count(choice.sample, how, ladder);
        const std::size_t count =
            options.coarsen ? natural_count(choice.sample, ladder, finest, kCliff) : finest;
        if (count > 0) {
            take(ladder, count, choice);
            return choice;
        }
    }

    const Breadth& breadth = options.breadth;
    how.penalties.on_return = breadth.return_penalty;
    how.progress = progress(0.6, 0.9);
    how.least_share = breadth.least_share;
    if (auto by_run = read_by_run(events, patients, choice.corpus, breadth.observations)) {
        choice.corpus = *std::move(by_run);
        choice.sample = search_sample(choice.corpus.steps, options, run);
        how.least_share *= discount(choice.sample);
    } else {
        how.penalties.on_entropy = breadth.entropy_share * discount(choice.sample) *
                                   efficiency(choice.sample, ladder[finest - 1], ladder[0]);
    }
    if (group_codes(events, options, choice)) return choice;
    ladder = climb(choice.sample, how);
    take(ladder, polished_count(choice.sample, how, ladder), choice);
    return choice;
}

Steps search_sample(const Steps& steps, const Options& options, const Run& run) {
    return sample_records(steps, options.search_steps, kEntriesPerStep * options.search_steps,
                          derive_seed(run.seed, "search"));
}

Labels pinned_events(const EventLog& events, const Labels& pins) {
    Labels stages = events.categorical[0].codes;
    for (std::int32_t& code : stages) code = code == kMissingCode ? kUnknownStage : pins[code];
    return stages;
}

}  // namespace pathsweep::segment
