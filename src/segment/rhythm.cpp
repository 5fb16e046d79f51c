#include "segment/rhythm.hpp"

namespace pathsweep::segment {
namespace {

/// A stage's gaps are drawn towards those of all stages, as if by so many further gaps.
constexpr float kGapPrior = 20;

Rows ratios(const Rows& gaps, const Eigen::ArrayXf& overall) {
    Eigen::ArrayXf pooled = gaps.rowwise().sum() + kGapPrior * overall;
    pooled /= pooled.sum();
    const Rows smoothed = gaps.colwise() + kGapPrior * pooled;
    return (smoothed.rowwise() / smoothed.colwise().sum()).colwise() / overall;
}

}  // namespace

Rhythm estimate_rhythm(const Counts& counts) {
    // The small addition keeps a class that was never seen from dividing by zero.
    Eigen::ArrayXf overall = (counts.staying_gaps + counts.entering_gaps).rowwise().sum() + 1e-3F;
    overall /= overall.sum();
    return {ratios(counts.staying_gaps, overall), ratios(counts.entering_gaps, overall)};
}

}  // namespace pathsweep::segment
