#include "automata/selection.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <queue>
#include <set>
#include <utility>

namespace pathsweep::automata {
namespace {

/// A transition with this share of the patients is drawn even if no route to an end fits.
constexpr double kShareWorthAStub = 0.05;
constexpr double kTransitionsAState = 1.6;
/// Once a third of the room is used, a branch needs this share of the patients over `max_states`:
/// 2% at 30 states. Rarer ones would only bury the main paths.
constexpr double kBranchShare = 0.6;

/// Grows a picture from the initial state, the busiest transition first.
class Growth {
public:
    Growth(const Automaton& automaton, const std::vector<Index>& allowed, Index least_endings)
        : automaton_(automaton),
          transitions_(automaton.transitions),
          least_endings_(least_endings),
          is_allowed_(transitions_.size()),
          first_in_(automaton.states.size() + 2),
          ways_in_(allowed.size()) {
        for (const Index at : allowed) {
            is_allowed_[at] = true;
            ++first_in_[transitions_[at].to + 2];
        }
        std::partial_sum(first_in_.begin(), first_in_.end(), first_in_.begin());
        for (const Index at : allowed) ways_in_[first_in_[transitions_[at].to + 1]++] = at;
        find_routes();
    }

    std::vector<Index> run(std::size_t max_states) {
        reach(0);
        // In long and varied records no route may fit. The ends then get a third of the room.
        const bool connects = route_from(0, max_states - 1).second;
        const double least_branch = kBranchShare / max_states * automaton_.states[0].patients;
        grow_forwards(connects ? max_states : max_states - max_states / 3, least_branch);
        if (std::ranges::none_of(states_, [&](Index state) { return is_end(state); })) {
            grow_backwards(max_states);
        }
        return {kept_.begin(), kept_.end()};
    }

private:
    /// By patients, and then by the lower number.
    using Busiest = std::priority_queue<std::pair<Index, Index>>;

    [[nodiscard]] bool is_end(Index state) const {
        return automaton_.states[state].endings >= least_endings_;
    }

    [[nodiscard]] std::span<const Index> ways_into(Index state) const {
        return {ways_in_.data() + first_in_[state], ways_in_.data() + first_in_[state + 1]};
    }

    /// Each state's most probable way to an ending, by Dijkstra's algorithm from the ends.
    void find_routes() {
        const std::vector<State>& states = automaton_.states;
        onward_.assign(states.size(), kNone);
        std::vector<float> costs(states.size(), std::numeric_limits<float>::infinity());
        using Entry = std::pair<float, Index>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> nearest;
        for (Index state = 0; state < std::ssize(states); ++state) {
            if (!is_end(state)) continue;
            costs[state] = std::log(1.0 * states[state].visits / states[state].endings);
            nearest.emplace(costs[state], state);
        }
        // Most states lie on chains of one patient, along which the next state is the nearest. It
        // is held here, and so never passes through the heap.
        std::optional<Entry> next;
        while (next || !nearest.empty()) {
            if (!next) {
                next = nearest.top();
                nearest.pop();
            }
            const auto [cost, state] = *std::exchange(next, std::nullopt);
            if (cost > costs[state]) continue;
            for (const Index at : ways_into(state)) {
                const Index from = transitions_[at].from;
                const double probability = automaton_.probability(transitions_[at]);
                const float longer = probability == 1 ? cost : cost - std::log(probability);
                if (longer >= costs[from]) continue;
                onward_[from] = at;
                if (next) nearest.push(*next);
                next = {costs[from] = longer, from};
            }
            if (next && !nearest.empty() && nearest.top() < *next) {
                nearest.push(*std::exchange(next, std::nullopt));
            }
        }
    }

    /// The way on from a state to an ending or to another drawn state, and whether there is one
    /// of at most `room` transitions to new states.
    [[nodiscard]] std::pair<std::vector<Index>, bool> route_from(Index state,
                                                                 std::size_t room) const {
        std::vector<Index> route;
        for (; onward_[state] != kNone; state = transitions_[route.back()].to) {
            route.push_back(onward_[state]);
            if (states_.contains(transitions_[route.back()].to)) return {route, true};
            if (route.size() > room) return {{}, false};
        }
        return {route, is_end(state)};
    }

