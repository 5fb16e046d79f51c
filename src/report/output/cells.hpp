#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/text.hpp"
#include "pathsweep/publish/publication.hpp"

// Cells that the tables of pathways, automata and cohorts have in common.
namespace pathsweep::report {

/// Empty where the count is withheld.
[[nodiscard]] inline std::string cell(const publish::Count& count) {
    return count ? std::to_string(*count) : "";
}

/// The same for people: "1,050" or "withheld".
[[nodiscard]] inline std::string count_text(const publish::Count& count) {
    return count ? with_commas(*count) : "withheld";
}

[[nodiscard]] inline std::string_view gap_column(TimeScale scale) {
    return scale == TimeScale::number ? "median_time" : "median_days";
}

/// In days, or in the unit of plain times. Empty for records without times.
[[nodiscard]] inline std::string gap_cell(publish::Gap gap, TimeScale scale) {
    return scale == TimeScale::none ? "" : fmt::format("{:.4g}", gap.days);
}

}  // namespace pathsweep::report
