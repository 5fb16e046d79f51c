#include <gtest/gtest.h>

#include "automata/patient_set.hpp"
#include "automata/prefix_tree.hpp"
#include "automata/reference.hpp"
#include "pathsweep/automata/prune.hpp"

namespace pathsweep::automata {
namespace {

std::pair<int, int> size_of(const Automaton& automaton) {
    return {automaton.states.size(), automaton.transitions.size()};
}

/// The paper reorders across any span.
Automaton learned(const Sample& sample, LearnOptions options = {}) {
    options.reorder_span = 1e9;
    return learn(words_of(sample), options).automaton;
}

Index state_after(const Automaton& automaton, const std::string& word) {
    Index state = 0;
    for (const char symbol : word)
        state = automaton.transitions.at(automaton.find(state, symbol)).to;
    return state;
}

LearnOptions random_options(Random& random) {
    return {.k = static_cast<int>(random.below(4)),
            .reorder = random.chance(0.7),
            .merge_duplicates = random.chance(0.7),
            .keep_apart = random.chance(0.7)};
}

// The classic result is unique, so the two learners must agree whatever their order of merges.
TEST(Classic, EqualsThePlainLearnerAndAcceptsItsSample) {
    Random random(1);
    for (int trial = 0; trial < 600; ++trial) {
        const int k = trial % 6;
        const Sample sample = random_sample(random, 10, 4 + k);
        const Words words = words_of(sample);
        const Learned fast = learn(words, classic(k));
        ASSERT_EQ(canonical(reference::machine_of(fast, words)),
                  canonical(reference::learn(sample, k)))
            << "k = " << k << testing::PrintToString(sample);
        for (const std::string& word : sample) ASSERT_TRUE(accepts(fast.automaton, word));
    }
}

TEST(Classic, LearnsEvenZerosAndEvenOnes) {
    const Sample sample{"", "00", "11", "0000", "0101", "0110", "1010"};
    const Automaton parity = learned(sample, classic(0));
    EXPECT_EQ(size_of(parity), std::pair(4, 8));
    EXPECT_TRUE(accepts(parity, "100111"));
    EXPECT_FALSE(accepts(parity, "10011"));
    EXPECT_EQ(size_of(learned(sample, classic(1))), std::pair(9, 12));
}

TEST(Paper, Figure5BuildsAPrefixTreeAndMergesTwoStates) {
    const Sample sample{"aa", "aba", "bba"};
    // Seven prefixes, besides the empty one: a, aa, ab, aba, b, bb, bba.
    const PrefixTree tree = build_prefix_tree(words_of(sample), 1);
    EXPECT_EQ(tree.nodes.size(), 1 + 7);
    EXPECT_EQ(tree.finals, (std::vector<Index>{2, 4, 7}));
    EXPECT_EQ(size_of(learned(sample, classic(1'000'000))), std::pair(8, 7));
    // A merged state has the ways in and out of both.
    const Automaton merged = learned(sample, classic(2));
    EXPECT_EQ(state_after(merged, "aba"), state_after(merged, "bba"));
    EXPECT_EQ(size_of(merged), std::pair(7, 7));
}

TEST(Paper, Figure7aMergesTheSuccessorsOfOneState) {
    const Automaton automaton = learned({"xa", "ya", "xabc", "yabd"}, classic(1));
    EXPECT_EQ(state_after(automaton, "xab"), state_after(automaton, "yab"));
    EXPECT_TRUE(accepts(automaton, "xabd"));
}

TEST(Paper, Figure7bMergesFinalStatesWithOneLeader) {
    const Sample sample{"xab", "yab"};
    const Automaton two = learned(sample, classic(2));
    const Automaton three = learned(sample, classic(3));
    EXPECT_EQ(state_after(two, "xab"), state_after(two, "yab"));
    EXPECT_NE(state_after(three, "xab"), state_after(three, "yab"));
}

TEST(Paper, Figure7cMergesPredecessorsWithOneLeader) {
    const Automaton automaton = learned({"xab", "yab"}, classic(1));
    EXPECT_EQ(state_after(automaton, "xa"), state_after(automaton, "ya"));
    EXPECT_NE(state_after(automaton, "x"), state_after(automaton, "y"));
}

TEST(Paper, Figure8aReordersTheLessProbablePath) {
    for (int k = 0; k <= 3; ++k) {
        const Sample sample = times(7, "fbaP", times(3, "fabP"));
        const Automaton automaton = learned(sample, {.k = k});
        EXPECT_EQ(size_of(automaton), std::pair(5, 4)) << k;
        EXPECT_EQ(automaton.transitions[1].symbol, 'b');
        EXPECT_EQ(automaton.transitions[1].patients, 10);
        EXPECT_TRUE(accepts(automaton, "fabP"));
        EXPECT_FALSE(accepts(automaton, "bfaP"));
        EXPECT_NE(learned(sample, {.k = k, .reorder = false}).find(1, 'a'), kNone);
    }
}

TEST(Paper, Figure8bMergesDuplicatePaths) {
    const Automaton kept = learned(times(7, "fbaP", times(3, "fabP")), {.merge_duplicates = false});
    ASSERT_EQ(size_of(kept), std::pair(5, 6));
    EXPECT_EQ(kept.transitions[1], (Transition{1, 2, 'b', 7, 7, 0}));
    EXPECT_EQ(kept.transitions[2], (Transition{1, 2, 'b', 3, 3, 3}));
}

TEST(Reorder, LeavesPathsThatLeadApartAndFixedEnds) {
    EXPECT_NE(learned(times(7, "fbaP", times(3, "fabQ"))).find(1, 'a'), kNone);
    Words words = words_of(times(7, "ab", times(3, "ba")));
    words.gaps.assign(words.gaps.size(), 0);
    EXPECT_EQ(learn(words, {}).automaton.transitions.size(), 2);
    words.fixed_last = true;
    EXPECT_EQ(learn(words, {}).automaton.transitions.size(), 4);
    std::swap(words.fixed_first, words.fixed_last);
    EXPECT_EQ(learn(words, {}).automaton.transitions.size(), 4);
}

TEST(Reorder, KeepsWithinItsSpanAndCountsWhomItChanged) {
    Words words = words_of(times(7, "ab", times(3, "ba")));
    words.gaps[1] = 0;
    words.gaps[3] = 30;
    words.gaps[5] = 31;
    const auto b_first_and_changed = [&](double span) {
        const Learned result = learn(words, {.reorder_span = span});
        const Index first = result.automaton.find(0, 'b');
        return std::pair(first == kNone ? 0 : result.automaton.transitions[first].patients,
                         static_cast<int>(result.changed_words));
    };
    EXPECT_EQ(b_first_and_changed(0), std::pair(2, 0));
    EXPECT_EQ(b_first_and_changed(30), std::pair(1, 1));
    EXPECT_EQ(b_first_and_changed(31), std::pair(0, 2));
}

TEST(Reorder, ByDefaultChangesNothingWhereNoEventsShareATime) {
    Random random(7);
    for (int trial = 0; trial < 200; ++trial) {
        const Words words = words_of(random_sample(random, 30, 6));
        ASSERT_EQ(learn(words, {}).automaton, learn(words, {.reorder = false}).automaton);
    }
}

TEST(KeepApart, StopsATrajectoryFromFoldingIntoItself) {
    const Sample sample{"ab", "abab", "ababab"};
    EXPECT_EQ(size_of(learned(sample, {.keep_apart = false})), std::pair(3, 3));
    EXPECT_EQ(size_of(learned(sample)), std::pair(7, 6));
}

// Nobody is in a state twice, and every merge that is left undone would have put somebody there.
TEST(KeepApart, RefusesOnlyWhatItMust) {
    Random random(2);
    for (int trial = 0; trial < 200; ++trial) {
        const Words words = words_of(random_sample(random, 12, 7));
        const Learned result = learn(words, {.k = trial % 3, .reorder = false});
        for (const State& state : result.automaton.states) ASSERT_EQ(state.visits, state.patients);
        const auto places = [](const reference::Machine& machine) {
            std::size_t count = 0;
            for (const auto& state : machine.patients) count += state.second.size();
            return count;
        };
        const reference::Machine machine = reference::machine_of(result, words);
        ASSERT_FALSE(machine.fork());
        for (const auto& [first, second] : machine.alike(trial % 3)) {
            reference::Machine merged = machine;
            merged.merge(first, second);
            while (const auto pair = merged.fork()) merged.merge(pair->first, pair->second);
            ASSERT_LT(places(merged), places(machine));
        }
    }
}

TEST(PatientSet, AgreesWithAPlainSetAsSpansAndAsBits) {
    constexpr Index kUniverse = 3000;
    Random random(3);
    std::vector<std::pair<PatientSet, std::set<Index>>> sets;
    for (int count = 0; count < 400; ++count) {
        const Index begin = random.below(kUniverse);
        const Index end = std::min<Index>(kUniverse, begin + 1 + random.below(count % 9 ? 3 : 140));
        sets.emplace_back(PatientSet({begin, end}), std::set<Index>());
        for (Index patient = begin; patient < end; ++patient) sets.back().second.insert(patient);
    }
    for (int trial = 0; trial < 2000 && sets.size() > 1; ++trial) {
        random.shuffle(sets);
        auto& [set, plain] = sets.front();
        auto& [other, other_plain] = sets.back();
        const bool meet =
            std::ranges::any_of(plain, [&](Index at) { return other_plain.contains(at); });
        ASSERT_EQ(set.meets(other), meet);
        if (meet) continue;
        set.absorb(other, kUniverse);
        plain.merge(other_plain);
        sets.pop_back();
    }
}

TEST(Learn, ConservesPatientsAndIgnoresTheirOrder) {
    Random random(4);
    for (int trial = 0; trial < 200; ++trial) {
        Sample sample = random_sample(random, 300, 9);
        const LearnOptions options = random_options(random);
        const Automaton automaton = learned(sample, options);
        std::vector<Index> entering(automaton.states.size());
        std::vector<double> probability(entering.size());
        entering[0] = sample.size();
        for (const Transition& transition : automaton.transitions) {
            ASSERT_GT(transition.visits, 0);
            entering[transition.to] += transition.visits;
            probability[transition.from] += automaton.probability(transition);
        }
        for (std::size_t at = 0; at < entering.size(); ++at) {
            const State& state = automaton.states[at];
            ASSERT_EQ(entering[at], state.visits);
            ASSERT_NEAR(probability[at] + 1.0 * state.endings / state.visits, 1, 1e-12);
            ASSERT_TRUE(!options.keep_apart || state.visits == state.patients);
        }
        random.shuffle(sample);
        ASSERT_EQ(learned(sample, options), automaton);
    }
}

Pruned pruned(const Sample& sample, const PruneOptions& options, int min_cell = 1) {
    const Words words = words_of(sample);
    return prune(learn(words, {}), words, options, min_cell);
}

TEST(Prune, CutsByCountAndByProbability) {
    const Sample sample = times(80, "faP", times(16, "fbP", times(4, "fcP")));
    EXPECT_EQ(pruned(sample, {}).covered_patients, 100);
    EXPECT_EQ(pruned(sample, {.min_patients = 5}).covered_patients, 96);
    EXPECT_EQ(pruned(sample, {.min_probability = 0.2}).covered_patients, 80);
    EXPECT_EQ(size_of(pruned(sample, {.min_probability = 0.2}).automaton), std::pair(4, 3));
    EXPECT_EQ(pruned(sample, {.enabled = false, .min_patients = 50}).covered_patients, 100);
    EXPECT_EQ(pruned(sample, {.enabled = false}, 5).covered_patients, 96);
    EXPECT_EQ(pruned(sample, {.max_states = 4}).covered_patients, 80);
}

TEST(Prune, ShowsTheEndsWhereNoRouteFits) {
    const Automaton ends =
        pruned(times(9, "abcdefghijklmnopqrstuvwxyz"), {.max_states = 9}).automaton;
    EXPECT_EQ(ends.states.size(), 9);
    EXPECT_EQ(ends.transitions.front().symbol, 'a');
    EXPECT_EQ(std::ranges::count(ends.states, 9, &State::endings), 1);
}

TEST(Prune, NamesAStateWhoseWayInIsLeftOut) {
    const Pruned part = pruned(times(9, "abcdefghijklmnopqrstuvwxyz"), {.max_states = 9});
    EXPECT_EQ(std::string(part.entered_by.begin() + 1, part.entered_by.end()), "abcdexyz");
}

TEST(Prune, KeepsItsLimitsAndCoversWhomItAccepts) {
    Random random(5);
    for (int trial = 0; trial < 200; ++trial) {
        const Sample sample = random_sample(random, 300, 9);
        const Words words = words_of(sample);
        LearnOptions learning = random_options(random);
        learning.reorder = false;
        const PruneOptions options{.min_probability = random.uniform() / 4,
                                   .max_states = 1 + static_cast<int>(random.below(40))};
        const int min_cell = 1 + random.below(5);
        const Pruned part = prune(learn(words, learning), words, options, min_cell);
        const Automaton& automaton = part.automaton;
        ASSERT_LE(automaton.states.size(), options.max_states);
        for (const Transition& transition : automaton.transitions) {
            ASSERT_GE(transition.patients, min_cell);
            ASSERT_GE(automaton.probability(transition), options.min_probability);
        }
        const auto is_accepted = [&](const std::string& word) { return accepts(automaton, word); };
        ASSERT_EQ(part.covered_patients, std::ranges::count_if(sample, is_accepted));
    }
}

}  // namespace
}  // namespace pathsweep::automata
