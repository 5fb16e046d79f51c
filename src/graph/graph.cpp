#include "pathsweep/graph/graph.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>
#include <vector>

#include "pathsweep/core/episodes.hpp"

namespace pathsweep::graph {
namespace {

/// Sums of shares that should be equal differ by rounding, far less than this part of them.
constexpr double kRounding = 1e-9;

std::pair<int, int> ends_of(const Edge& edge) { return {edge.from, edge.to}; }

Pathway scaled_to_strongest(Pathway pathway) {
    double strongest = 0;
    for (const Edge& edge : pathway.edges) strongest = std::max(strongest, edge.weight);
    for (Edge& edge : pathway.edges) edge.weight /= strongest;
    return pathway;
}

double weight_of(const Pathway& pathway, int from, int to) {
    const auto found = std::ranges::lower_bound(pathway.edges, std::pair(from, to), {}, ends_of);
    return found != pathway.edges.end() && ends_of(*found) == std::pair(from, to) ? found->weight
                                                                                  : 0;
}

}  // namespace

void declare(options::Binder& section, Options& inference) {
    // Whoever sets a threshold means it to be used, whatever the method.
    if (section.given("threshold") != nullptr) inference.rule = Rule::thresholded;
    section.add_choice(
        "rule", inference.rule,
        {{"auto", Rule::automatic},
         {"both-way", Rule::both_way},
         {"one-way", Rule::one_way},
         {"thresholded", Rule::thresholded},
         {"evidence", Rule::evidence}},
        "Which moves become edges; auto is evidence in a sweep and for segment, else thresholded");
    section.add("threshold", inference.threshold, "The weakest edge kept; the strongest is 1")
        .at_least(0)
        .at_most(1);
    section.add("errors", inference.errors, "By evidence, the standard errors that an edge needs")
        .at_least(0);
    section.add("share", inference.share, "By evidence, an edge's least share of a stage's traffic")
        .at_least(0)
        .at_most(1);
}

Options Options::for_method(Rule own) const {
    Options settled = *this;
    if (rule == Rule::automatic) settled.rule = own;
    return settled;
}

void for_each_moment(const EventLog& events, const Labels& stages,
                     const std::function<void(const Moment&)>& visit) {
    std::vector<std::size_t> tally(stage_count(stages));
    std::vector<StageShare> current;
    std::vector<StageShare> previous;
    const std::vector<std::uint32_t> patients = patients_of_records(events);
    for (std::size_t record = 0; record < patients.size(); ++record) {
        previous.clear();
        for (const auto [first, end] : events.visits(record)) {
            current.clear();
            for (std::size_t event = first; event < end; ++event) {
                if (tally[stages[event]]++ == 0) current.push_back({.stage = stages[event]});
            }
            std::ranges::sort(current, {}, &StageShare::stage);
            for (StageShare& part : current) {
                part.share = static_cast<double>(std::exchange(tally[part.stage], 0)) /
                             static_cast<double>(end - first);
            }
            visit({.patient = patients[record],
                   .time = events.times[first],
                   .stages = current,
                   .previous = previous,
                   .previous_time = previous.empty() ? 0 : events.times[first - 1],
                   .last = end == events.offsets[record + 1]});
            std::swap(current, previous);
        }
    }
}

Pathway count_moves(const EventLog& events, const Labels& stages) {
    boost::unordered_flat_map<std::pair<int, int>, double> weights;
    for_each_moment(events, stages, [&](const Moment& moment) {
        for (const StageShare& from : moment.previous) {
            for (const StageShare& to : moment.stages) {
                if (from.stage != to.stage)
                    weights[{from.stage, to.stage}] += from.share * to.share;
            }
        }
    });
    Pathway moves{.stage_count = stage_count(stages)};
    for (const auto& [ends, weight] : weights) {
        moves.edges.push_back({.from = ends.first, .to = ends.second, .weight = weight});
    }
    std::ranges::sort(moves.edges, {}, ends_of);
    return moves;
}

Pathway net_flow(const Pathway& moves) {
    Pathway flow{.stage_count = moves.stage_count};
    for (const Edge& edge : moves.edges) {
        const double net = edge.weight - weight_of(moves, edge.to, edge.from);
        if (net > kRounding * edge.weight) {
            flow.edges.push_back({.from = edge.from, .to = edge.to, .weight = net});
        }
    }
    return scaled_to_strongest(std::move(flow));
}

Pathway apply_rule(const Pathway& moves, const Options& options) {
    if (options.rule == Rule::both_way) return scaled_to_strongest(moves);
    Pathway flow = net_flow(moves);
    if (options.rule == Rule::thresholded || options.rule == Rule::automatic) {
        std::erase_if(flow.edges, [&](const Edge& edge) {
            return edge.weight < options.threshold * (1 - kRounding);
        });
    }
    return flow;
}

}  // namespace pathsweep::graph
