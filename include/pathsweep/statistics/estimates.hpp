#pragma once

#include <optional>
#include <span>
#include <vector>

/// Shares, quantiles and tests between groups of patients.
namespace pathsweep::statistics {

/// The normal distribution's 97.5th percentile.
inline constexpr double kNormal975 = 1.959963984540054;

struct Interval {
    double low = 0;
    double high = 0;
};

struct Test {
    double statistic = 0;
    double degrees_of_freedom = 0;
    double p = 1;
};

[[nodiscard]] Test chi_square_test(double statistic, double degrees_of_freedom);

/// Of one or more values, which it reorders. It interpolates, as R and pandas do by default.
[[nodiscard]] double quantile(std::span<double> values, double share);

/// `part` patients of `whole`, which is above 0.
struct Share {
    double part = 0;
    double whole = 0;

    [[nodiscard]] double value() const { return part / whole; }
};

struct Difference {
    double value = 0;
    Interval interval;  ///< at 95%, from the two Wilson intervals (Newcombe 1998, method 10)
    double p = 1;       ///< by Pearson's chi-square with N - 1 for N (Campbell 2007)
};

[[nodiscard]] Difference difference(Share share, Share reference);

/// The least false discovery rate at which each would be a discovery (Benjamini and Hochberg 1995).
[[nodiscard]] std::vector<double> adjust_for_false_discoveries(std::span<const double> p_values);

/// A difference of means over the root of the mean of the two variances (Austin 2009).
/// Empty where neither group varies.
[[nodiscard]] std::optional<double> standardised_difference(double mean, double variance,
                                                            double reference_mean,
                                                            double reference_variance);

/// Features that a patient has or lacks, such as reaching a stage, counted by group.
struct FeatureCounts {
    std::vector<double> group_sizes;
    std::vector<std::vector<double>> by_group;  ///< for each feature, each group's patients
    std::vector<std::vector<double>> together;  ///< the patients with each pair of features
    double rounding_variance = 0;               ///< that rounding has added to each count
};

/// Whether the groups differ in any of the features. The statistic is the sum of the features'
/// chi-squares. Under the null hypothesis that is a weighted sum of chi-squares, whose first three
/// moments follow from the features' correlations and are matched (Pearson 1959; Imhof 1961).
/// Empty without two groups, or without a feature that varies.
[[nodiscard]] std::optional<Test> overall_test(const FeatureCounts& counts);

}  // namespace pathsweep::statistics
