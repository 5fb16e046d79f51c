#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/pathway.hpp"

/// Lines of therapy, from treatments with a start and an end.
namespace pathsweep::cohort {

/// In days, or in the unit of plain times.
struct EraRules {
    double era_gap = 30;  ///< intervals of one code at most so far apart join into an era
    double overlap = 30;  ///< eras that run together so long are a combination
    double min_line = 0;  ///< a shorter part of the combination before or after it joins that
};

/// At any time, a record's line is the set of its running eras, less each that a later one has
/// taken over from: one with which it runs together for less than `overlap`. Of eras that start
/// together the shorter counts as the later, and those that also end together are a combination.
/// An event without an end lasts an instant.
struct Lines {
    std::vector<std::string> regimens;             ///< such as "A+B": its codes, sorted by name
    std::vector<std::vector<std::int32_t>> codes;  ///< of each regimen, ascending
    /// The records of the events, with one event a line: only offsets, ids, times and ends.
    /// A regimen that is taken up again after a pause is a further event.
    EventLog log;
    Labels of_line;   ///< each line's regimen
    Labels of_event;  ///< that of the line with its code at its time, or else of the line then
};

/// `events` must have ends.
[[nodiscard]] Lines find_lines(const EventLog& events, const EraRules& rules, int threads = 1);

}  // namespace pathsweep::cohort