    void reach(Index state) {
        if (!states_.insert(state).second) return;
        for (Index at = automaton_.first_out[state]; at < automaton_.first_out[state + 1]; ++at) {
            if (is_allowed_[at]) frontier_.emplace(transitions_[at].patients, -at);
        }
    }

    void keep(Index at) {
        kept_.insert(at);
        reach(transitions_[at].to);
    }

    void grow_forwards(std::size_t max_states, double least_branch) {
        while (!frontier_.empty() && kept_.size() < kTransitionsAState * max_states) {
            const Index at = -frontier_.top().second;
            frontier_.pop();
            const Transition& next = transitions_[at];
            if (next.patients < least_branch && 3 * states_.size() >= max_states) return;
            if (states_.contains(next.to)) {
                keep(at);
            } else if (states_.size() < max_states) {
                const auto [route, fits] = route_from(next.to, max_states - states_.size() - 1);
                const bool has_none = !fits && onward_[next.to] == kNone;
                if (fits || has_none ||
                    next.patients >= kShareWorthAStub * automaton_.states[0].patients) {
                    keep(at);
                }
                for (const Index onward : route) keep(onward);
            }
        }
    }

    void grow_backwards(std::size_t max_states) {
        Busiest frontier;
        const auto offer_ways_into = [&](Index state) {
            for (const Index at : ways_into(state))
                frontier.emplace(transitions_[at].patients, -at);
        };
        for (Index state = 0; state < std::ssize(automaton_.states); ++state) {
            if (is_end(state)) offer_ways_into(state);
        }
        while (!frontier.empty() && kept_.size() < kTransitionsAState * max_states) {
            const Index at = -frontier.top().second;
            frontier.pop();
            const Transition& next = transitions_[at];
            const std::size_t added = !states_.contains(next.from) + !states_.contains(next.to);
            if (states_.size() + added > max_states) continue;
            kept_.insert(at);
            states_.insert(next.to);
            if (states_.insert(next.from).second) offer_ways_into(next.from);
        }
    }

    const Automaton& automaton_;
    const std::vector<Transition>& transitions_;
    Index least_endings_;
    std::vector<bool> is_allowed_;
    std::vector<Index> first_in_;
    std::vector<Index> ways_in_;
    std::vector<Index> onward_;
    Busiest frontier_;
    std::set<Index> states_;
    std::set<Index> kept_;
};

}  // namespace

std::vector<Index> select_readable(const Automaton& automaton, const std::vector<Index>& allowed,
                                   Index least_endings, int max_states) {
    std::vector<bool> is_allowed(automaton.transitions.size());
    for (const Index at : allowed) is_allowed[at] = true;
    std::vector<bool> is_reached(automaton.states.size());
    is_reached[0] = true;
    std::vector<Index> states{0};
    std::vector<Index> reachable;
    bool has_end = false;
    const auto may_fit = [&] { return max_states == 0 || std::ssize(states) <= max_states; };
    for (std::size_t next = 0; next < states.size() && may_fit(); ++next) {
        const Index state = states[next];
        has_end |= automaton.states[state].endings >= least_endings;
        for (Index at = automaton.first_out[state]; at < automaton.first_out[state + 1]; ++at) {
            if (!is_allowed[at]) continue;
            reachable.push_back(at);
            const Index to = automaton.transitions[at].to;
            if (!is_reached[to]) states.push_back(to);
            is_reached[to] = true;
        }
    }
    if (max_states == 0 ||
        (has_end && may_fit() && reachable.size() <= kTransitionsAState * max_states)) {
        std::ranges::sort(reachable);
        return reachable;
    }
    return Growth(automaton, allowed, least_endings).run(max_states);
}

}  // namespace pathsweep::automata
