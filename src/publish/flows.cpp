#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <map>
#include <span>

#include "pathsweep/core/median.hpp"
#include "publish/pathway_parts.hpp"

namespace pathsweep::publish {
namespace {

using Ends = std::pair<int, int>;

struct Strength {
    double weight = 0;
    double stability = 0;
};

/// Both figures are made from the balances as the rule gives them. Those of the exact ones depend
/// on the counts so finely that a reader could work back to them.
std::map<Ends, Strength> weigh_edges(const EdgeEvidence& evidence, const inference::Result& result,
                                     std::size_t cohort, const Rule& rule) {
    constexpr double kStepsOfStability = 20;
    const Pathway& pathway = result.pathway;
    std::vector<graph::Balance> balances;
    Pathway moves{.stage_count = pathway.stage_count};
    for (const auto& [from, to, patients, sum, squares] : evidence.balances) {
        if (!rule.allows(patients)) continue;
        balances.push_back({from, to, *rule.count(patients), rule.sum(patients, sum),
                            rule.sum(patients, squares)});
        moves.edges.push_back({from, to, balances.back().moves});
    }
    const std::vector<double> stability =
        rule.is_exact() ? evidence.stability
                        : graph::edge_stability(balances, cohort, result.edge_rule, pathway);

    std::map<Ends, Strength> strengths;
    for (std::size_t at = 0; at < pathway.edges.size(); ++at) {
        strengths[{pathway.edges[at].from, pathway.edges[at].to}].stability =
            std::round(kStepsOfStability * stability[at]) / kStepsOfStability;
    }
    const graph::Options every_edge{.rule = result.edge_rule.rule, .threshold = 0};
    double strongest = 0;
    for (const Edge& edge : graph::apply_rule(moves, every_edge).edges) {
        const auto found = strengths.find({edge.from, edge.to});
        if (found == strengths.end()) continue;
        found->second.weight = edge.weight;
        strongest = std::max(strongest, edge.weight);
    }
    for (auto& [ends, strength] : strengths)
        strength.weight = rule.share(strength.weight, strongest);
    return strengths;
}

/// An edge by evidence needs more than errors² patients. Shown beside a lower count, it would tell
/// that the count was rounded down, and from what.
bool bears_an_edge(std::size_t shown_patients, const graph::Options& edge_rule) {
    return edge_rule.rule != graph::Rule::evidence ||
           shown_patients > edge_rule.errors * edge_rule.errors;
}

}  // namespace

Flows count_flows(const EventLog& events, const inference::Result& result) {
    struct Movers {
        PatientCounter patients;
        std::vector<double> gaps;
    };
    boost::unordered_flat_map<Ends, Movers> movers;
    const auto add = [&](int from, int to, std::size_t patient, double gap) {
        Movers& those = movers[{from, to}];
        if (those.patients.add(patient) && from != kStart && to != kEnd) those.gaps.push_back(gap);
    };
    std::vector<PatientCounter> visitors(result.pathway.stage_count);
    graph::for_each_moment(events, result.stages, [&](const graph::Moment& moment) {
        for (const graph::StageShare& here : moment.stages) {
            visitors[here.stage].add(moment.patient);
            if (moment.previous.empty()) add(kStart, here.stage, moment.patient, 0);
            if (moment.last) add(here.stage, kEnd, moment.patient, 0);
            for (const graph::StageShare& before : moment.previous) {
                if (before.stage == here.stage) continue;
                add(before.stage, here.stage, moment.patient, moment.time - moment.previous_time);
            }
        }
    });

    Flows flows{.clock_tick = clock_tick(events)};
    for (const PatientCounter& stage : visitors) flows.visitors.push_back(stage.count);
    for (auto& [ends, those] : movers) {
        flows.moves.push_back(
            {.from = ends.first,
             .to = ends.second,
             .patients = those.patients.count,
             .median_gap = those.gaps.empty() ? 0 : median(std::span(those.gaps))});
    }
    std::ranges::sort(flows.moves, {}, [](const Flow& flow) { return Ends(flow.from, flow.to); });
    return flows;
}

std::vector<Move> show_moves(const Flows& flows, const EdgeEvidence& evidence,
                             const inference::Result& result, const PathwaySummary& summary,
                             const Rule& rule) {
    const std::map<Ends, Strength> edges = weigh_edges(evidence, result, *summary.patients, rule);
    std::vector<Move> moves;
    for (const auto& [from, to, patients, median_gap] : flows.moves) {
        if (!rule.allows(patients)) continue;
        Move& move = moves.emplace_back(Move{from, to, *rule.count(patients)});
        if (from >= 0 && to >= 0 && summary.time_scale != TimeScale::none) {
            move.median_gap = rule.gap(median_gap, flows.clock_tick, summary.time_scale);
        }
        const auto edge = edges.find({from, to});
        if (edge == edges.end() || !bears_an_edge(move.patients, result.edge_rule)) continue;
        move.weight = edge->second.weight;
        move.stability = edge->second.stability;
    }
    return moves;
}

}  // namespace pathsweep::publish
