// Moves between stages: who makes them, how long they take, and which codes lie at their ends.
#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <functional>
#include <map>
#include <span>
#include <tuple>

#include "publish/pathway_parts.hpp"

namespace pathsweep::publish {
namespace {

using Ends = std::pair<int, int>;

constexpr std::size_t kCodesAtAnEnd = 4;

struct Strength {
    double weight = 0;
    double stability = 0;
};

/// Both figures are made from the balances as the rule gives them. Those of the exact ones depend
/// on the counts so finely that a reader could work back to them.
std::map<Ends, Strength> weigh_edges(const EdgeEvidence& evidence, const inference::Result& result,
                                     std::size_t cohort, const Rule& rule) {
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
        strengths[{pathway.edges[at].from, pathway.edges[at].to}].stability = stability[at];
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

struct Movers {
    PatientCounter patients;
    std::vector<double> gaps;
};

/// One population's flows while they are counted.
struct FlowCounter {
    std::vector<PatientCounter> visitors;
    boost::unordered_flat_map<Ends, Movers> movers;

    void add(const graph::Moment& moment) {
        for (const graph::StageShare& here : moment.stages) {
            visitors[here.stage].add(moment.patient);
            if (moment.previous.empty()) movers[{kStart, here.stage}].patients.add(moment.patient);
            if (moment.last) movers[{here.stage, kEnd}].patients.add(moment.patient);
            for (const graph::StageShare& before : moment.previous) {
                if (before.stage == here.stage) continue;
                Movers& those = movers[{before.stage, here.stage}];
                if (those.patients.add(moment.patient)) {
                    those.gaps.push_back(moment.time - moment.previous_time);
                }
            }
        }
    }

    [[nodiscard]] Flows finish() {
        Flows flows;
        for (const PatientCounter& stage : visitors) flows.visitors.push_back(stage.count);
        for (auto& [ends, those] : movers) {
            Flow& flow =
                flows.moves.emplace_back(Flow{ends.first, ends.second, those.patients.count});
            if (!those.gaps.empty()) flow.gaps = quartiles_of(those.gaps);
        }
        std::ranges::sort(flows.moves, {}, [](const Flow& one) { return Ends(one.from, one.to); });
        return flows;
    }
};

/// Then the codes at a move's ends would only repeat the names of its stages.
bool has_one_code_a_stage(const std::vector<std::int32_t>& codes, const Labels& stages) {
    std::vector<std::int32_t> code_of(stage_count(stages), kMissingCode);
    for (std::size_t event = 0; event < stages.size(); ++event) {
        const std::int32_t earlier = std::exchange(code_of[stages[event]], codes[event]);
        if (earlier != kMissingCode && earlier != codes[event]) return false;
    }
    return true;
}

}  // namespace

std::array<double, 3> quartiles_of(std::span<double> values) {
    std::array<double, 3> quartiles{};
    auto unsorted = values.begin();
    for (std::size_t quarter = 0; quarter < quartiles.size(); ++quarter) {
        const double place = 0.25 * (quarter + 1) * (values.size() - 1);
        const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
        std::nth_element(unsorted, below, values.end());
        const double beyond = place - std::floor(place);
        const double above = beyond > 0 ? *std::min_element(below + 1, values.end()) : *below;
        quartiles[quarter] = std::lerp(*below, above, beyond);
        unsorted = below;
    }
    return quartiles;
}

std::vector<Flows> count_flows(const EventLog& events, const Labels& stages, int stage_count,
                               const Grouping& grouping) {
    std::vector<FlowCounter> counters(grouping.populations(),
                                      {.visitors = std::vector<PatientCounter>(stage_count)});
    graph::for_each_moment(events, stages, [&](const graph::Moment& moment) {
        grouping.for_each_population(moment.patient,
                                     [&](std::size_t at) { counters[at].add(moment); });
    });
    std::vector<Flows> flows(counters.size());
    std::ranges::transform(counters, flows.begin(), &FlowCounter::finish);
    return flows;
}

Traffic show_traffic(const Flows& flows, std::size_t patients, const Clock& clock,
                     const Rule& rule) {
    Traffic traffic;
    for (const std::size_t visitors : flows.visitors)
        traffic.visitors.push_back(rule.count(visitors));
    for (const Flow& flow : flows.moves) {
        if (!rule.allows(flow.patients)) continue;
        Move& move =
            traffic.moves.emplace_back(Move{flow.from, flow.to, *rule.count(flow.patients)});
        move.share = rule.share(move.patients,
                                flow.from == kStart ? patients : *traffic.visitors[flow.from]);
        if (flow.from == kStart || flow.to == kEnd) continue;
        move.low_gap = clock.show(flow.gaps[0], rule);
        move.median_gap = clock.show(flow.gaps[1], rule);
        move.high_gap = clock.show(flow.gaps[2], rule);
    }
    return traffic;
}

void mark_edges(const EdgeEvidence& evidence, const inference::Result& result, const Rule& rule,
                PathwaySummary& summary) {
    const std::map<Ends, Strength> edges = weigh_edges(evidence, result, *summary.patients, rule);
    for (Move& move : summary.moves) {
        const auto edge = edges.find({move.from, move.to});
        if (edge == edges.end() || !bears_an_edge(move.patients, result.edge_rule)) continue;
        move.weight = edge->second.weight;
        // An edge is no firmer than the stages that it joins.
        move.firmness = as_firmness(edge->second.stability *
                                    std::min(summary.stages[move.from].firmness.value_or(1),
                                             summary.stages[move.to].firmness.value_or(1)));
    }
}

std::vector<Crossing> count_crossings(const EventLog& events, const Labels& stages) {
    struct Tally {
        PatientCounter movers;
        /// The movers who have each code in the visit before their first such move, and after it.
        std::array<boost::unordered_flat_map<std::int32_t, std::uint32_t>, 2> having;
    };
    using StageAndCode = std::pair<int, std::int32_t>;
    const std::vector<std::int32_t>& codes = events.categorical.front().codes;
    if (has_one_code_a_stage(codes, stages)) return {};
    boost::unordered_flat_map<Ends, Tally> tallies;
    std::array<EventRange, 2> visits;  // the one before, and this one
    std::array<std::vector<StageAndCode>, 2> contents;
    const auto add_codes = [&](Tally& tally, std::size_t side, int stage) {
        std::vector<StageAndCode>& own = contents[side];
        if (own.empty()) {  // most visits are at no first move, and are never sorted
            for (std::size_t event = visits[side].begin; event < visits[side].end; ++event)
                own.emplace_back(stages[event], codes[event]);
            std::ranges::sort(own);
            own.erase(std::ranges::unique(own).begin(), own.end());
        }
        for (const StageAndCode& one :
             std::ranges::equal_range(own, stage, {}, &StageAndCode::first))
            ++tally.having[side][one.second];
    };
    std::size_t record = 0;
    graph::for_each_moment(events, stages, [&](const graph::Moment& moment) {
        visits = {visits[1], *events.visits({visits[1].end, events.record(record).end})};
        contents[0].swap(contents[1]);
        contents[1].clear();
        record += moment.last ? 1 : 0;
        for (const graph::StageShare& here : moment.stages) {
            for (const graph::StageShare& before : moment.previous) {
                if (before.stage == here.stage) continue;
                Tally& tally = tallies[{before.stage, here.stage}];
                if (!tally.movers.add(moment.patient)) continue;
                add_codes(tally, 0, before.stage);
                add_codes(tally, 1, here.stage);
            }
        }
    });
    std::vector<Crossing> crossings;
    for (const auto& [ends, tally] : tallies) {
        for (const bool is_after : {false, true}) {
            for (const auto& [code, patients] : tally.having[is_after ? 1 : 0])
                crossings.push_back({ends.first, ends.second, is_after, code, patients});
        }
    }
    return crossings;
}

void show_crossings(std::vector<Crossing> crossings, const records::Records& records,
                    const Rule& rule, std::vector<Move>& moves) {
    std::erase_if(crossings, [&](const Crossing& one) { return !rule.allows(one.patients); });
    // By the counts as they are shown, or the order would tell equal ones apart.
    for (Crossing& one : crossings) one.patients = *rule.count(one.patients);
    std::ranges::sort(crossings, [](const Crossing& one, const Crossing& other) {
        return std::tie(other.patients, one.code) < std::tie(one.patients, other.code);
    });
    for (const auto& [from, to, is_after, code, patients] : crossings) {
        Move& move = *std::ranges::lower_bound(
            moves, Ends(from, to), {}, [](const Move& one) { return Ends(one.from, one.to); });
        std::vector<CodeShare>& listed = is_after ? move.codes_after : move.codes_before;
        if (listed.size() == kCodesAtAnEnd) continue;
        listed.push_back({as_part_of_name(std::string(title_of(code, records, rule))), patients,
                          rule.share(patients, move.patients)});
    }
}

}  // namespace pathsweep::publish
