#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "pathsweep/core/error.hpp"
#include "records/cells/text.hpp"
#include "records/steps/times.hpp"

namespace pathsweep::records {
namespace {

/// How a message speaks of two conventions.
struct Wording {
    std::string_view first;
    std::string_view second;
    std::string_view remedy;
};

constexpr Wording kDateWording{
    "day-first", "month-first",
    "say which with --date-order day-first or --date-order month-first (in a job file, "
    "data.date_order)"};
constexpr Wording kNumberWording{
    "written with a decimal point", "written with a decimal comma",
    "say which with --decimal point or --decimal comma (in a job file, data.decimal)"};

/// Whether the cells prove the second convention. `doubt` is a cell that needs the proof.
bool proves_second(const Rows& rows, const Named<ValueColumn>& cells,
                   const std::optional<Example>& doubt, const Wording& wording) {
    const Evidence& evidence = cells.column.evidence();
    if (evidence.only_first && evidence.only_second) {
        throw InputError(rows.lines.place(evidence.only_first->row),
                         fmt::format("in column {}, {} is {}, but {} on line {} is {}",
                                     shown(cells.name), shown_unless_id(rows, evidence.only_first),
                                     wording.first, shown_unless_id(rows, evidence.only_second),
                                     rows.lines[evidence.only_second->row], wording.second),
                         fmt::format("correct one of them, or {}", wording.remedy));
    }
    if (doubt && !evidence.only_first && !evidence.only_second) {
        throw InputError(rows.lines.place(doubt->row),
                         fmt::format("{} is ambiguous: every value in column {} could be {} or {}",
                                     shown_unless_id(rows, doubt), shown(cells.name), wording.first,
                                     wording.second),
                         std::string(wording.remedy));
    }
    return evidence.only_second.has_value();
}

void settle_dates(Rows& rows, Named<ValueColumn>& cells, DateOrder order) {
    ValueColumn& times = cells.column;
    const Evidence& evidence = times.evidence();
    if (!evidence.differs.empty()) {
        // What one column of a file has proved also holds for a column that proves nothing.
        if (order == DateOrder::automatic && !evidence.only_first && !evidence.only_second) {
            order = rows.date_order;
        }
        const bool month_first = order == DateOrder::automatic
                                     ? proves_second(rows, cells, evidence.either, kDateWording)
                                     : order == DateOrder::month_first;
        if (month_first) times.take_second_readings();
        rows.date_order = month_first ? DateOrder::month_first : DateOrder::day_first;
        rows.note(fmt::format("Dates were read {}.",
                              month_first ? kDateWording.second : kDateWording.first));
    }
    if (times.has_short_years) rows.note("Two-digit years were read as 1969 to 2068.");
    if (times.zoned_dates > 0 && times.zoned_dates < times.date_count) {
        rows.note("Only some times have a zone; the others were read as UTC.");
    }
}

/// 0, 99999999 and the like, among digits that are dates.
bool is_filler(double number) {
    constexpr std::array<double, 10> kFillers{
        0,         -1,         1'01'01,    9999'12'31,       1231'9999,
        3112'9999, 9999'99'99, 8888'88'88, 9999'99'99'99'99, 9999'99'99'99'99'99};
    return std::ranges::find(kFillers, number) != kFillers.end();
}

/// Whether more than `share` of the numbers are dates when they are read so.
bool are_dates(const ValueColumn& times, Readings (*read)(double), double share) {
    std::size_t dates = 0;
    std::size_t others = 0;
    for (const double number : times.values) {
        if (!std::isfinite(number)) continue;
        if (read(number).readable()) {
            ++dates;
        } else if (!is_filler(number) && ++others > (1 - share) * times.number_count) {
            return false;
        }
    }
    return dates > 0 && dates >= share * (dates + others);
}

/// 190113, 130119, 011319 and 201901 could be dates, and nothing tells which kind.
void refuse_six_digits(const Rows& rows, const Named<ValueColumn>& cells) {
    constexpr std::size_t kFewestDays = 12;
    std::array fits{true, true, true, true};
    std::set<int> seen;
    for (const double number : cells.column.values) {
        if (!std::isfinite(number) || is_filler(number) || number == 99'99'99) continue;
        if (number < 1'01'00 || number >= 1e6 || number != std::floor(number)) return;
        const int digits = static_cast<int>(number);
        const int first = digits / 1'00'00;
        const int second = digits / 100 % 100;
        const int third = digits % 100;
        const auto is_day = [](int month, int day) {
            return midnight(2000, month, day) != kUnreadable;
        };
        fits = {fits[0] && is_day(second, third), fits[1] && is_day(second, first),
                fits[2] && is_day(first, second),
                fits[3] && first >= 19 && first <= 22 && is_day(third, 1)};
        if (std::ranges::count(fits, true) == 0) return;
        seen.insert(digits);
    }
    // A spreadsheet's serial dates have five digits.
    if (seen.size() < kFewestDays || *seen.rbegin() < 10'00'00) return;
    constexpr std::array kPatterns{"%y%m%d", "%d%m%y", "%m%d%y", "%Y%m"};
    throw InputError(
        rows.path.string(),
        fmt::format("every value in column {} could be a date of six digits", shown(cells.name)),
        fmt::format("say how they are written, as with --time-format {}, or keep them as numbers "
                    "with --time-format number (in a job file, data.time_format)",
                    kPatterns[std::ranges::find(fits, true) - fits.begin()]));
}

/// Claims extracts write 20190113. As plain numbers, such dates would have wrong gaps or order.
bool read_digits_as_dates(Rows& rows, Named<ValueColumn>& cells, bool surely_times) {
    ValueColumn& times = cells.column;
    // A few impossible dates do not make the others numbers.
    const bool year_first = are_dates(times, read_year_first_digits, surely_times ? 0.6 : 1);
    const bool year_last = are_dates(times, read_year_last_digits, surely_times ? 0.9 : 1);
    if (!year_first && !year_last) {
        if (surely_times) refuse_six_digits(rows, cells);
        return false;
    }
    std::ranges::replace_if(times.values, is_filler, kPlaceholder);
    if (year_first && (!year_last || are_dates(times, read_year_first_digits, 1))) {
        rows.note("Times of eight digits or more were read as year, month and day.");
        times.turn_into_dates(read_year_first_digits);
    } else {
        times.turn_into_dates(read_year_last_digits);
    }
    return true;
}

void count_from(const Epoch& epoch, ValueColumn& times) {
    for (std::size_t row = 0; row < times.values.size(); ++row) {
        double& time = times.values[row];
        const bool is_day = epoch.unit == kSecondsPerDay && time == std::floor(time);
        times.forms[row] = is_day ? Form::date : Form::moment;
        time = epoch.start + std::round(time * epoch.unit * 1000) / 1000;
    }
}

}  // namespace

const Epoch* find_epoch(std::string_view format) {
    static const std::array<Epoch, 3> epochs{{{"excel", midnight(1899, 12, 30), kSecondsPerDay},
                                              {"sas", midnight(1960, 1, 1), kSecondsPerDay},
                                              {"unix", 0, 1}}};
    const auto* epoch = std::ranges::find(epochs, format, &Epoch::name);
    return epoch == epochs.end() ? nullptr : epoch;
}

ValueColumn time_column(const Options& options, bool surely_times) {
    using enum ValueColumn::Takes;
    if (options.time_format.find('%') == std::string::npos) return ValueColumn(anything);
    return ValueColumn(surely_times ? pattern_only : anything, options.time_format);
}

void settle_numbers(const Rows& rows, Named<ValueColumn>& cells, DecimalMark mark) {
    // 1.234 is in doubt only in a file whose delimiter leaves the comma free for decimals.
    const Evidence& evidence = cells.column.evidence();
    const auto& doubt = rows.may_have_decimal_commas ? evidence.either : evidence.either_with_comma;
    if (mark == DecimalMark::automatic ? proves_second(rows, cells, doubt, kNumberWording)
                                       : mark == DecimalMark::comma) {
        cells.column.take_second_readings();
    }
}

TimeScale settle_times(Rows& rows, Named<ValueColumn>& cells, const Options& options,
                       bool surely_times) {
    if (!cells.column.keep_commoner_kind()) {
        settle_numbers(rows, cells, options.decimal);
        if (const Epoch* epoch = surely_times ? find_epoch(options.time_format) : nullptr) {
            count_from(*epoch, cells.column);
            mark_placeholder_dates(cells.column.values, true);
            return TimeScale::seconds;
        }
        if (options.time_format == kPlainNumbers ||
            !read_digits_as_dates(rows, cells, surely_times)) {
            if (surely_times) mark_placeholder_numbers(cells.column.values);
            return TimeScale::number;
        }
    }
    settle_dates(rows, cells, options.date_order);
    mark_placeholder_dates(cells.column.values, surely_times);
    return TimeScale::seconds;
}

}  // namespace pathsweep::records
