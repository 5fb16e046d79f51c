#include "segment/communities.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "pathsweep/core/random.hpp"

namespace pathsweep::segment {
namespace {

/// A smaller share of all codes is a few rare codes that happened to meet, and no stage.
constexpr double kSmallestGroup = 0.005;
constexpr int kStarts = 16;

/// A node's neighbours in ascending order, each with its link's weight.
using Links = std::vector<std::pair<int, double>>;
/// It is symmetric, and a node may link to itself.
using Graph = std::vector<Links>;
/// A graph while its weights are being added up.
using LinkSums = std::vector<boost::unordered_flat_map<int, double>>;

Graph to_graph(const LinkSums& sums) {
    Graph graph;
    graph.reserve(sums.size());
    for (const auto& links : sums)
        std::ranges::sort(graph.emplace_back(links.begin(), links.end()));
    return graph;
}

double degree(const Links& links) {
    double sum = 0;
    for (const auto& [neighbour, weight] : links) sum += weight;
    return sum;
}

/// For each step, how closely it follows the one before: from 2 for the shortest gap in the cohort
/// to 0 for the longest. Ranks make it the same in any unit of time. They cannot tell a long
/// wait from a new illness, so the longest twentieth of the gaps also count by their length.
std::vector<double> closeness(const Steps& steps) {
    std::vector<float> gaps;
    for (const Step& step : steps.about) {
        if (step.gap > 0) gaps.push_back(step.gap);
    }
    std::ranges::sort(gaps);
    std::vector<double> close;
    close.reserve(steps.size());
    for (const Step& step : steps.about) {
        const auto equal = std::ranges::equal_range(gaps, step.gap);
        const double longer = gaps.end() - equal.end();
        close.push_back(step.gap > 0 ? (2 * longer + equal.size()) / gaps.size() : 0);
        if (step.gap > 0) close.back() *= std::min(1.F, gaps[gaps.size() * 19 / 20] / step.gap);
    }
    return close;
}

/// Links the codes of each step among themselves, and to those of the step before.
Graph link_codes(const Steps& steps) {
    const std::int32_t tokens = steps.first_tokens[1];
    const auto codes_of = [&](std::size_t step) {
        const std::span<const Entry> all = steps[step];
        return all.first(std::ranges::lower_bound(all, tokens, {}, &Entry::token) - all.begin());
    };
    LinkSums sums(tokens);
    const auto link = [&](std::span<const Entry> from, std::span<const Entry> to, double strength) {
        // A panel of n codes has n times the links of one code, and not n squared.
        const double weight = strength / std::sqrt(double(from.size() * to.size()));
        for (const Entry& first : from) {
            for (const Entry& second : to) {
                sums[first.token][second.token] += weight;
                sums[second.token][first.token] += weight;
            }
        }
    };
    const std::vector<double> close = closeness(steps);
    for (std::size_t record = 0; record < steps.records(); ++record) {
        const std::size_t first = steps.first_steps[record];
        for (std::size_t step = first; step < steps.first_steps[record + 1]; ++step) {
            link(codes_of(step), codes_of(step), 0.5);
            if (step > first) link(codes_of(step - 1), codes_of(step), close[step]);
        }
    }
    return to_graph(sums);
}

/// Moves one node at a time to the neighbouring group that gains most, until none gains.
void move_nodes(const Graph& graph, double resolution, Labels& groups, Random& random) {
    std::vector<double> degrees(graph.size());
    std::ranges::transform(graph, degrees.begin(), degree);
    const double expected = resolution / std::reduce(degrees.begin(), degrees.end());
    std::vector<double> sizes(graph.size());
    for (std::size_t node = 0; node < graph.size(); ++node) sizes[groups[node]] += degrees[node];
    Labels order(graph.size());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    std::vector<double> links(graph.size());
    for (bool moved = true; std::exchange(moved, false);) {
        for (const int node : order) {
            int best = groups[node];
            sizes[best] -= degrees[node];
            for (const auto& [other, weight] : graph[node])
                links[groups[other]] += other == node ? 0 : weight;
            const auto gain = [&](int group) {
                return links[group] - expected * degrees[node] * sizes[group];
            };
            for (const auto& [other, weight] : graph[node]) {
                if (gain(groups[other]) > gain(best) + 1e-6) best = groups[other];
            }
            for (const auto& [other, weight] : graph[node]) links[groups[other]] = 0;
            sizes[best] += degrees[node];
            moved |= std::exchange(groups[node], best) != best;
        }
    }
}

/// The graph of the groups. It keeps the number of nodes, so some have no links.
Graph contract(const Graph& graph, const Labels& groups) {
    LinkSums coarse(graph.size());
    for (std::size_t node = 0; node < graph.size(); ++node) {
        for (const auto& [other, weight] : graph[node])
            coarse[groups[node]][groups[other]] += weight;
    }
    return to_graph(coarse);
}

double modularity(const Graph& contracted, double resolution) {
    double within = 0;
    double squares = 0;
    double total = 0;
    for (int group = 0; const Links& links : contracted) {
        const auto own = std::ranges::find(links, group++, &Links::value_type::first);
        if (own != links.end()) within += own->second;
        squares += degree(links) * degree(links);
        total += degree(links);
    }
    return (within - resolution * squares / total) / total;
}

Labels louvain(const Graph& graph, double resolution, Random& random) {
    Labels alone(graph.size());
    std::iota(alone.begin(), alone.end(), 0);
    for (Labels groups = alone;;) {
        move_nodes(graph, resolution, groups, random);
        Labels joined = alone;
        move_nodes(contract(graph, groups), resolution, joined, random);
        if (joined == alone) return groups;
        for (std::int32_t& group : groups) group = joined[group];
    }
}

}  // namespace

Labels code_communities(const Steps& steps, double resolution) {
    const Graph graph = link_codes(steps);
    Random random(0);
    std::vector<Labels> found(kStarts);
    for (Labels& groups : found) groups = louvain(graph, resolution, random);
    Labels best = std::ranges::max(found, {}, [&](const Labels& groups) {
        return modularity(contract(graph, groups), resolution);
    });

    std::vector<double> sizes(graph.size());
    for (const Entry& entry : steps.entries) {
        if (entry.token < std::ssize(best)) ++sizes[best[entry.token]];
    }
    Labels by_size(sizes.size());
    std::iota(by_size.begin(), by_size.end(), 0);
    std::ranges::stable_sort(by_size, std::greater(), [&](int group) { return sizes[group]; });
    const double smallest = kSmallestGroup * std::reduce(sizes.begin(), sizes.end());
    Labels stages(sizes.size(), kUnknownStage);
    for (int rank = 0; rank < std::min<int>(sizes.size(), kMostStages); ++rank) {
        if (sizes[by_size[rank]] >= smallest) stages[by_size[rank]] = rank;
    }
    for (std::int32_t& group : best) group = stages[group];
    return best;
}

}  // namespace pathsweep::segment
