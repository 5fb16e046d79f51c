#pragma once

#include <cstddef>
#include <limits>

namespace pathsweep {

/// Counts distinct patients, where all of one patient's turns come together.
struct PatientCounter {
    std::size_t count = 0;
    std::size_t last = std::numeric_limits<std::size_t>::max();

    /// True at a patient's first turn.
    bool add(std::size_t patient) {
        if (patient == last) return false;
        last = patient;
        ++count;
        return true;
    }
};

/// Some events or rows, and the distinct patients that they belong to. Both counts are exact.
struct Tally {
    std::size_t events = 0;
    std::size_t patients = 0;

    bool operator==(const Tally&) const = default;
};

}  // namespace pathsweep
