#include "pathsweep/metrics/scores.hpp"

#include <array>
#include <cmath>
#include <map>
#include <stdexcept>

#include "metrics/digraph.hpp"
#include "metrics/overlap.hpp"

namespace pathsweep::metrics {
namespace {

/// A vertex's degrees and, in the second round, those of its predecessors and its successors.
using Degrees = std::array<std::size_t, 2>;
using Colour = std::array<std::vector<Degrees>, 3>;

/// A refined colour never equals a first one, as it holds the degrees twice.
std::map<Colour, double> colour_counts(const Digraph& graph) {
    const auto degrees = [&](int vertex) {
        return Degrees{graph.predecessors[vertex].size(), graph.successors[vertex].size()};
    };
    const auto sorted_degrees = [&](const std::vector<int>& vertices) {
        std::vector<Degrees> found(vertices.size());
        std::ranges::transform(vertices, found.begin(), degrees);
        std::ranges::sort(found);
        return found;
    };
    std::map<Colour, double> counts;
    for (int vertex = 0; vertex < graph.size(); ++vertex) {
        ++counts[{std::vector(1, degrees(vertex))}];
        ++counts[{std::vector(2, degrees(vertex)), sorted_degrees(graph.predecessors[vertex]),
                  sorted_degrees(graph.successors[vertex])}];
    }
    return counts;
}

double dot(const std::map<Colour, double>& first, const std::map<Colour, double>& second) {
    double sum = 0;
    for (const auto& [colour, count] : first) {
        if (const auto other = second.find(colour); other != second.end()) {
            sum += count * other->second;
        }
    }
    return sum;
}

}  // namespace

double wl_kernel(const Pathway& first, const Pathway& second) {
    const auto ours = colour_counts(Digraph(first));
    const auto theirs = colour_counts(Digraph(second));
    if (ours == theirs) return 1;
    if (ours.empty() || theirs.empty()) return 0;
    return dot(ours, theirs) / std::sqrt(dot(ours, ours) * dot(theirs, theirs));
}

double edge_f1(const Truth& truth, const Labels& stages, const Pathway& pathway) {
    const Digraph real(truth.pathway);
    const Digraph found(pathway);
    if (stage_count(truth.stages) > real.size() || stage_count(stages) > found.size()) {
        throw std::invalid_argument("an event's stage is no vertex of its pathway");
    }
    if (real.edge_count + found.edge_count == 0) return 1;
    std::vector<int> partners = match_stages(truth.stages, stages);
    partners.resize(found.size(), kUnmatched);
    return 2.0 * kept_edges(found, real, partners) / (real.edge_count + found.edge_count);
}

Truth reversed(Truth truth) {
    for (Edge& edge : truth.pathway.edges) std::swap(edge.from, edge.to);
    std::ranges::sort(truth.pathway.edges, {},
                      [](const Edge& edge) { return std::pair(edge.from, edge.to); });
    return truth;
}

Scores score(const Truth& truth, const Labels& stages, const Pathway& pathway) {
    if (truth.pathway.edges.empty()) return {.ami = ami(truth.stages, stages)};
    const EditDistance distance = edit_distance(truth.pathway, pathway);
    const double edits = distance.edits;
    return {.ami = ami(truth.stages, stages),
            .ged = edits,
            .ged_is_exact = distance.is_exact,
            .ged_norm = edits / std::max(truth.pathway.stage_count, 1),
            .wlgk = wl_kernel(truth.pathway, pathway),
            .edge_f1 = edge_f1(truth, stages, pathway)};
}

}  // namespace pathsweep::metrics
