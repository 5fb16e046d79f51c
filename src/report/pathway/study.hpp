#pragma once

#include <cmath>
#include <string>
#include <string_view>

#include "report/pathway/summary.hpp"

/// A study's figures and sentences. Each is empty where the study has nothing for it.
namespace pathsweep::report {

/// A difference is marked under this false discovery rate.
inline constexpr double kMarkedBelow = 0.05;

[[nodiscard]] inline bool is_marked(const publish::Comparison& row) {
    return row.q.value_or(1) <= kMarkedBelow;
}

/// What a first stay is called. A clinician would take "stay" for one in hospital, but it lasts
/// until the next stage's first event, however long after its own last one that comes.
[[nodiscard]] std::string_view heading_of_stay(const Summary& summary);

/// From 10% up a decimal would be a third digit, which a shareable share does not have.
[[nodiscard]] inline int decimals_of_percent(double share) {
    return std::abs(share) < 0.0995 ? 1 : 0;
}

/// The time to reach each stage, and the time in it.
[[nodiscard]] std::string times_svg(const Summary& summary, const Population& population);

/// The shares of the stages among first, second and later lines.
[[nodiscard]] std::string lines_svg(const Summary& summary, const Population& population);

/// Who reaches each stage in each group, and the differences.
[[nodiscard]] std::string groups_svg(const Summary& summary);

/// Cumulative incidence, with the numbers at risk.
[[nodiscard]] std::string risks_svg(const Summary& summary);

/// One stage's times in the whole cohort, as sentences that each start with a space.
[[nodiscard]] std::string describe_times(const Summary& summary, int stage);

/// `of` is "pathways" or "outcome".
[[nodiscard]] std::string describe_test(const Summary& summary, std::string_view of);

}  // namespace pathsweep::report
