#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "pathsweep/automata/cohort.hpp"
#include "pathsweep/automata/groups.hpp"
#include "pathsweep/automata/prune.hpp"
#include "pathsweep/core/control.hpp"
#include "pathsweep/options/binder.hpp"

/// From records to the automata of a cohort, of its targets and of its groups.
namespace pathsweep::automata {

struct Options {
    bool classic = false;
    cohort::SymbolOptions symbols;
    CohortOptions cohort;
    GroupOptions groups;
    LearnOptions learning;
    PruneOptions pruning;
};

/// `method` is the binder's "method" section.
void declare(options::Binder& method, Options& options);

enum class PartKind { all, target, group };

/// Some of the cohort's patients, and their automaton.
struct Part {
    PartKind kind = PartKind::all;
    std::size_t number = 0;            ///< of the target or the group, from 0
    std::vector<std::size_t> members;  ///< trajectories
    Learned learned;                   ///< whole; prune() gives the part of it that is drawn
};

/// It is exact, and so not fit to share.
struct Study {
    Options options;
    TimeScale time_scale = TimeScale::none;
    Alphabet alphabet;
    Cohort cohort;
    Groups groups;
    std::vector<Part> parts;  ///< everyone, each target if there are several, then each group
    std::vector<std::string> notes;        ///< about the options
    std::vector<std::string> group_notes;  ///< about the patients
};

/// Selects the cohort and learns its automata. `seed` starts the search for groups.
[[nodiscard]] Study fit(const records::Records& records, const Options& options,
                        std::uint64_t seed = 1, const Control& control = {});

/// A part's automaton, pruned as the options say and without what fewer than `fewest` patients do.
[[nodiscard]] Pruned prune(const Study& study, const Part& part, int fewest);

}  // namespace pathsweep::automata
