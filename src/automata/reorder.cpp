#include "automata/reorder.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace pathsweep::automata {
namespace {

/// Of two paths from one state, in units of that state's visits.
double weight(const Automaton& automaton, Index first, Index second) {
    const Transition& onward = automaton.transitions[second];
    return static_cast<double>(automaton.transitions[first].visits) * onward.visits /
           automaton.states[onward.from].visits;
}

/// If the steps `at` and `at + 1` should change places: the step at which the two paths are one
/// again. A state remembers k symbols, so they cannot be one for k steps after the pair.
std::optional<std::size_t> rejoins_at(const Automaton& automaton, std::span<const Symbol> word,
                                      const Index* taken, std::size_t at, std::size_t k) {
    const std::vector<Transition>& transitions = automaton.transitions;
    const Index first = automaton.find(transitions[taken[at]].from, word[at + 1]);
    if (first == kNone) return std::nullopt;
    const Index second = automaton.find(transitions[first].to, word[at]);
    if (second == kNone) return std::nullopt;
    // Of two equally probable paths, the one that starts with the lower symbol stays.
    if (std::pair(weight(automaton, first, second), word[at]) <=
        std::pair(weight(automaton, taken[at], taken[at + 1]), word[at + 1])) {
        return std::nullopt;
    }
    Index state = transitions[second].to;
    for (std::size_t next = at + 2;; ++next) {
        if (state == transitions[taken[next - 1]].to) return next;
        if (next == word.size() && automaton.states[state].endings > 0) return next;
        if (next == word.size() || next == at + 2 + k) return std::nullopt;
        const Index onward = automaton.find(state, word[next]);
        if (onward == kNone) return std::nullopt;
        state = transitions[onward].to;
    }
}

bool would_repeat(std::span<const Symbol> word, std::size_t at) {
    return (at > 0 && word[at - 1] == word[at + 1]) ||
           (at + 2 < word.size() && word[at + 2] == word[at]);
}

/// Lets two steps change places with their times. `end` is that of their word.
void swap_steps(Words& words, std::size_t step, std::size_t end) {
    std::swap(words.symbols[step], words.symbols[step + 1]);
    const float between = words.gaps[step + 1];
    words.gaps[step] += between;
    words.gaps[step + 1] = -between;
    if (step + 2 < end) words.gaps[step + 2] += between;
}

}  // namespace

bool reorder_swapped_paths(const Learned& learned, const LearnOptions& options, Words& words,
                           std::vector<bool>& moved) {
    const auto span = static_cast<float>(options.reorder_span * words.day);
    bool any = false;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::span<const Symbol> word = words[index];
        const std::size_t start = words.offsets[index];
        for (std::size_t at = words.fixed_first; at + 1 + words.fixed_last < word.size();) {
            const auto rejoined =
                std::abs(words.gaps[start + at + 1]) <= span
                    ? rejoins_at(learned.automaton, word, &learned.taken[start], at, options.k)
                    : std::nullopt;
            if (!rejoined || would_repeat(word, at)) {
                ++at;
                continue;
            }
            swap_steps(words, start + at, start + word.size());
            moved[start + at] = moved[start + at + 1] = any = true;
            at = *rejoined;
        }
    }
    return any;
}

std::size_t count_changed(const Words& words) {
    std::size_t changed = 0;
    for (std::size_t word = 0; word < words.size(); ++word) {
        const auto gaps = std::span(words.gaps).subspan(words.offsets[word], words[word].size());
        changed += std::ranges::any_of(gaps, [](float gap) { return gap < 0; });
    }
    return changed;
}

}  // namespace pathsweep::automata
