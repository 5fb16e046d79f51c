#pragma once

#include <cstddef>
#include <vector>

#include "pathsweep/automata/automaton.hpp"

namespace pathsweep::automata {

struct PruneOptions {
    bool enabled = true;
    int min_patients = 1;
    double min_probability = 0;
    int max_states = 30;  ///< 0 for no limit
};

/// A part of an automaton, numbered afresh. Its counts are still those of the whole.
struct Pruned {
    Automaton automaton;
    std::vector<float> median_gaps;  ///< for each transition, over its visits
    std::vector<Symbol> entered_by;  ///< for each state, if all ways in have one symbol; or kNone
    std::size_t patients = 0;
    std::size_t covered_patients = 0;  ///< whose every step, and ending, is in this part
    std::size_t steps = 0;
    std::size_t covered_steps = 0;
    std::size_t learned_states = 0;
    std::size_t learned_transitions = 0;

    [[nodiscard]] bool is_whole() const { return covered_patients == patients; }
};

/// Whatever the options, no transition or ending of fewer than `fewest` patients is kept.
[[nodiscard]] Pruned prune(const Learned& learned, const Words& words, const PruneOptions& options,
                           int fewest);

}  // namespace pathsweep::automata
