#include "pathsweep/automata/groups.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "pathsweep/cluster/cluster.hpp"
#include "pathsweep/core/parallel.hpp"
#include "pathsweep/core/random.hpp"

namespace pathsweep::automata {
namespace {

/// k-means takes dense rows, so only the cells that most patients have become columns.
constexpr std::size_t kMostFeatures = 256;
/// The curve takes 30 fits, so it is drawn from a sample, with fewer restarts.
constexpr std::size_t kCurveSample = 10'000;
constexpr int kCurveRestarts = 3;
/// At a corner of the curve, one group gains this many times as much as the next.
constexpr double kCorner = 10;

/// (symbol x windows + window, encounters), ascending.
using SparseRow = std::vector<std::pair<Index, Index>>;

std::vector<SparseRow> count_cells(const EventLog& events, const Alphabet& alphabet,
                                   const Cohort& cohort, std::vector<double> edges) {
    for (double& edge : edges) edge *= day_length(events.time_scale);
    const Index windows = edges.size() - 1;
    std::vector<SparseRow> rows;
    rows.reserve(cohort.trajectories.size());
    std::vector<std::pair<Index, double>> seen;
    for (const Trajectory& path : cohort.trajectories) {
        seen.clear();
        for (auto at = events.offsets[path.patient]; at < events.offsets[path.patient + 1]; ++at) {
            const double time = events.times[at] - events.times[path.events.begin];
            if (time < edges.front() || time >= edges.back()) continue;
            const Index window = std::ranges::upper_bound(edges, time) - edges.begin() - 1;
            for (const std::vector<Symbol>& column : alphabet.of_event) {
                if (column[at] != kNone) seen.emplace_back(column[at] * windows + window, time);
            }
        }
        std::ranges::sort(seen);
        seen.erase(std::ranges::unique(seen).begin(), seen.end());
        SparseRow& row = rows.emplace_back();
        for (const auto& [cell, time] : seen) {
            if (row.empty() || row.back().first != cell) row.emplace_back(cell, 0);
            ++row.back().second;
        }
    }
    return rows;
}

std::vector<Index> commonest_cells(const std::vector<SparseRow>& rows, std::size_t cells) {
    std::vector<Index> patients(cells);
    for (const SparseRow& row : rows) {
        for (const auto& [cell, count] : row) ++patients[cell];
    }
    std::vector<Index> chosen;
    for (Index cell = 0; cell < std::ssize(patients); ++cell) {
        if (patients[cell] > 0) chosen.push_back(cell);
    }
    std::ranges::stable_sort(chosen, std::greater(), [&](Index cell) { return patients[cell]; });
    chosen.resize(std::min(chosen.size(), kMostFeatures));
    return chosen;
}

/// The logarithm keeps patients with very many encounters from forming groups of their own.
Matrix densify(const std::vector<SparseRow>& rows, const std::vector<std::size_t>& order,
               const std::vector<Index>& chosen, std::size_t cells) {
    std::vector<Index> columns(cells, kNone);
    for (Index column = 0; column < std::ssize(chosen); ++column) columns[chosen[column]] = column;
    Matrix points(order.size(), chosen.size());
    for (std::size_t row = 0; row < order.size(); ++row) {
        for (const auto& [cell, count] : rows[order[row]]) {
            if (columns[cell] != kNone) points(row, columns[cell]) = std::log(1.0F + count);
        }
    }
    return points;
}

/// For spherical Gaussians with the variance of the whole sample. Empty if all points are equal.
std::vector<double> bic_curve(const Matrix& all, int max_count, std::uint64_t seed, int threads) {
    const auto drawn = Random(derive_seed(seed, "curve")).sample(all.rows, kCurveSample);
    Matrix points(drawn.size(), all.columns);
    for (std::size_t row = 0; row < drawn.size(); ++row) {
        std::ranges::copy(all.row(drawn[row]), points.row(row).begin());
    }
    std::vector<double> curve(max_count);
    parallel_for(curve.size(), threads, [&](std::size_t job) {
        const int count = max_count - job;
        const auto fit =
            cluster::kmeans(points, {.count = count, .restarts = kCurveRestarts, .seed = seed});
        curve[count - 1] = fit.inertia;
    });
    const double variance = curve.front() / points.values.size();
    if (variance == 0) return {};
    for (int count = 1; count <= max_count; ++count) {
        curve[count - 1] =
            curve[count - 1] / variance + count * bic_penalty(points.columns, points.rows);
    }
    return curve;
}

/// The count, from 2 up to that of the least BIC, that lies furthest below the curve's chord.
/// That rule overshoots a corner which a slow decline follows, so an earlier corner wins if the
/// gain in fit falls more sharply there.
int elbow_of(const std::vector<double>& bic, double penalty) {
    const double slope = (bic.back() - bic.front()) / (bic.size() - 1);
    const int least = std::ranges::min_element(bic) - bic.begin();
    int best = 1;
    for (int at = 2; at <= least; ++at) {
        if (bic[at] - slope * at < bic[best] - slope * best) best = at;
    }
    if (best + 1 == std::ssize(bic)) return best + 1;
    const auto gain = [&](int at) { return std::max(bic[at - 1] - bic[at] + penalty, 1e-9); };
    const auto fall = [&](int at) { return gain(at) / gain(at + 1); };
    for (int at = best - 1; at >= 1; --at) {
        if (fall(at) > std::max(kCorner, fall(best))) best = at;
    }
    return best + 1;
}

Labels largest_first(Labels labels) {
    std::vector<std::size_t> sizes(stage_count(labels));
    for (const std::int32_t label : labels) ++sizes[label];
    Labels order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int label) { return sizes[label]; });
    Labels ranks(order.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
    for (std::int32_t& label : labels) label = ranks[label];
    return labels;
}

}  // namespace

