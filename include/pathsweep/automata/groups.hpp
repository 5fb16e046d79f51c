#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "pathsweep/automata/cohort.hpp"
#include "pathsweep/core/pathway.hpp"

namespace pathsweep::automata {

inline constexpr int kMostGroups = 100;

struct GroupOptions {
    int count = 0;  ///< 0 leaves it to the BIC's elbow
    int max_count = 30;
    std::vector<double> windows{-60, -30, 0, 30};  ///< their edges, from the trajectory's start
};

/// A column of the matrix that is clustered.
struct Feature {
    Symbol symbol = 0;
    Index window = 0;
};

struct Groups {
    Labels labels;                   ///< for each trajectory; empty where there is one group
    std::vector<std::size_t> sizes;  ///< descending
    std::vector<double> bic;         ///< at 1, 2, ... groups, where the count was chosen
    std::vector<Feature> features;
    std::vector<std::vector<std::size_t>> having;  ///< each group's patients with each feature
};

/// What the BIC charges for each group's centre. The rest of it is a sum over the patients.
[[nodiscard]] double bic_penalty(std::size_t features, std::size_t patients);

/// Neither the patients' order nor `threads` changes the groups. There are fewer than asked for
/// where too few patients differ.
[[nodiscard]] Groups find_groups(const EventLog& events, const Alphabet& alphabet,
                                 const Cohort& cohort, const GroupOptions& options,
                                 std::uint64_t seed, int threads);

}  // namespace pathsweep::automata
