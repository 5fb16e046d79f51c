#include "baselines/bag_means.hpp"

#include <limits>

#include "pathsweep/core/random.hpp"

namespace pathsweep::baselines {
namespace {

constexpr int kMostRounds = 10;

std::vector<float> squared_lengths(const Bags& bags) {
    std::vector<float> lengths(bags.size());
    for (std::size_t bag = 0; bag < bags.size(); ++bag) {
        for (const TokenCount& entry : bags[bag]) lengths[bag] += entry.count * entry.count;
    }
    return lengths;
}

Rows spread_centres(const Bags& bags, int clusters, Random random) {
    const std::vector<float> lengths = squared_lengths(bags);
    Rows centres = Rows::Zero(bags.token_count, padded(clusters));
    std::vector<float> nearest(bags.size(), std::numeric_limits<float>::max());
    std::vector<double> totals(bags.size());
    // The newest centre is read from a copy of its own, which stays in the cache.
    std::vector<float> newest;
    for (int cluster = 0; cluster < clusters; ++cluster) {
        double total = 0;
        for (std::size_t bag = 0; bag < bags.size(); ++bag) {
            totals[bag] = total += double{bags.weights[bag]} * nearest[bag];
        }
        const std::size_t chosen = random.from_cumulative(totals);
        newest.assign(bags.token_count, 0);
        for (const auto [token, count] : bags[chosen])
            centres(token, cluster) = newest[token] = count;
        for (std::size_t bag = 0; bag < bags.size(); ++bag) {
            float distance = lengths[bag] + lengths[chosen];
            for (const auto [token, count] : bags[bag]) distance -= 2 * count * newest[token];
            nearest[bag] = std::min(nearest[bag], distance);
        }
    }
    return centres;
}

/// Returns the columns' squared lengths afterwards, which spares a pass over a large table.
Row<Eigen::Dynamic> divide_columns(Rows& table, const Row<Eigen::Dynamic>& divisors) {
    return with_width(table.cols(), [&](auto width) -> Row<Eigen::Dynamic> {
        const auto by = row_of<width>(divisors, 0);
        Row<width> squares = Row<width>::Zero(table.cols());
        for (Index token = 0; token < table.rows(); ++token)
            squares += (row_of<width>(table, token) /= by).square();
        return squares;
    });
}

}  // namespace

BagMeans cluster_bags(const Bags& bags, int clusters, std::uint64_t seed) {
    BagMeans means{.centres = spread_centres(bags, clusters, Random(seed))};
    Row<Eigen::Dynamic> centre_lengths =
        divide_columns(means.centres, Row<Eigen::Dynamic>::Ones(padded(clusters)));
    for (int round = 0; round < kMostRounds; ++round) {
        const Rows overlaps = sum_over_tokens(bags, means.centres);
        Rows members = Rows::Zero(bags.size(), padded(clusters));
        Row<Eigen::Dynamic> sizes = Row<Eigen::Dynamic>::Zero(padded(clusters));
        Labels labels(bags.size());
        means.inertia = 0;
        for (std::size_t bag = 0; bag < bags.size(); ++bag) {
            const auto distance = [&](int cluster) {
                return centre_lengths[cluster] - 2 * overlaps(bag, cluster);
            };
            // A bag that overlaps no centre is equally far from all, so ties are shared out.
            int nearest = static_cast<int>(bag) % clusters;
            float least = distance(nearest);
            for (int cluster = 0; cluster < clusters; ++cluster) {
                nearest = distance(cluster) < least ? cluster : nearest;
                least = std::min(least, distance(cluster));
            }
            labels[bag] = nearest;
            means.inertia += bags.weights[bag] * least;
            sizes[nearest] += members(bag, nearest) = bags.weights[bag];
        }
        if (labels == means.labels) break;
        means.labels = std::move(labels);
        means.centres = sum_over_bags(bags, members);
        centre_lengths = divide_columns(means.centres, sizes.max(1));
    }
    return means;
}

}  // namespace pathsweep::baselines
