#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/pathway.hpp"
#include "pathsweep/options/binder.hpp"

/// From labelled events to a pathway (Defrag, section 3.1.4).
/// Nothing here depends on the order of events that tie on time.
namespace pathsweep::graph {

/// `automatic` stands for the method's own rule, and is `thresholded` where nothing has set that.
enum class Rule { automatic, both_way, one_way, thresholded, evidence };

struct Options {
    Rule rule = Rule::automatic;
    double threshold = 0.2;
    double errors = 2.5;  ///< evidence: the standard errors that an edge's net count must reach
    double share = 0.04;  ///< evidence: its least share of the traffic of the quieter of its stages

    /// The same options, with `own` in place of Rule::automatic.
    [[nodiscard]] Options for_method(Rule own) const;
};

/// `section` is the binder's "graph" section.
void declare(options::Binder& section, Options& inference);

struct StageShare {
    int stage = 0;
    double share = 0;
};

/// All of one patient's events at one time.
struct Moment {
    std::size_t patient = 0;
    double time = 0;
    std::span<const StageShare> stages;    ///< ascending; the shares of its events sum to 1
    std::span<const StageShare> previous;  ///< of the moment before; empty at a record's start
    double previous_time = 0;
    bool last = false;
};

/// Visits each patient's moments in order.
void for_each_moment(const EventLog& events, const Labels& stages,
                     const std::function<void(const Moment&)>& visit);

/// Counts moves between different stages (Defrag, eq. 6). A move never crosses from one patient
/// to the next. Events that tie on time make no move among themselves, and the one move from a
/// moment to the next is split among their stages by their shares.
[[nodiscard]] Pathway count_moves(const EventLog& events, const Labels& stages);

/// Keeps each pair's net direction, scaled so that the strongest edge is 1.
/// Balanced traffic gives a graph without edges.
[[nodiscard]] Pathway net_flow(const Pathway& moves);

/// The moves that the chosen rule keeps. The strongest has weight 1.
/// Totals cannot show evidence, so under that rule every net direction is kept.
[[nodiscard]] Pathway apply_rule(const Pathway& moves, const Options& options);

/// The edges under any rule.
[[nodiscard]] Pathway infer_pathway(const EventLog& events, const Labels& stages,
                                    const Options& options);

/// For each edge of `pathway`, the share of resamples of the patients in which the rule keeps it.
/// The stages are held fixed.
[[nodiscard]] std::vector<double> edge_stability(const EventLog& events, const Labels& stages,
                                                 const Options& options, const Pathway& pathway);

/// The patients whose moves between two stages go, on balance, from the one to the other.
struct Balance {
    int from = 0;
    int to = 0;
    std::size_t patients = 0;
    double moves = 0;    ///< the sum of their net moves
    double squares = 0;  ///< the sum of the squares of those
};

/// By (from, to). These are all that a rule decides by. Under Rule::both_way, moves do not cancel.
[[nodiscard]] std::vector<Balance> count_balances(const EventLog& events, const Labels& stages,
                                                  Rule rule);

/// An estimate of edge_stability from the balances of a cohort of `patients`, without its records.
[[nodiscard]] std::vector<double> edge_stability(const std::vector<Balance>& balances,
                                                 std::size_t patients, const Options& options,
                                                 const Pathway& pathway);

/// The day, in seconds since 1970, on which one system of codes gave way to another for everyone.
/// No move across it is evidence of an edge. There is none where the patients' own progress
/// divides the codes about as well, as when all records begin together.
[[nodiscard]] std::optional<double> find_change_of_codes(const EventLog& events);

/// Whether the order of the visits differs from a shuffle within each record, at about p = 0.003
/// for the main code, again for all other variables together, and again for the gaps between
/// visits. It reads no stages, so no fit can make an order out of none.
[[nodiscard]] bool has_order(const EventLog& events);

}  // namespace pathsweep::graph
