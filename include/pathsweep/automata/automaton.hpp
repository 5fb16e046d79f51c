#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pathsweep/automata/words.hpp"

/// k-reversible automata (Angluin 1982), with the modifications for clinical trajectories that
/// docs/automata.md describes.
namespace pathsweep::automata {

/// A patient who comes twice makes two `visits`. With `keep_apart` nobody does.
struct State {
    Index visits = 0;
    Index patients = 0;
    Index endings = 0;

    bool operator==(const State&) const = default;
};

struct Transition {
    Index from = 0;
    Index to = 0;
    Symbol symbol = 0;
    Index visits = 0;
    Index patients = 0;
    Index reordered = 0;  ///< visits that were in another order in the record

    bool operator==(const Transition&) const = default;
};

/// State 0 is the initial one. Transitions that share `from` and `symbol` also share `to`.
struct Automaton {
    std::vector<State> states;
    std::vector<Transition> transitions;  ///< by (from, symbol)
    std::vector<Index> first_out;         ///< state s has [first_out[s], first_out[s + 1])

    /// Sets `first_out` from the transitions.
    void index_transitions();
    /// The state's first transition on the symbol, or kNone.
    [[nodiscard]] Index find(Index state, Symbol symbol) const;
    [[nodiscard]] double probability(const Transition& transition) const {
        return static_cast<double>(transition.visits) / states[transition.from].visits;
    }
    /// Two neighbours in the word may be read in reverse where the learner reordered such a pair.
    [[nodiscard]] bool accepts(std::span<const Symbol> word) const;

    bool operator==(const Automaton&) const = default;
};

/// With the three switches off, this is Angluin's learner.
struct LearnOptions {
    int k = 1;
    bool reorder = true;           ///< the less probable of two swapped paths joins the other
    double reorder_span = 0;       ///< only events this many days apart, or fewer, change places
    bool merge_duplicates = true;  ///< off, reordered patients keep transitions of their own
    bool keep_apart = true;        ///< no merge may bring a patient to one state twice
};

struct Learned {
    Automaton automaton;
    std::vector<Index> taken;  ///< the transition at each step of the words
    /// The words in which a step now comes before one that was at an earlier time.
    std::size_t changed_words = 0;
};

/// The automaton does not depend on the order of the words.
[[nodiscard]] Learned learn(const Words& words, const LearnOptions& options);

}  // namespace pathsweep::automata
