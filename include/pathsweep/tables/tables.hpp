#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pathsweep/store/store.hpp"
#include "pathsweep/tables/sheet.hpp"

/// Tables of a store's current job (docs/sweeps.md). For CSV they have columns' own names and
/// unrounded numbers; for the other formats, titles and rounded figures. A sheet reads its
/// sweep, which must outlive it.
namespace pathsweep::tables {

/// What stands beside a mean.
enum class Spread { none, deviation, interval };

/// A condition is "KEY=VALUE,VALUE,...". A task must meet all conditions of a list.
struct Query {
    Format format = Format::text;
    std::vector<std::string> by;      ///< keys that divide rows
    std::vector<std::string> pool;    ///< settings to average over; any other divides rows
    std::vector<std::string> where;   ///< conditions on the tasks to use
    std::vector<std::string> scores;  ///< columns of numbers; by default all scores
    /// Conditions on the datasets that choose each method's settings, and are then left out.
    std::vector<std::string> tune_on;
    std::string tune_score;        ///< by default the first score
    std::optional<Spread> spread;  ///< by default intervals for LaTeX, and otherwise deviations
};

/// Throws an InputError unless it is a condition on the seed or on a key of the data.
void check_tuning_condition(const std::string& condition);

/// The mean of each score, for each method, each of its settings and each combination of the `by`
/// keys. The job's published figures stand beside them.
[[nodiscard]] Sheet summarise(const store::Contents& sweep, const Query& query);

/// The mean of one score, with a row for each combination of the `by` keys and a column for each
/// method and setting.
[[nodiscard]] Sheet pivot(const store::Contents& sweep, const Query& query);

/// A row for each finished task, with its axes, the `by` columns and its scores. Nothing is tuned.
[[nodiscard]] Sheet list_tasks(const store::Contents& sweep, const Query& query);

/// `first` minus `second` on the datasets that both have finished, for each pair of their settings
/// and each combination of the `by` keys.
[[nodiscard]] Sheet compare(const store::Contents& sweep, const std::string& first,
                            const std::string& second, const Query& query);

/// Each method's tasks by status, with core-hours: measured for finished tasks, and for the others
/// estimated and corrected by those. The notes give the time left and failures' reasons.
[[nodiscard]] Sheet progress_by_method(const store::Contents& sweep, Format format);

/// A row for each task, finished or not, with its axes and its estimated cost.
[[nodiscard]] Sheet list_plan(const store::Contents& sweep, Format format);

}  // namespace pathsweep::tables
