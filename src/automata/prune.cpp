#include "pathsweep/automata/prune.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "automata/selection.hpp"
#include "pathsweep/core/median.hpp"

namespace pathsweep::automata {
namespace {

/// The states of the kept transitions, breadth first from the initial one and then from any that
/// it does not reach. A state's new number says nothing about those that were left out.
std::vector<Index> states_in_order(const Automaton& whole, const std::vector<Index>& kept,
                                   const std::vector<bool>& is_kept, std::vector<Index>& numbers) {
    numbers.assign(whole.states.size(), kNone);
    std::vector<Index> order;
    order.reserve(kept.size() + 1);
    const auto meet = [&](Index state) {
        if (numbers[state] != kNone) return;
        numbers[state] = order.size();
        order.push_back(state);
    };
    std::size_t next = 0;
    const auto search_from = [&](Index start) {
        for (meet(start); next < order.size(); ++next) {
            const Index state = order[next];
            for (Index at = whole.first_out[state]; at < whole.first_out[state + 1]; ++at) {
                if (is_kept[at]) meet(whole.transitions[at].to);
            }
        }
    };
    search_from(0);
    for (const Index at : kept) search_from(whole.transitions[at].from);
    return order;
}

std::vector<Symbol> entering_symbols(const Automaton& whole, const std::vector<Index>& numbers,
                                     std::size_t states) {
    std::vector<Symbol> symbols(states, kNone);
    std::vector<bool> is_entered(states);
    for (const Transition& way : whole.transitions) {
        const Index state = numbers[way.to];
        if (state == kNone) continue;
        symbols[state] = !is_entered[state] || symbols[state] == way.symbol ? way.symbol : kNone;
        is_entered[state] = true;
    }
    return symbols;
}

/// `numbers` gives each transition of the whole its place in the part, or kNone.
void measure(const Learned& learned, const Words& words, const std::vector<Index>& numbers,
             Pruned& pruned) {
    const Automaton& part = pruned.automaton;
    std::vector<std::size_t> ends{0};
    ends.reserve(part.transitions.size() + 1);
    pruned.median_gaps.reserve(part.transitions.size());
    for (const Transition& transition : part.transitions) {
        ends.push_back(ends.back() + transition.visits);
    }
    pruned.covered_steps = ends.back();
    std::vector<float> gaps(ends.back());
    for (std::size_t word = 0; word < words.size(); ++word) {
        bool covered = true;
        Index state = 0;
        for (std::size_t step = words.offsets[word]; step < words.offsets[word + 1]; ++step) {
            const Index at = numbers[learned.taken[step]];
            covered = covered && at != kNone;
            if (at == kNone) continue;
            gaps[ends[at]++] = words.gaps[step];
            state = part.transitions[at].to;
        }
        pruned.covered_patients += covered && part.states[state].endings > 0;
    }
    for (std::size_t at = 0; at < part.transitions.size(); ++at) {
        const std::size_t visits = part.transitions[at].visits;
        pruned.median_gaps.push_back(median(std::span(gaps).subspan(ends[at] - visits, visits)));
    }
}

}  // namespace

Pruned prune(const Learned& learned, const Words& words, const PruneOptions& options, int fewest) {
    const Automaton& whole = learned.automaton;
    const Index least = std::max(fewest, options.enabled ? options.min_patients : 1);
    const double least_probability = options.enabled ? options.min_probability : 0;
    std::vector<Index> kept;
    for (Index at = 0; at < std::ssize(whole.transitions); ++at) {
        const Transition& transition = whole.transitions[at];
        if (transition.patients >= least && whole.probability(transition) >= least_probability) {
            kept.push_back(at);
        }
    }
    if (options.enabled) {
        kept = select_readable(whole, kept, least, options.max_states);
    }

    Pruned pruned{.patients = words.size(),
                  .steps = words.symbols.size(),
                  .learned_states = whole.states.size(),
                  .learned_transitions = whole.transitions.size()};
    Automaton& part = pruned.automaton;
    std::vector<bool> is_kept(whole.transitions.size());
    for (const Index at : kept) is_kept[at] = true;
    std::vector<Index> state_numbers;
    std::vector<Index> numbers(whole.transitions.size(), kNone);
    // Both loops read the whole in its own order, which is far quicker than in the part's.
    part.states.resize(states_in_order(whole, kept, is_kept, state_numbers).size());
    part.first_out.assign(part.states.size() + 1, 0);
    for (std::size_t state = 0; state < whole.states.size(); ++state) {
        if (state_numbers[state] == kNone) continue;
        State& copy = part.states[state_numbers[state]] = whole.states[state];
        if (copy.endings < least) copy.endings = 0;
    }
    for (const Index at : kept) ++part.first_out[state_numbers[whole.transitions[at].from] + 1];
    std::partial_sum(part.first_out.begin(), part.first_out.end(), part.first_out.begin());
    std::vector<Index> next_out = part.first_out;
    part.transitions.resize(kept.size());
    for (const Index at : kept) {
        Transition copy = whole.transitions[at];
        copy.from = state_numbers[copy.from];
        copy.to = state_numbers[copy.to];
        part.transitions[numbers[at] = next_out[copy.from]++] = copy;
    }
    pruned.entered_by = entering_symbols(whole, state_numbers, part.states.size());
    measure(learned, words, numbers, pruned);
    return pruned;
}

}  // namespace pathsweep::automata
