#pragma once

#include <cstddef>
#include <vector>

#include "pathsweep/automata/automaton.hpp"

namespace pathsweep::automata {

/// Swaps "ab" in a word wherever "ba" is the more probable way from the same state and rejoins
/// the word's own path within k steps, if the two lie within the options' span. Marks those steps
/// in `moved`, and says if there were any. A step takes its time along, so gaps can turn negative.
bool reorder_swapped_paths(const Learned& learned, const LearnOptions& options, Words& words,
                           std::vector<bool>& moved);

/// The words whose steps are no longer in the order of their times.
[[nodiscard]] std::size_t count_changed(const Words& words);

}  // namespace pathsweep::automata
