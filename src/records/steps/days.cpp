// Times that give only the day, among times that give the hour.

#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <cstring>

#include "records/steps/steps.hpp"

namespace pathsweep::records {
namespace {

constexpr std::size_t kFewestMidnights = 5;

double start_of_day(double time) { return std::floor(time / kSecondsPerDay) * kSecondsPerDay; }

bool is_midnight(double time) {
    // Adding and taking away this number rounds to whole days, in a way that is vectorised.
    constexpr double kRounder = 0x1.8p52;
    return time == ((time * (1 / kSecondsPerDay) + kRounder) - kRounder) * kSecondsPerDay;
}

bool has(const std::vector<Form>& forms, Form form) {
    return std::memchr(forms.data(), static_cast<int>(form), forms.size()) != nullptr;
}

/// A database or a data frame writes a date as midnight. A code that is hardly ever at another time
/// has only dates.
std::vector<bool> codes_without_clock(const Rows& rows) {
    const CodedColumn& codes = rows.codes.front().column;
    const std::vector<double>& times = rows.time->column.values;
    std::vector<std::size_t> at_midnight(codes.word_count());
    for (std::size_t row = 0; row < times.size(); ++row) {
        if (is_midnight(times[row]) && rows.verdicts[row] == Verdict::event)
            ++at_midnight[codes.codes[row]];
    }
    std::vector<bool> lacks_clock(at_midnight.size());
    if (at_midnight.empty() || std::ranges::max(at_midnight) < kFewestMidnights) return lacks_clock;
    std::vector<std::size_t> all(at_midnight.size());
    for (std::size_t row = 0; row < times.size(); ++row) {
        if (rows.verdicts[row] == Verdict::event) ++all[codes.codes[row]];
    }
    for (std::size_t code = 0; code < all.size(); ++code) {
        lacks_clock[code] =
            at_midnight[code] >= kFewestMidnights && 20 * at_midnight[code] >= 19 * all[code];
    }
    return lacks_clock;
}

}  // namespace

void check_ends(Rows& rows) {
    if (!rows.end) return;
    if (!rows.time) {
        throw InputError(rows.path.string(), "the events have ends, but no times to start at",
                         "name those with --time, or leave out --end");
    }
    const std::vector<double>& starts = rows.time->column.values;
    Marked early;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        double& end = rows.end->column.values[row];
        if (rows.verdicts[row] != Verdict::event || !(end < starts[row])) continue;
        // A stay from 14:00 to the same day's date ends some time that day.
        if (rows.time_scale == TimeScale::seconds && end == start_of_day(starts[row])) {
            end = starts[row];
        } else {
            end = kMissing;
            early.add(row);
        }
    }
    rows.doubt(early, "the end is before the start, and is taken as unknown",
               "correct it, or check --time and --end");
}

void tie_days_without_clock(Rows& rows) {
    if (rows.time_scale != TimeScale::seconds) return;
    std::vector<double>& times = rows.time->column.values;
    const std::vector<Form>& forms = rows.time->column.forms;
    if (!has(forms, Form::moment)) return;
    const bool has_dates = has(forms, Form::date);
    std::size_t midnights = 0;
    for (const double time : times) midnights += is_midnight(time) ? 1 : 0;
    if (midnights == times.size() || (midnights < kFewestMidnights && !has_dates)) return;

    const std::vector<bool> lacks_clock = codes_without_clock(rows);
    if (!has_dates && std::ranges::count(lacks_clock, true) == 0) return;
    const auto day_of = [&](std::size_t row) {
        return std::pair(rows.patient.column.codes[row], start_of_day(times[row]));
    };
    boost::unordered_flat_set<std::pair<std::int32_t, double>> days;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (rows.verdicts[row] != Verdict::event || !is_midnight(times[row])) continue;
        if (forms[row] == Form::date || lacks_clock[rows.codes.front().column.codes[row]]) {
            days.insert(day_of(row));
        }
    }
    // The date could be before, between or after the day's other events, so none comes first.
    Marked moved;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (rows.verdicts[row] != Verdict::event || is_midnight(times[row])) continue;
        if (!days.contains(day_of(row))) continue;
        times[row] = start_of_day(times[row]);
        moved.add(row);
    }
    if (moved.count == 0) return;
    rows.note(
        "Where an event has only a date, its patient's whole day is one visit, without order.");
    rows.doubt(
        moved, "the time of day was dropped, as another event of that day has only a date",
        "give every event a time, or put dates first in their day with --date-only midnight");
}

}  // namespace pathsweep::records
