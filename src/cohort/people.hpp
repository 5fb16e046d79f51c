#pragma once

#include "pathsweep/cohort/cohort.hpp"

namespace pathsweep::cohort {

/// Fills in the cohort's people, but for their records, and adds its notes. The cohort's log must
/// still be whole. Throws an InputError where the questions name what the records lack.
void describe_people(const Alphabet& alphabet, const Rules& rules, const Members& members,
                     std::span<const Period> observation, Cohort& cohort);

}  // namespace pathsweep::cohort
