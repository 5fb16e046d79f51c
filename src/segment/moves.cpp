#include "segment/moves.hpp"

#include <algorithm>
#include <array>

namespace pathsweep::segment {
namespace {

constexpr float kFirstBackgroundShare = 0.25F;
/// Of the moves of a stage that is split, so that no way in or out is closed to either half.
constexpr float kKeptOfOld = 0.02F;

/// Forgets all about a stage's stays but their number and their total length.
void make_geometric(Counts& counts, Index stage, float length) {
    counts.moves(stage, stage) = 0;
    const float stays = counts.moves.row(stage).sum() + counts.ends(0, stage);
    counts.reached.col(stage).setConstant(length / kAges);
    counts.left.col(stage).setConstant(std::min(stays, 0.9F * length) / kAges);
}

/// Adds the starts, moves and ends of a divided stage's halves; returns the steps in each.
std::array<float, 2> count_halves(const Steps& steps, const Labels& labels,
                                  const Division& division, std::array<Index, 2> halves,
                                  Counts& counts) {
    struct Part {
        Index stage = 0;
        float share = 0;
    };
    const auto parts_of = [&](std::size_t step) {
        const float moved = labels[step] == halves[0] ? division[step] : 0;
        return std::array{Part{labels[step], 1 - moved}, Part{halves[1], moved}};
    };
    std::array<float, 2> lengths{};
    for (std::size_t record = 0; record < steps.records(); ++record) {
        const std::size_t first = steps.first_steps[record];
        const std::size_t end = steps.first_steps[record + 1];
        for (std::size_t step = first; step < end; ++step) {
            const bool inside = labels[step] == halves[0];
            const bool moves = step > first && (inside || labels[step - 1] == halves[0]);
            for (const Part& part : parts_of(step)) {
                if (inside) lengths[part.stage == halves[0] ? 0 : 1] += part.share;
                if (inside && step == first) counts.starts(0, part.stage) += part.share;
                if (inside && step + 1 == end) counts.ends(0, part.stage) += part.share;
                if (!moves) continue;
                for (const Part& before : parts_of(step - 1)) {
                    counts.moves(before.stage, part.stage) += before.share * part.share;
                }
            }
        }
    }
    return lengths;
}

/// A fit of `stages` stages, all as they were but `copy`, which is the old stage `source`.
Candidate rearranged(const Candidate& fit, Index stages, Index copy, Index source) {
    const Index width = baselines::padded(stages);
    const auto rearrange = [&](const Rows& table) {
        const Index shared = std::min(width, table.cols());
        Rows result(table.rows(), width);
        for (Index index = 0; index < table.rows(); ++index) {
            for (Index first = 0; first < width; first += 8) {
                auto block = result.row(index).segment<8>(first);
                first < shared ? block = table.row(index).segment<8>(first) : block.setZero();
            }
            if (copy < stages) result(index, copy) = table(index, source);
            if (stages < width) result(index, stages) = 0;
        }
        return result;
    };
    const Counts& old = fit.counts;
    Candidate result{.counts = Counts(stages, 0, old.parts),
                     .own = rearrange(fit.own),
                     .background = fit.background,
                     .losses = fit.losses};
    Counts& counts = result.counts;
    for (Rows Counts::* table : kTablesByStage) counts.*table = rearrange(old.*table);
    for (Rows Counts::* table : {&Counts::moves, &Counts::returns})
        counts.*table = rearrange(rearrange(old.*table).transpose()).transpose();
    counts.background = old.background;
    counts.penalties = old.penalties;
    return result;
}

/// The log-likelihood of counts under their own frequencies.
double own_likelihood(const Eigen::ArrayXf& counts) {
    const Eigen::ArrayXf safe = counts.max(1e-6F);
    return (safe * (safe / safe.sum()).log()).sum();
}

}  // namespace

Candidate from_posteriors(const Steps& steps, const Matrix& chances, const Parts& parts) {
    const Index stages = chances.columns;
    Candidate fit{.counts = Counts(stages, steps.first_tokens.back(), parts)};
    Counts& counts = fit.counts;
    fit.own = Rows::Zero(steps.terms.size(), counts.width());
    fit.background = Rows::Zero(steps.terms.size(), 1);
    const auto rows = baselines::view(chances);
    const float shared = parts.background ? kFirstBackgroundShare : 0;
    for (std::size_t record = 0; record < steps.records(); ++record) {
        const std::size_t first = steps.first_steps[record];
        const std::size_t end = steps.first_steps[record + 1];
        counts.starts.leftCols(stages) += rows.row(first);
        counts.ends.leftCols(stages) += rows.row(end - 1);
        for (std::size_t step = first; step < end; ++step) {
            for (Index from = 0; step > first && from < stages; ++from) {
                counts.moves.row(from).head(stages) += rows(step - 1, from) * rows.row(step);
            }
            for (const Entry& entry : steps[step]) {
                const Index term = steps.first_terms[record] + entry.term;
                fit.own.row(term).head(stages) += (1 - shared) * entry.weight * rows.row(step);
                fit.background(term) += shared * entry.weight;
            }
        }
    }
    for (Index stage = 0; stage < stages; ++stage) {
        make_geometric(counts, stage, rows.col(stage).sum());
    }
    count_tokens(steps, fit);
    return fit;
}

Candidate split(const Steps& steps, const Candidate& fit, const std::vector<float>& parts,
                const Labels& labels, Index stage, const Division& division) {
    const Index added = fit.counts.stages;
    Candidate result = rearranged(fit, added + 1, added, stage);
    for (std::size_t record = 0, at = 0; record < steps.records(); ++record) {
        auto terms =
            result.own.middleRows(steps.first_terms[record], steps.terms_of(record).size());
        terms.col(stage).setZero();
        terms.col(added).setZero();
        for (auto step = steps.first_steps[record]; step < steps.first_steps[record + 1]; ++step) {
            for (const Entry& entry : steps[step]) {
                terms(entry.term, added) += parts[at] * division[step];
                terms(entry.term, stage) += parts[at++] * (1 - division[step]);
            }
        }
    }
    count_tokens(steps, result);

    Counts& counts = result.counts;
    for (const Index half : {stage, added}) {
        for (Rows* part : {&counts.starts, &counts.ends, &counts.moves})
            part->col(half) *= kKeptOfOld;
        counts.moves.row(half) *= kKeptOfOld;
    }
    const std::array lengths = count_halves(steps, labels, division, {stage, added}, counts);
    // Going to and fro between the halves is only the division's roughness.
    const float both_ways = std::min(counts.moves(stage, added), counts.moves(added, stage));
    counts.moves(stage, added) -= both_ways;
    counts.moves(added, stage) -= both_ways;
    for (const auto& [half, length] :
         {std::pair(stage, lengths[0]), std::pair(added, lengths[1])}) {
        counts.repeats(0, half) *= length / (lengths[0] + lengths[1] + 1);
        make_geometric(counts, half, length);
    }
    return result;
}

std::vector<std::pair<Index, Index>> closest_pairs(const Counts& counts) {
    std::vector<double> alone;
    alone.reserve(counts.stages);
    for (Index stage = 0; stage < counts.stages; ++stage)
        alone.push_back(own_likelihood(counts.own.col(stage)));
    std::vector<std::pair<double, std::pair<Index, Index>>> losses;
    for (Index first = 0; first < counts.stages; ++first) {
        for (Index second = first + 1; second < counts.stages; ++second) {
            const double together = own_likelihood(counts.own.col(first) + counts.own.col(second));
            losses.push_back({alone[first] + alone[second] - together, {first, second}});
        }
    }
    std::ranges::sort(losses);
    std::vector<std::pair<Index, Index>> pairs;
    pairs.reserve(losses.size());
    for (const auto& [loss, pair] : losses) pairs.push_back(pair);
    return pairs;
}

Candidate merge(const Candidate& fit, Index kept, Index dropped) {
    Candidate joined = fit;
    Counts& counts = joined.counts;
    for (Rows Counts::* table : kTablesByStage)
        (counts.*table).col(kept) += (counts.*table).col(dropped);
    for (Rows* table : {&joined.own, &counts.moves}) table->col(kept) += table->col(dropped);
    counts.moves.row(kept) += counts.moves.row(dropped);
    make_geometric(counts, kept, counts.reached.col(kept).sum());
    return rearranged(joined, counts.stages - 1, dropped, counts.stages - 1);
}

}  // namespace pathsweep::segment
