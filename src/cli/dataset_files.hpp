#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/pathway.hpp"

// A dataset as the files that `infer` and `score` read. The log's rows are 1, 2, 3, ... in any
// order.
namespace pathsweep::cli {

/// `input_rows`, if given, has a number for each event, and becomes the column input_row.
[[nodiscard]] std::string events_csv(const EventLog& events,
                                     const std::vector<std::int64_t>& input_rows = {});
[[nodiscard]] std::string truth_csv(const EventLog& events, const Labels& stages);
[[nodiscard]] std::string edges_csv(const Pathway& pathway);

}  // namespace pathsweep::cli
