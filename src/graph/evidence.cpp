// Edges by evidence, and their stability. Patients are the independent units of both.
#include <algorithm>
#include <array>
#include <boost/random/binomial_distribution.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <map>
#include <utility>

#include "pathsweep/core/random.hpp"
#include "pathsweep/graph/graph.hpp"

namespace pathsweep::graph {
namespace {

constexpr int kResamples = 200;
/// More patients than this are resampled in so many random bundles, whose sums vary just as much.
constexpr std::size_t kMostUnits = 4096;

using Ends = std::pair<int, int>;

/// One patient's moves between one pair of stages.
struct Crossings {
    std::size_t patient = 0;
    double up = 0;  ///< from the lower stage to the higher
    double down = 0;
    double variance = 0;  ///< of up - down, if each patient's had no direction
};

/// By pair of stages, the lower first.
using Traffic = std::map<Ends, std::vector<Crossings>>;

Traffic gather_traffic(const EventLog& events, const Labels& stages) {
    boost::unordered_flat_map<Ends, std::vector<Crossings>> traffic;
    const std::optional<double> recoded = find_change_of_codes(events);
    for_each_moment(events, stages, [&](const Moment& moment) {
        if (recoded && moment.previous_time < *recoded && moment.time >= *recoded) return;
        for (const StageShare& from : moment.previous) {
            for (const StageShare& to : moment.stages) {
                if (from.stage == to.stage) continue;
                std::vector<Crossings>& all = traffic[std::minmax(from.stage, to.stage)];
                if (all.empty() || all.back().patient != moment.patient)
                    all.push_back({moment.patient});
                (from.stage < to.stage ? all.back().up : all.back().down) += from.share * to.share;
            }
        }
    });
    Traffic sorted;
    for (auto& [ends, patients] : traffic) {
        for (Crossings& one : patients) one.variance = (one.up - one.down) * (one.up - one.down);
        sorted[ends] = std::move(patients);
    }
    return sorted;
}

/// Makes each of kMostUnits random bundles of patients count as one.
void bundle(std::vector<Crossings>& patients) {
    for (Crossings& one : patients) one.patient = Random(one.patient).below(kMostUnits);
    if (patients.size() <= kMostUnits) return;
    std::vector<Crossings> bundles(kMostUnits);
    for (const Crossings& one : patients) {
        Crossings& sum = bundles[one.patient];
        sum = {one.patient, sum.up + one.up, sum.down + one.down, sum.variance + one.variance};
    }
    patients = std::move(bundles);
}

/// All the moves between one pair of stages.
struct Total {
    Ends ends;
    double up = 0;
    double down = 0;
    double variance = 0;
};

/// The totals in each of `Samples` samples, which count each patient so many times.
template <std::size_t Samples>
std::array<std::vector<Total>, Samples> add_up(
    const Traffic& traffic, const std::vector<std::array<float, Samples>>& copies) {
    std::array<std::vector<Total>, Samples> totals;
    for (const auto& [ends, patients] : traffic) {
        std::array<double, Samples> up{};
        std::array<double, Samples> down{};
        std::array<double, Samples> variance{};
        for (const Crossings one : patients) {
            for (std::size_t sample = 0; sample < Samples; ++sample) {
                const double times = copies[one.patient][sample];
                up[sample] += times * one.up;
                down[sample] += times * one.down;
                variance[sample] += times * one.variance;
            }
        }
        for (std::size_t sample = 0; sample < Samples; ++sample) {
            totals[sample].push_back({ends, up[sample], down[sample], variance[sample]});
        }
    }
    return totals;
}

Pathway decide(const std::vector<Total>& totals, int stage_count, const Options& options) {
    std::vector<double> leaving(stage_count);
    std::vector<double> entering(stage_count);
    std::vector<std::pair<Edge, double>> nets;  // each with its variance if it had no direction
    Pathway moves{.stage_count = stage_count};
    for (const auto& [ends, upwards, downwards, variance] : totals) {
        const Edge up{ends.first, ends.second, upwards};
        const Edge down{ends.second, ends.first, downwards};
        for (const Edge& move : {up, down}) {
            if (move.weight > 0) moves.edges.push_back(move);
        }
        Edge net = up.weight > down.weight ? up : down;
        net.weight = std::abs(up.weight - down.weight);
        leaving[net.from] += net.weight;
        entering[net.to] += net.weight;
        nets.emplace_back(net, variance);
    }
    if (options.rule == Rule::evidence) {
        moves.edges.clear();
        const auto flow_of = [&](int stage) { return std::max(leaving[stage], entering[stage]); };
        for (const auto& [net, variance] : nets) {
            // Mislabelled events give a one-way trickle, which any large cohort would prove.
            const double floor = options.share * std::min(flow_of(net.from), flow_of(net.to));
            if (net.weight > std::max({options.errors * std::sqrt(variance), floor, 1e-9})) {
                moves.edges.push_back(net);
            }
        }
    }
    std::ranges::sort(moves.edges, {}, [](const Edge& edge) { return Ends(edge.from, edge.to); });
    return apply_rule(moves, options);
}

std::vector<double> shares_kept(std::map<Ends, int>& kept, const Pathway& pathway) {
    std::vector<double> shares;
    shares.reserve(pathway.edges.size());
    for (const Edge& edge : pathway.edges) {
        shares.push_back(static_cast<double>(kept[{edge.from, edge.to}]) / kResamples);
    }
    return shares;
}

}  // namespace

Pathway infer_pathway(const EventLog& events, const Labels& stages, const Options& options) {
    if (options.rule != Rule::evidence) return apply_rule(count_moves(events, stages), options);
    const std::vector once(events.patient_count(), std::array{1.F});
    Pathway pathway =
        decide(add_up(gather_traffic(events, stages), once)[0], stage_count(stages), options);
    // This test comes last, since on a few records its shuffles cost far more than all the rest.
    if (!pathway.edges.empty() && !has_order(events)) pathway.edges.clear();
    return pathway;
}

std::vector<double> edge_stability(const EventLog& events, const Labels& stages,
                                   const Options& options, const Pathway& pathway) {
    if (pathway.edges.empty()) return {};
    Traffic traffic = gather_traffic(events, stages);
    const std::size_t patients = std::min(events.patient_count(), kMostUnits);
    if (patients < events.patient_count()) {
        for (auto& [ends, crossings] : traffic) bundle(crossings);
    }
    std::map<Ends, int> kept;
    Random random(derive_seed(0, "stability"));
    // Few at a time, as a thousand stages have half a million pairs.
    constexpr std::size_t kTogether = 20;
    static_assert(kResamples % kTogether == 0);
    for (int done = 0; done < kResamples; done += kTogether) {
        std::vector<std::array<float, kTogether>> copies(patients);
        for (std::size_t sample = 0; sample < kTogether; ++sample) {
            for (std::size_t draw = 0; draw < patients; ++draw)
                ++copies[random.below(patients)][sample];
        }
        for (const std::vector<Total>& totals : add_up(traffic, copies)) {
            for (const Edge& edge : decide(totals, pathway.stage_count, options).edges) {
                ++kept[{edge.from, edge.to}];
            }
        }
    }
    return shares_kept(kept, pathway);
}

std::vector<Balance> count_balances(const EventLog& events, const Labels& stages, Rule rule) {
    std::vector<Balance> balances;
    for (const auto& [ends, patients] : gather_traffic(events, stages)) {
        Balance up{ends.first, ends.second};
        Balance down{ends.second, ends.first};
        const auto add = [](Balance& balance, double moves) {
            if (moves < 1e-9) return;
            ++balance.patients;
            balance.moves += moves;
            balance.squares += moves * moves;
        };
        for (const Crossings& one : patients) {
            const double cancelled = rule == Rule::both_way ? 0 : std::min(one.up, one.down);
            add(up, one.up - cancelled);
            add(down, one.down - cancelled);
        }
        for (const Balance& balance : {up, down}) {
            if (balance.patients > 0) balances.push_back(balance);
        }
    }
    std::ranges::sort(balances, {}, [](const Balance& one) { return Ends(one.from, one.to); });
    return balances;
}

std::vector<double> edge_stability(const std::vector<Balance>& balances, std::size_t patients,
                                   const Options& options, const Pathway& pathway) {
    if (pathway.edges.empty()) return {};
    std::map<Ends, std::vector<Total>> drawn;
    for (const Balance& balance : balances) {
        // So many patients with equal moves would give a sum that varies as much between resamples.
        const double equals =
            std::min<double>(balance.moves * balance.moves / balance.squares, patients);
        const boost::random::binomial_distribution<std::int64_t> copies(patients,
                                                                        equals / patients);
        Random random(derive_seed(balance.from, "stability", balance.to));
        const Ends ends = std::minmax(balance.from, balance.to);
        for (Total& total : drawn.try_emplace(ends, kResamples, Total{ends}).first->second) {
            const double factor = copies(random) / equals;
            (balance.from < balance.to ? total.up : total.down) = factor * balance.moves;
            total.variance += factor * balance.squares;
        }
    }
    std::map<Ends, int> kept;
    for (int sample = 0; sample < kResamples; ++sample) {
        std::vector<Total> totals;
        totals.reserve(drawn.size());
        for (const auto& [ends, samples] : drawn) totals.push_back(samples[sample]);
        for (const Edge& edge : decide(totals, pathway.stage_count, options).edges) {
            ++kept[{edge.from, edge.to}];
        }
    }
    return shares_kept(kept, pathway);
}

}  // namespace pathsweep::graph