double bic_penalty(std::size_t features, std::size_t patients) {
    return features * std::log(std::min(patients, kCurveSample));
}

Groups find_groups(const EventLog& events, const Alphabet& alphabet, const Cohort& cohort,
                   const GroupOptions& options, std::uint64_t seed, int threads) {
    if (options.count == 1) return {};
    const std::vector<SparseRow> rows = count_cells(events, alphabet, cohort, options.windows);
    const Index windows = options.windows.size() - 1;
    const std::size_t cells = alphabet.names.size() * windows;
    const std::vector<Index> chosen = commonest_cells(rows, cells);
    if (chosen.empty()) return {};
    // k-means draws its seeds by position, so the rows are put in an order of their own.
    std::vector<std::size_t> order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t row) -> const SparseRow& { return rows[row]; });
    const Matrix points = densify(rows, order, chosen, cells);

    Groups groups;
    if (options.count == 0) groups.bic = bic_curve(points, options.max_count, seed, threads);
    if (options.count == 0 && groups.bic.empty()) return {};
    const int count = options.count > 0
                          ? options.count
                          : elbow_of(groups.bic, bic_penalty(points.columns, points.rows));
    const Labels labels = largest_first(
        cluster::kmeans(points, {.count = count, .seed = seed, .threads = threads}).labels);
    if (stage_count(labels) < 2) return {};

    for (const Index cell : chosen) groups.features.push_back({cell / windows, cell % windows});
    groups.labels.resize(labels.size());
    groups.sizes.resize(stage_count(labels));
    groups.having.assign(groups.sizes.size(), std::vector<std::size_t>(chosen.size()));
    for (std::size_t row = 0; row < labels.size(); ++row) {
        groups.labels[order[row]] = labels[row];
        ++groups.sizes[labels[row]];
        for (std::size_t column = 0; column < chosen.size(); ++column) {
            groups.having[labels[row]][column] += points(row, column) > 0;
        }
    }
    return groups;
}

}  // namespace pathsweep::automata
