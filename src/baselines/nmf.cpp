#include <cmath>

#include "baselines/directions.hpp"
#include "pathsweep/baselines/topics.hpp"
#include "pathsweep/core/control.hpp"

// X (documents x tokens) is approximated by mixtures * topics'.
namespace pathsweep::baselines {
namespace {

constexpr double kStartTolerance = 1e-3;
constexpr int kMixtureSweeps = 30;

/// first' * second, for tall tables of equal shape.
Rows inner_products(const Rows& first, const Rows& second, Index topics) {
    Rows products = Rows::Zero(first.cols(), first.cols());
    with_width(first.cols(), [&](auto width) {
        for (Index index = 0; index < first.rows(); ++index) {
            for (Index topic = 0; topic < topics; ++topic) {
                row_of<width>(products, topic) +=
                    first(index, topic) * row_of<width>(second, index);
            }
        }
    });
    return products;
}

/// Coordinate descent on each row f of `factor`, to lower f gram f' / 2 - f target' over f >= 0.
/// Rows are independent, so a tile of them is turned on its side and fills the SIMD lanes.
void descend(Rows& factor, const Rows& gram, const Rows& targets, Index topics, int sweeps) {
    constexpr Index kTile = 32;
    using Tile = Eigen::Array<float, kTile, Eigen::Dynamic>;
    Tile values = Tile::Zero(kTile, topics);
    Tile wanted = Tile::Zero(kTile, topics);
    for (Index first = 0; first < factor.rows(); first += kTile) {
        const Index rows = std::min(kTile, factor.rows() - first);
        values.topRows(rows) = factor.block(first, 0, rows, topics);
        wanted.topRows(rows) = targets.block(first, 0, rows, topics);
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            for (Index topic = 0; topic < topics; ++topic) {
                const float curvature = gram(topic, topic);
                if (curvature < std::numeric_limits<float>::min()) continue;
                Eigen::Array<float, kTile, 1> slope = wanted.col(topic);
                for (Index other = 0; other < topics; ++other) {
                    slope -= gram(topic, other) * values.col(other);
                }
                values.col(topic) = (values.col(topic) + slope * (1 / curvature)).max(0);
            }
        }
        factor.block(first, 0, rows, topics) = values.topRows(rows);
    }
}

struct Factors {
    Rows mixtures;
    Rows topics;
};

/// Each singular pair gives its positive or its negative parts, whichever are larger.
Factors starting_factors(const Bags& documents, int topics, std::uint64_t seed) {
    const Eigen::ArrayXf origin = Eigen::ArrayXf::Zero(documents.token_count);
    Factors start{.topics = pad(main_directions(documents, origin, topics, kStartTolerance, seed))};
    start.mixtures = sum_over_tokens(documents, start.topics);
    const float mean_count =
        token_totals(documents).sum() / documents.of_event.size() / documents.token_count;
    for (Index topic = 0; topic < topics; ++topic) {
        Eigen::ArrayXf left = start.mixtures.col(topic);
        Eigen::ArrayXf right = start.topics.col(topic);
        const auto lengths = [&](float sign) {
            return std::pair(
                std::sqrt(((sign * left).max(0).square() * weights_of(documents)).sum()),
                std::sqrt((sign * right).max(0).square().sum()));
        };
        const auto size = [&](float sign) { return lengths(sign).first * lengths(sign).second; };
        const float sign = size(1) >= size(-1) ? 1 : -1;
        const float balance =
            size(sign) > 0 ? std::sqrt(lengths(sign).first / lengths(sign).second) : 1;
        left *= sign / balance;
        right *= sign * balance;
        start.mixtures.col(topic) = (left > 0).select(left, mean_count);
        start.topics.col(topic) = (right > 0).select(right, mean_count);
    }
    return start;
}

void update_mixtures(const Bags& documents, Factors& factors, Index topics, int sweeps) {
    descend(factors.mixtures, inner_products(factors.topics, factors.topics, topics),
            sum_over_tokens(documents, factors.topics), topics, sweeps);
}

/// Returns how much of the squared counts the factors now explain.
double update_topics(const Bags& documents, Factors& factors, Index topics) {
    const Rows weighted = factors.mixtures.colwise() * weights_of(documents);
    const Rows gram = inner_products(factors.mixtures, weighted, topics);
    const Rows targets = sum_over_bags(documents, weighted);
    descend(factors.topics, gram, targets, topics, 1);
    return 2 * (targets * factors.topics).sum() -
           (gram * inner_products(factors.topics, factors.topics, topics)).sum();
}

double squared_counts(const Bags& documents) {
    double total = 0;
    for (std::size_t document = 0; document < documents.size(); ++document) {
        for (const TokenCount& entry : documents[document]) {
            total += documents.weights[document] * entry.count * entry.count;
        }
    }
    return total;
}

}  // namespace

Topics fit_nmf(const Bags& documents, int topics, const NmfOptions& options, std::uint64_t seed) {
    Factors factors = starting_factors(documents, topics, seed);
    const double total = squared_counts(documents);
    std::vector<float> losses;
    for (int iteration = 0; iteration < options.iterations; ++iteration) {
        if (options.stop.stop_requested()) throw Cancelled();
        update_mixtures(documents, factors, topics, 1);
        losses.push_back(1 - update_topics(documents, factors, topics) / total);
        if (iteration > 0 && losses[iteration - 1] - losses[iteration] < options.tolerance) break;
    }
    // Only topics of one length let their amounts be compared.
    const Row<Eigen::Dynamic> lengths = factors.topics.square().colwise().sum().sqrt();
    factors.topics.rowwise() /= lengths.max(std::numeric_limits<float>::min());
    return {unpad(factors.topics, topics), losses};
}

Matrix nmf_mixtures(const Bags& documents, const Matrix& weights) {
    Factors factors{Rows::Zero(documents.size(), padded(weights.columns)), pad(weights)};
    update_mixtures(documents, factors, weights.columns, kMixtureSweeps);
    return unpad(factors.mixtures, weights.columns);
}

}  // namespace pathsweep::baselines
