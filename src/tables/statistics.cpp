#include "pathsweep/tables/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/random/binomial_distribution.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <vector>

#include "pathsweep/core/random.hpp"

namespace pathsweep::tables {
namespace {

/// The chance of a rank sum up to `sum` when each rank is as likely to be in it as not.
double exact_lower_tail(const std::vector<std::size_t>& ranks, std::size_t sum) {
    std::vector<double> chance(sum + 1);
    chance[0] = std::ldexp(1.0, -static_cast<int>(ranks.size()));
    for (const std::size_t rank : ranks) {
        for (std::size_t total = sum; total >= rank; --total) chance[total] += chance[total - rank];
    }
    return std::accumulate(chance.begin(), chance.end(), 0.0);
}

/// The quantiles of the mean of a resample from its first three moments (Cornish and Fisher), if
/// they are nearer to the truth than resampling would come. That takes many values, none of which
/// stands far out.
std::optional<Interval> expanded_interval(std::span<const double> values) {
    constexpr std::size_t kFewestValues = 1000;
    constexpr double kLargestLyapunovRatio = 0.1;
    constexpr double kNormalQuantile = 1.959963984540054;
    if (values.size() < kFewestValues) return std::nullopt;
    const double mean = moments(values).mean;
    double squares = 0;
    double cubes = 0;
    double absolute_cubes = 0;
    for (const double value : values) {
        const double away = value - mean;
        squares += away * away;
        cubes += away * away * away;
        absolute_cubes += away * away * std::abs(away);
    }
    if (squares == 0) return Interval{mean, mean};
    if (absolute_cubes > kLargestLyapunovRatio * std::pow(squares, 1.5)) return std::nullopt;
    const auto count = static_cast<double>(values.size());
    const double shift = cubes / squares / count * (kNormalQuantile * kNormalQuantile - 1) / 6;
    const double reach = kNormalQuantile * std::sqrt(squares) / count;
    return Interval{mean + shift - reach, mean + shift + reach};
}

/// Where most values are zeros, only how many of a resample's draws miss them is drawn.
std::vector<double> resampled_means(std::span<const double> values) {
    std::vector<double> drawn_from(values.begin(), values.end());
    const bool mostly_zeros = 4 * std::ranges::count(values, 0.0) > 3 * std::ssize(values);
    if (mostly_zeros) std::erase(drawn_from, 0.0);
    const boost::random::binomial_distribution<std::int64_t> misses(
        std::ssize(values), 1.0 * drawn_from.size() / values.size());
    std::vector<double> means(drawn_from.size() > 5000 ? 2000 : 10'000);
    Random random(1);
    for (double& mean : means) {
        double sum = 0;
        for (auto left = mostly_zeros ? misses(random) : std::ssize(values); left > 0; --left) {
            sum += drawn_from[random.below(drawn_from.size())];
        }
        mean = sum / values.size();
    }
    return means;
}

}  // namespace

Moments moments(std::span<const double> values) {
    if (values.empty()) return {NAN, NAN};
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    return {mean, values.size() > 1 ? std::sqrt(squares / (count - 1)) : NAN};
}

Interval bootstrap_interval(std::span<const double> values) {
    if (values.size() < 2) return {NAN, NAN};
    if (const auto interval = expanded_interval(values)) return *interval;
    if (std::ranges::count(values, 0.0) == std::ssize(values)) return {0, 0};
    std::vector<double> means = resampled_means(values);
    const auto low = means.begin() + std::ssize(means) / 40;
    const auto high = means.end() - 1 - std::ssize(means) / 40;
    std::ranges::nth_element(means, low);
    std::nth_element(low + 1, high, means.end());
    return {*low, *high};
}

double margin_of_error(std::span<const double> values) {
    if (values.size() < 2) return NAN;
    // A table may have a million cells, and few sizes among them.
    thread_local std::map<std::size_t, double> quantiles;
    const auto [known, is_new] = quantiles.try_emplace(values.size());
    if (is_new) known->second = quantile(boost::math::students_t(values.size() - 1.0), 0.975);
    return known->second * moments(values).deviation / std::sqrt(values.size());
}

double wilcoxon_p(std::span<const double> differences) {
    std::vector<double> sorted(differences.begin(), differences.end());
    std::erase(sorted, 0.0);
    if (sorted.empty()) return differences.empty() ? NAN : 1;
    std::ranges::sort(sorted, {}, [](double value) { return std::abs(value); });

    std::vector<std::size_t> ranks;  // doubled, so that the mean ranks of ties stay whole
    std::size_t positive = 0;
    double squares = 0;
    bool irregular = sorted.size() < differences.size();
    for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
        while (end < sorted.size() && std::abs(sorted[end]) == std::abs(sorted[first])) ++end;
        irregular = irregular || end - first > 1;
        for (std::size_t index = first; index < end; ++index) {
            ranks.push_back(first + end + 1);
            squares += std::pow(ranks.back(), 2);
            if (sorted[index] > 0) positive += ranks.back();
        }
    }
    const std::size_t total = sorted.size() * (sorted.size() + 1);
    const std::size_t smaller = std::min(positive, total - positive);
    if (differences.size() <= (irregular ? 13U : 50U)) {
        return std::min(1.0, 2 * exact_lower_tail(ranks, smaller));
    }
    return std::erfc(static_cast<double>(total - 2 * smaller) / std::sqrt(2 * squares));
}

}  // namespace pathsweep::tables
