#include <algorithm>
#include <numeric>
#include <utility>

#include "automata/merging.hpp"
#include "automata/prefix_tree.hpp"
#include "automata/reorder.hpp"
#include "pathsweep/automata/automaton.hpp"

namespace pathsweep::automata {
namespace {

/// Each round learns afresh, and a large cohort has a few more swaps to make after any number.
constexpr int kReorderRounds = 3;

/// The tree with each node replaced by its state, and no counts.
Automaton quotient(const PrefixTree& tree, const std::vector<Index>& state_of) {
    Automaton automaton;
    automaton.states.resize(std::ranges::max(state_of) + 1);
    std::vector<Index> ends(automaton.states.size() + 1);
    for (std::size_t node = 1; node < tree.nodes.size(); ++node) {
        ++ends[state_of[tree.nodes[node].parent] + 1];
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<std::pair<Symbol, Index>> ways_out(tree.nodes.size() - 1);
    for (std::size_t node = 1; node < tree.nodes.size(); ++node) {
        const Node& prefix = tree.nodes[node];
        ways_out[ends[state_of[prefix.parent]]++] = {prefix.symbol, state_of[node]};
    }

    automaton.transitions.reserve(ways_out.size());
    auto begin = ways_out.begin();
    for (Index state = 0; state < std::ssize(automaton.states); ++state) {
        const auto end = ways_out.begin() + ends[state];
        if (end - begin > 1) std::sort(begin, end);
        std::for_each(begin, std::unique(begin, end), [&](const auto& way) {
            automaton.transitions.push_back({.from = state, .to = way.second, .symbol = way.first});
        });
        begin = end;
    }
    automaton.index_transitions();
    return automaton;
}

/// Runs the words through an automaton that has no counts yet.
Learned count_visits(Automaton automaton, const Words& words, const std::vector<bool>& moved) {
    std::vector<Index> taken(words.symbols.size());
    std::vector<Index> last_in_state(automaton.states.size(), kNone);
    std::vector<Index> last_on_transition(automaton.transitions.size(), kNone);
    for (Index word = 0; word < static_cast<Index>(words.size()); ++word) {
        Index state = 0;
        for (std::size_t step = words.offsets[word];; ++step) {
            ++automaton.states[state].visits;
            automaton.states[state].patients += std::exchange(last_in_state[state], word) != word;
            if (step == words.offsets[word + 1]) break;
            Index at = automaton.find(state, words.symbols[step]);
            if (moved[step] && at + 1 < automaton.first_out[state + 1] &&
                automaton.transitions[at + 1].symbol == words.symbols[step]) {
                ++at;
            }
            Transition& transition = automaton.transitions[at];
            ++transition.visits;
            transition.patients += std::exchange(last_on_transition[at], word) != word;
            transition.reordered += moved[step];
            taken[step] = at;
            state = transition.to;
        }
        ++automaton.states[state].endings;
    }
    return {std::move(automaton), std::move(taken)};
}

/// Without counts, and with a second transition wherever reordered patients joined others.
Automaton with_duplicates(const Automaton& merged) {
    Automaton automaton{.states = std::vector<State>(merged.states.size())};
    for (const Transition& one : merged.transitions) {
        const bool mixed = one.reordered > 0 && one.reordered < one.visits;
        automaton.transitions.insert(automaton.transitions.end(), mixed ? 2 : 1,
                                     {.from = one.from, .to = one.to, .symbol = one.symbol});
    }
    automaton.index_transitions();
    return automaton;
}

Automaton merged_tree(const Words& words, const LearnOptions& options) {
    const PrefixTree tree = build_prefix_tree(words, options.k);
    return quotient(tree, merge_states(tree, options.keep_apart));
}

}  // namespace

Learned learn(const Words& words, const LearnOptions& options) {
    Words current = words;
    std::vector<bool> moved(words.symbols.size());
    for (int round = 0;; ++round) {
        Learned learned = count_visits(merged_tree(current, options), current, moved);
        if (options.reorder && round < kReorderRounds &&
            reorder_swapped_paths(learned, options, current, moved)) {
            continue;
        }
        if (round == 0) return learned;
        if (!options.merge_duplicates) {
            learned = count_visits(with_duplicates(learned.automaton), current, moved);
        }
        learned.changed_words = count_changed(current);
        return learned;
    }
}

}  // namespace pathsweep::automata
