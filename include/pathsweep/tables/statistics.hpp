#pragma once

#include <span>

namespace pathsweep::tables {

struct Moments {
    double mean = 0;       ///< NaN without values
    double deviation = 0;  ///< of a sample, so NaN with fewer than two
};

[[nodiscard]] Moments moments(std::span<const double> values);

struct Interval {
    double low = 0;
    double high = 0;
};

/// The 95% percentile bootstrap interval of the mean, from a fixed seed. NaN below two values.
/// From 1,000 values on it comes from their moments, unless a few outweigh the rest.
[[nodiscard]] Interval bootstrap_interval(std::span<const double> values);

/// Half the width of the 95% interval of the mean by Student's t. NaN below two values.
[[nodiscard]] double margin_of_error(std::span<const double> values);

/// The two-sided p-value of Wilcoxon's signed-rank test, by the default rules of
/// scipy.stats.wilcoxon: zeros are dropped; it is exact up to 50 differences, or up to 13 with
/// ties or zeros, and otherwise normal with a correction for ties. 1 if all are zero.
[[nodiscard]] double wilcoxon_p(std::span<const double> differences);

}  // namespace pathsweep::tables
