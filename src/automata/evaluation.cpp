#include "pathsweep/automata/evaluation.hpp"

#include <algorithm>
#include <cmath>

#include "pathsweep/core/random.hpp"

namespace pathsweep::automata {

Evaluation evaluate(const EventLog& events, const Options& options, double held_out,
                    std::uint64_t seed, int threads) {
    const Alphabet alphabet = cohort::name_symbols(events, {}, options.symbols);
    const Cohort cohort = spell_cohort(events, alphabet, options.cohort);
    const std::size_t size = cohort.trajectories.size();
    Evaluation sums{
        .groups = find_groups(events, alphabet, cohort, options.groups, seed, threads).labels};
    sums.groups.resize(size);
    for (const Trajectory& path : cohort.trajectories) sums.patients.push_back(path.patient);
    sums.held_out = std::min<std::size_t>(std::lround(held_out * size), size - 1);
    const auto untried = Random(derive_seed(seed, "held out")).sample(size, sums.held_out);

    for (int group = 0; group < stage_count(sums.groups); ++group) {
        std::vector<std::size_t> members;
        for (std::size_t at = 0; at < size; ++at) {
            if (sums.groups[at] == group && !std::ranges::binary_search(untried, at)) {
                members.push_back(at);
            }
        }
        if (members.empty()) continue;
        const Words words = subset(cohort.words, members);
        const Learned learned = learn(words, options.learning);
        const Pruned pruned = prune(learned, words, options.pruning, 1);
        sums.states += pruned.automaton.states.size();
        sums.transitions += pruned.automaton.transitions.size();
        sums.learned_states += pruned.learned_states;
        sums.learned_transitions += pruned.learned_transitions;
        sums.covered_patients += pruned.covered_patients;
        sums.steps += pruned.steps;
        sums.covered_steps += pruned.covered_steps;
        for (const std::size_t at : untried) {
            if (sums.groups[at] != group) continue;
            sums.accepted += pruned.automaton.accepts(cohort.words[at]);
            sums.accepted_before_pruning += learned.automaton.accepts(cohort.words[at]);
        }
    }
    return sums;
}

}  // namespace pathsweep::automata
