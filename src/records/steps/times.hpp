#pragma once

#include <string_view>
#include <vector>

#include "records/steps/rows.hpp"

// How a whole column's dates and numbers are written. `surely_times` is false for a column of a
// patient table, which may as well hold ages or postcodes.
namespace pathsweep::records {

inline constexpr std::string_view kPlainNumbers = "number";  ///< as a time format

/// A time format under which numbers count from some day.
struct Epoch {
    std::string_view name;
    double start = 0;  ///< in seconds since 1970
    double unit = 0;   ///< in seconds
};

/// Null if the format is none of these.
[[nodiscard]] const Epoch* find_epoch(std::string_view format);

/// An empty column that reads cells in the options' time format.
[[nodiscard]] ValueColumn time_column(const Options& options, bool surely_times = true);

/// Leaves the column with its true values, or says why these cannot be told.
void settle_numbers(const Rows& rows, Named<ValueColumn>& cells, DecimalMark mark);
TimeScale settle_times(Rows& rows, Named<ValueColumn>& cells, const Options& options,
                       bool surely_times = true);

// These put kPlaceholder for the values that stand for "unknown" or "still open".
void mark_placeholder_dates(std::vector<double>& times, bool surely_times);
void mark_placeholder_numbers(std::vector<double>& times);

}  // namespace pathsweep::records
