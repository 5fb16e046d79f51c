#include <fmt/format.h>

#include <cmath>

#include "records/steps/steps.hpp"
#include "records/steps/times.hpp"

namespace pathsweep::records {
namespace {

bool is_missing(double value) { return std::isnan(value); }

void fall_back(Rows& rows, const CodedColumn& others) {
    CodedColumn& main = rows.codes.front().column;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (main.codes[row] != kMissingCode || others.codes[row] == kMissingCode) continue;
        main.codes[row] = main.code_for(others.word(others.codes[row]));
    }
}

/// A spreadsheet's days from 1968 to 2064 are in the right order and unit as plain numbers, but
/// cannot be set against another file's dates.
void doubt_serial_dates(Rows& rows) {
    const auto is_other = [](double time) {
        return std::isfinite(time) && (time < 25'000 || time > 60'000);
    };
    if (std::ranges::any_of(rows.time->column.values, is_other)) return;
    rows.doubts.push_back(
        {rows.path.string(),
         fmt::format("the numbers in {} look like a spreadsheet's dates", shown(rows.time->name)),
         "read them as dates with --time-format excel, or as they are with --time-format number"});
}

void settle_starts(Rows& rows, const Options& options) {
    // An XES log that has no timestamps reads as an empty column.
    if (rows.time && options.time.empty() &&
        std::ranges::all_of(rows.time->column.values, is_missing)) {
        rows.time.reset();
    }
    if (!rows.time) {
        rows.note("No times were read, so each patient's events keep file order.");
        return;
    }
    rows.time_scale = settle_times(rows, *rows.time, options);
    if (rows.time_scale == TimeScale::number && rows.time->column.number_count > 0) {
        rows.note("Times were read as plain numbers in the file's own unit, not as dates.");
        if (options.time_format.empty()) doubt_serial_dates(rows);
    }
}

void settle_ends(Rows& rows, const Options& options) {
    auto& [name, ends] = *rows.end;
    const TimeScale scale = settle_times(rows, *rows.end, options);
    Marked unreadable;
    Marked placeholders;
    std::size_t known = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        double& end = ends.values[row];
        if (std::isinf(end) && rows.verdicts[row] == Verdict::event) {
            (end == kPlaceholder ? placeholders : unreadable).add(row);
        }
        if (std::isinf(end)) end = kMissing;
        known += is_missing(end) ? 0 : 1;
    }
    if ((known > 0 && scale != rows.time_scale) || unreadable.count > known) {
        throw InputError(
            rows.path.string(),
            fmt::format("column {} does not hold times of the kind that the events start at",
                        shown(name)),
            "name a column of dates with --end if --time has dates, and of numbers if it has "
            "numbers");
    }
    rows.doubt(unreadable, "the end cannot be read, and is taken as unknown",
               "correct it, or name a word for missing with --missing");
    rows.doubt(placeholders, "the end is a placeholder such as 9999-12-31, and is taken as unknown",
               "to count such events as still running, write the last day of the data there");
}

}  // namespace

Rows read_rows(const Opener& open, const Options& options, const Control& control,
               const MoreColumns& more) {
    const auto source = open(wanted_columns(options));
    Rows rows;
    Extras extras;
    Plan plan(*source, options);
    choose_columns(*source, open, options, plan, rows, extras);
    if (more) more(*source, plan);
    plan.gather(rows, control);

    repair_ids(rows, options.ids);
    for (Named<CodedColumn>& codes : rows.codes) repair_codes(rows, codes, options.spelling);
    if (extras.fallback) {
        repair_codes(rows, *extras.fallback, options.spelling);
        fall_back(rows, extras.fallback->column);
    }
    if (rows.title) blank_missing_marks(rows.title->column);
    if (rows.group) blank_missing_marks(rows.group->column);
    settle_starts(rows, options);
    for (Named<ValueColumn>& numbers : rows.numbers) settle_numbers(rows, numbers, options.decimal);
    if (extras.lifecycle) read_lifecycle(rows, extras);
    screen_rows(rows);
    if (rows.end) settle_ends(rows, options);
    return rows;
}

}  // namespace pathsweep::records
