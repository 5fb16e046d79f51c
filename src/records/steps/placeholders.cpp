#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "records/steps/times.hpp"

namespace pathsweep::records {
namespace {

struct Day {
    int year;
    int month;
    int day;
};

/// Where programs' calendars begin, and the dates that databases use for "never".
constexpr auto kSuspectDays = std::to_array<Day>(
    {{1800, 1, 1},   {1840, 12, 31}, {1841, 1, 1}, {1858, 11, 17}, {1899, 12, 29}, {1899, 12, 30},
     {1899, 12, 31}, {1900, 1, 1},   {1901, 1, 1}, {1904, 1, 1},   {1959, 12, 31}, {1960, 1, 1},
     {1969, 12, 31}, {1970, 1, 1},   {2079, 6, 6}, {2099, 1, 1},   {2099, 12, 31}, {2100, 1, 1},
     {2100, 12, 31}, {2199, 12, 31}, {2200, 1, 1}, {2262, 4, 11},  {2299, 12, 31}, {2500, 1, 1},
     {2999, 1, 1},   {2999, 12, 31}, {3000, 1, 1}, {3000, 12, 31}, {3999, 12, 31}});

std::int64_t day_of(double time) {
    return static_cast<std::int64_t>(std::floor(time / kSecondsPerDay));
}

/// A suspect day can be a real one, in an old record or a shifted one. It is a placeholder if it
/// has over ten times the rows of the year on either side, and other days have any rows.
void mark_isolated_days(std::vector<double>& times, double first, double last, bool surely_times) {
    std::vector<std::int64_t> suspects;
    for (const auto& [year, month, day] : kSuspectDays) {
        // Births are often given as the first of January.
        if (!surely_times && year > 1900 && year < 2000) continue;
        const std::int64_t suspect = day_of(midnight(year, month, day));
        if (suspect >= day_of(first) && suspect <= day_of(last)) {
            suspects.push_back(suspect - day_of(first));
        }
    }
    if (suspects.empty()) return;
    const std::int64_t start = day_of(first);
    std::vector<std::size_t> on_day(day_of(last) - start + 1);
    for (const double time : times) {
        if (std::isfinite(time)) ++on_day[day_of(time) - start];
    }
    std::vector<std::size_t> on_suspect;
    on_suspect.reserve(suspects.size());
    for (const std::int64_t day : suspects) on_suspect.push_back(std::exchange(on_day[day], 0));
    if (std::ranges::max(on_day) == 0) return;

    std::vector<bool> is_placeholder(on_day.size());
    for (std::size_t index = 0; index < suspects.size(); ++index) {
        const std::int64_t day = suspects[index];
        const std::size_t nearby =
            std::reduce(on_day.begin() + std::max<std::int64_t>(day - 366, 0),
                        on_day.begin() + std::min(day + 367, std::ssize(on_day)));
        is_placeholder[day] = on_suspect[index] > 10 * nearby;
    }
    for (double& time : times) {
        if (std::isfinite(time) && is_placeholder[day_of(time) - start]) time = kPlaceholder;
    }
}

}  // namespace

void mark_placeholder_dates(std::vector<double>& times, bool surely_times) {
    // No suspect day lies between these, and most data do. This loop has no branch.
    const double usual_first = midnight(1970, 1, 2);
    const double usual_last = midnight(2079, 1, 1);
    std::size_t unusual = 0;
    for (const double time : times) {
        unusual += static_cast<std::size_t>(time < usual_first) +
                   static_cast<std::size_t>(time > usual_last);
    }
    if (unusual == 0) return;

    const double earliest = midnight(1800, 1, 1);
    const double latest = midnight(4000, 1, 1);
    double first = latest;
    double last = earliest;
    for (double& time : times) {
        if (time >= earliest && time < latest) {
            if (time < first) first = time;
            if (time > last) last = time;
        } else if (std::isfinite(time)) {
            time = kPlaceholder;
        }
    }
    if (first <= last) mark_isolated_days(times, first, last, surely_times);
}

void mark_placeholder_numbers(std::vector<double>& times) {
    constexpr std::array<double, 8> kNines{-999,      9999,       99'999,      999'999,
                                           9'999'999, 99'999'999, 999'999'999, 9'999'999'999};
    const auto is_nines = [&](double time) {
        return std::abs(time) >= 999 && static_cast<std::int64_t>(std::abs(time)) % 1000 == 999 &&
               std::ranges::any_of(kNines, [&](double nines) {
                   return time == nines || (time == -nines && nines > 0);
               });
    };
    double least = kUnreadable;
    double most = -kUnreadable;
    bool has_nines = false;
    for (const double time : times) {
        if (!(std::abs(time) < 1e15)) continue;
        if (is_nines(time)) {
            has_nines = true;
        } else {
            if (time < least) least = time;
            if (time > most) most = time;
        }
    }
    if (!has_nines || least > most) return;
    // Day 9999 is a real one among days that come near it.
    for (double& time : times) {
        const bool is_far = time > 0 ? time > 2 * most : time < 2 * least;
        if (is_far && std::abs(time) < 1e15 && is_nines(time)) time = kPlaceholder;
    }
}

}  // namespace pathsweep::records
