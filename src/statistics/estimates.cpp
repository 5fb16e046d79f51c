#include "pathsweep/statistics/estimates.hpp"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numeric>

namespace pathsweep::statistics {
namespace {

Interval wilson_interval(Share share) {
    constexpr double kSquare = kNormal975 * kNormal975;
    const double centre = share.part + kSquare / 2;
    const double half = kNormal975 * std::sqrt(share.part * (1 - share.value()) + kSquare / 4);
    return {(centre - half) / (share.whole + kSquare), (centre + half) / (share.whole + kSquare)};
}

double sum_of(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end());
}

}  // namespace

Test chi_square_test(double statistic, double degrees_of_freedom) {
    return {statistic, degrees_of_freedom,
            statistic > 0 ? boost::math::gamma_q(degrees_of_freedom / 2, statistic / 2) : 1};
}

double quantile(std::span<double> values, double share) {
    const double place = share * (values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
    std::ranges::nth_element(values, below);
    const double beyond = place - std::floor(place);
    if (beyond == 0) return *below;
    return std::lerp(*below, *std::min_element(below + 1, values.end()), beyond);
}

Difference difference(Share share, Share reference) {
    const Interval own = wilson_interval(share);
    const Interval other = wilson_interval(reference);
    const double value = share.value() - reference.value();
    const double patients = share.whole + reference.whole;
    const double pooled = (share.part + reference.part) / patients;
    const double variance =
        pooled * (1 - pooled) * (1 / share.whole + 1 / reference.whole) * patients / (patients - 1);
    return {value,
            {value - std::hypot(share.value() - own.low, other.high - reference.value()),
             value + std::hypot(own.high - share.value(), reference.value() - other.low)},
            variance > 0 ? std::erfc(std::abs(value) / std::sqrt(2 * variance)) : 1};
}

std::vector<double> adjust_for_false_discoveries(std::span<const double> p_values) {
    std::vector<std::size_t> order(p_values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t test) { return p_values[test]; });
    std::vector<double> adjusted(order.size());
    double least = 1;
    for (std::size_t rank = order.size(); rank > 0; --rank) {
        least = std::min(least, p_values[order[rank - 1]] * order.size() / rank);
        adjusted[order[rank - 1]] = least;
    }
    return adjusted;
}

std::optional<double> standardised_difference(double mean, double variance, double reference_mean,
                                              double reference_variance) {
    const double pooled = (variance + reference_variance) / 2;
    if (!(pooled > 0)) return std::nullopt;
    return (mean - reference_mean) / std::sqrt(pooled);
}

std::optional<Test> overall_test(const FeatureCounts& counts) {
    const double patients = sum_of(counts.group_sizes);
    const double contrasts = std::ssize(counts.group_sizes) - 1;
    std::vector<std::size_t> varying;
    std::vector<double> shares;
    double statistic = 0;
    for (std::size_t feature = 0; feature < counts.by_group.size(); ++feature) {
        const double share = sum_of(counts.by_group[feature]) / patients;
        if (!(share > 0 && share < 1)) continue;
        varying.push_back(feature);
        shares.push_back(share);
        for (std::size_t group = 0; group < counts.group_sizes.size(); ++group) {
            const double expected = counts.group_sizes[group] * share;
            statistic += std::pow(counts.by_group[feature][group] - expected, 2) /
                         (expected * (1 - share) + counts.rounding_variance);
        }
    }
    if (varying.empty() || contrasts < 1) return std::nullopt;
    statistic *= (patients - 1) / patients;

    const std::size_t size = varying.size();
    std::vector<std::vector<double>> correlation(size, std::vector<double>(size, 1));
    for (std::size_t one = 0; one < size; ++one) {
        for (std::size_t other = 0; other < one; ++other) {
            const double both = counts.together[varying[one]][varying[other]] / patients;
            const double spread =
                std::sqrt(shares[one] * (1 - shares[one]) * shares[other] * (1 - shares[other]));
            correlation[one][other] = correlation[other][one] =
                std::clamp((both - shares[one] * shares[other]) / spread, -1.0, 1.0);
        }
    }
    // The weights are the eigenvalues of the correlations, so their powers' sums are traces.
    double squares = 0;
    double cubes = 0;
    for (const std::vector<double>& row : correlation) {
        for (std::size_t other = 0; other < size; ++other) {
            squares += row[other] * row[other];
            cubes += row[other] *
                     std::inner_product(row.begin(), row.end(), correlation[other].begin(), 0.0);
        }
    }
    const double freedom = contrasts * std::pow(squares, 3) / (cubes * cubes);
    const double matched =
        (statistic - contrasts * size) * std::sqrt(freedom / (contrasts * squares)) + freedom;
    return chi_square_test(std::max(matched, 0.0), freedom);
}

}  // namespace pathsweep::statistics
