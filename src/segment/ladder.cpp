#include "segment/ladder.hpp"

#include <algorithm>

#include "segment/moves.hpp"
#include "segment/search.hpp"

namespace pathsweep::segment {
namespace {

constexpr std::size_t kFruitlessRungs = 2;
/// Going higher is slow, and only records with that many plain stages need it.
constexpr std::size_t kUsualTop = 14;
constexpr float kBriefStay = 2.5F;
constexpr int kSlicePasses = 20;
constexpr double kSliceTolerance = 3e-4;

/// Starts from each record cut into equal parts, which suits stages that come in one order.
Candidate fit_slices(const Steps& steps, Index stages, const Climb& how) {
    Matrix slices(steps.size(), stages);
    for (std::size_t record = 0; record < steps.records(); ++record) {
        const std::size_t length = steps.length(record);
        for (std::size_t step = 0; step < length; ++step)
            slices(steps.first_steps[record] + step, (2 * step + 1) * stages / (2 * length)) = 1;
    }
    Candidate fit = from_posteriors(steps, slices, how.parts);
    fit.counts.penalties = how.penalties;
    fit.counts.returns.matrix().triangularView<Eigen::StrictlyLower>().setOnes();
    improve(steps, fit, kSlicePasses, kSliceTolerance);
    return fit;
}

/// Whether stages were still being found a few rungs ago: one gained a fair part of the mean,
/// and stays last a few steps. Sub-types fail the first test, and routines the second.
bool adds_plain_stages(const Ladder& ladder) {
    const Candidate& top = ladder.back();
    const double mean_gain = (top.score - ladder[0].score) / (ladder.size() - 1);
    const std::size_t recent = ladder.size() - 1 - kFruitlessRungs;
    return ladder[recent].score - ladder[recent - 1].score > mean_gain / 4 &&
           top.counts.reached.sum() > kBriefStay * top.counts.reached.row(0).sum();
}

}  // namespace

Ladder climb(const Steps& steps, const Climb& how) {
    Ladder ladder{fit_slices(steps, 1, how)};
    Splitter splitter(steps, how.threads);
    while (ladder.size() < kMostStages) {
        const std::size_t fruitless = ladder.size() - best_count(steps, ladder, how.least_share);
        if (fruitless > kFruitlessRungs) break;
        if (ladder.size() >= kUsualTop && fruitless == 0 && !adds_plain_stages(ladder)) break;
        // A remembered gain may have grown since the stage's neighbours were split.
        if (fruitless == 1) splitter.forget();
        Candidate next = splitter.next(ladder.back()).fit;
        if (how.penalties.on_return > 0) {
            Candidate sliced = fit_slices(steps, next.counts.stages, how);
            if (sliced.score > next.score) {
                next = std::move(sliced);
                splitter.forget();
            }
        }
        ladder.push_back(std::move(next));
        if (how.progress) how.progress(std::min(1.0, double(ladder.size()) / kUsualTop));
    }
    return ladder;
}

void descend(const Steps& steps, int threads, Ladder& ladder) {
    for (std::size_t rung = ladder.size() - 1; rung > 1; --rung) {
        Candidate merged = best_merge(steps, ladder[rung], threads).fit;
        if (merged.score > ladder[rung - 1].score) ladder[rung - 1] = std::move(merged);
    }
}

std::size_t best_count(const Steps& steps, const Ladder& ladder, double least_share) {
    const double top = std::ranges::max_element(ladder, {}, &Candidate::score)->score;
    const double price = std::max(least_gain(steps), least_share * (top - ladder[0].score));
    const auto best = std::ranges::max_element(
        ladder, {}, [&](const Candidate& fit) { return fit.score - price * fit.counts.stages; });
    return best->counts.stages;
}

}  // namespace pathsweep::segment
