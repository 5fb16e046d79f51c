#include "segment/model.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <utility>

#include "segment/chain.hpp"
#include "segment/emissions.hpp"
#include "segment/returns.hpp"

namespace pathsweep::segment {
namespace {

/// One pass of EM, in which the token counts follow each record. Returns the score.
template <int Width>
double refit(const Steps& steps, Candidate& candidate) {
    const Parts parts = candidate.counts.parts;
    Emissions<Width> emissions(steps, candidate.counts);
    ChainPass<Width> chain(steps, candidate.counts);
    candidate.fresh.resize(steps.size(), Width);
    Counts& counts = candidate.counts;
    ReturnCounter returns(Width);
    double score = 0;
    for (std::size_t record = 0; record < steps.records(); ++record) {
        if (parts.leave_out) emissions.withdraw(record, candidate);
        score += emissions.emit(record, chain.open(record));
        score += chain.forward();
        chain.backward(&candidate.fresh(steps.first_steps[record], 0));
        if (!parts.leave_out) emissions.withdraw(record, candidate);
        emissions.deposit(record, candidate);
        score -= parts.doubt * (chain.posteriors().rows() - chain.posteriors().square().sum());
        if (counts.penalties.on_return > 0) returns.add(chain.posteriors());
    }
    chain.store(counts);
    // The moves paid for the returns that were expected. The score pays for those that were made.
    score += counts.penalties.on_return * ((counts.moves * counts.returns).sum() - returns.total());
    counts.returns = returns.shares();
    score -= counts.penalties.on_entropy * steps.size() * stage_entropy(counts);
    return score;
}

template <int Width>
void find_posteriors(const Steps& steps, const Counts& counts, Matrix& chances) {
    Emissions<Width> emissions(steps, counts);
    ChainPass<Width> chain(steps, counts);
    for (std::size_t record = 0; record < steps.records(); ++record) {
        emissions.emit(record, chain.open(record));
        chain.forward();
        chain.backward(nullptr);
        const auto rows = chain.posteriors();
        for (Index step = 0; step < rows.rows(); ++step) {
            const baselines::Row<Width> shares = rows.row(step) / rows.row(step).sum();
            std::copy_n(shares.data(), counts.stages,
                        &chances(steps.first_steps[record] + step, 0));
        }
    }
}

/// Calls `work` with the counts' width as a constant.
template <class Work>
auto with_lanes(const Counts& counts, const Work& work) {
    static_assert(kMostStages == 32);
    if (counts.width() == 8) return work(std::integral_constant<int, 8>());
    if (counts.width() == 16) return work(std::integral_constant<int, 16>());
    if (counts.width() == 24) return work(std::integral_constant<int, 24>());
    return work(std::integral_constant<int, 32>());
}

}  // namespace

Counts::Counts(Index stage_count, Index tokens, const Parts& model_parts)
    : parts(model_parts),
      stages(stage_count),
      own(Rows::Zero(tokens, baselines::padded(stage_count))),
      background(Rows::Zero(tokens, 1)),
      starts(Rows::Zero(1, width())),
      ends(starts),
      repeats(starts),
      moves(Rows::Zero(width(), width())),
      reached(Rows::Zero(kAges, width())),
      left(reached),
      staying_gaps(Rows::Zero(kGapClasses, width())),
      entering_gaps(staying_gaps),
      returns(moves) {}

double least_gain(const Steps& steps) {
    // Gaps are fitted without leaving a record out, so each class in use gains a nat by chance.
    std::bitset<kGapClasses> classes;
    for (const Step& step : steps.about) classes.set(step.gap_class);
    return 7 + classes.count() + 0.004 * std::min<double>(steps.size(), steps.weight());
}

double stage_entropy(const Counts& counts) {
    Rows shares = counts.reached.colwise().sum().max(1e-6F);
    shares /= shares.sum();
    return -(shares * shares.log()).sum();
}

void count_tokens(const Steps& steps, Candidate& candidate) {
    Counts& counts = candidate.counts;
    counts.own.setZero();
    counts.background.setZero();
    with_lanes(counts, [&](auto width) {
        for (Index index = 0; const Term& term : steps.terms) {
            row_of<width>(counts.own, term.token) += row_of<width>(candidate.own, index);
            counts.background(term.token) += candidate.background(index++);
        }
    });
}

void improve(const Steps& steps, Candidate& candidate, int passes, double tolerance) {
    for (int done = 0; done < passes; ++done) {
        const double score = with_lanes(candidate.counts,
                                        [&](auto width) { return refit<width>(steps, candidate); });
        candidate.losses.push_back(-score / steps.size());
        const double gain = score - std::exchange(candidate.score, score);
        if (done > 0 && std::abs(gain) < tolerance * steps.size()) return;
    }
}

Matrix posteriors(const Steps& steps, const Counts& counts) {
    Matrix chances(steps.size(), counts.stages);
    with_lanes(counts, [&](auto width) { find_posteriors<width>(steps, counts, chances); });
    return chances;
}

std::vector<float> own_parts(const Steps& steps, const Candidate& fit, Index stage) {
    std::vector<float> parts(steps.entries.size());
    std::vector<float> sums;
    for (std::size_t record = 0; record < steps.records(); ++record) {
        const std::size_t first = steps.first_steps[record];
        const std::size_t end = steps.first_steps[record + 1];
        sums.assign(steps.terms_of(record).size(), 1e-20F);
        for (std::size_t step = first, at = steps.first_entries[first]; step < end; ++step) {
            for (const Entry& entry : steps[step]) {
                sums[entry.term] += parts[at++] = entry.weight * fit.fresh(step, stage);
            }
        }
        for (auto at = steps.first_entries[first]; at < steps.first_entries[end]; ++at) {
            const std::int32_t term = steps.entries[at].term;
            parts[at] *= fit.own(steps.first_terms[record] + term, stage) / sums[term];
        }
    }
    return parts;
}

}  // namespace pathsweep::segment
