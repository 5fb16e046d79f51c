#include "records/steps/sample.hpp"

#include <cmath>

#include "records/limits.hpp"
#include "records/steps/plan.hpp"
#include "records/steps/steps.hpp"
#include "records/steps/times.hpp"

namespace pathsweep::records {
namespace {

Content content_of(const ValueColumn& cells) {
    const auto filled =
        std::ranges::count_if(cells.values, [](double cell) { return !std::isnan(cell); });
    if (filled == 0) return Content::nothing;
    const auto is_most = [&](std::size_t count) { return 10.0 * count >= 8.0 * filled; };
    const std::size_t digit_dates = std::ranges::count_if(cells.values, [](double number) {
        return std::isfinite(number) && (read_year_first_digits(number).readable() ||
                                         read_year_last_digits(number).readable());
    });
    if (is_most(cells.date_count) || (is_most(cells.number_count) && is_most(digit_dates))) {
        return Content::dates;
    }
    return is_most(cells.number_count) ? Content::numbers : Content::text;
}

/// False too where no patient has a second row to show it.
bool is_fixed_in_patients(const CodedColumn& cells, const CodedColumn& patients) {
    std::vector<std::optional<std::int32_t>> first(patients.word_count());
    bool any_repeats = false;
    for (std::size_t row = 0; row < patients.codes.size(); ++row) {
        if (patients.codes[row] == kMissingCode) continue;
        std::optional<std::int32_t>& seen = first[patients.codes[row]];
        if (seen && *seen != cells.codes[row]) return false;
        any_repeats |= seen.has_value();
        seen = cells.codes[row];
    }
    return any_repeats;
}

}  // namespace

std::vector<ColumnSample> sample_columns(const Opener& open, const Options& options,
                                         const std::vector<std::size_t>& columns) {
    constexpr std::size_t kCells = 200'000;
    Wanted wanted = wanted_columns(options);
    wanted.sample_rows = kCells / columns.size() + 100;
    const auto source = open(wanted);
    Rows rows{.codes = std::vector<Named<CodedColumn>>(columns.size()),
              .numbers = {columns.size(), {"", time_column(options, false)}}};
    Plan plan(*source, options);
    if (const auto patient = find_patient(*source, options))
        plan.add(*patient, rows.patient, kMaxRows);
    for (std::size_t index = 0; index < columns.size(); ++index) {
        plan.add(columns[index], rows.codes[index], kMaxRows);
        plan.add(columns[index], rows.numbers[index]);
    }
    plan.gather(rows, {}, wanted.sample_rows);

    std::vector<ColumnSample> samples;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        auto& [name, cells] = rows.codes[index];
        blank_missing_marks(cells);
        samples.push_back(
            {.name = name,
             .content = content_of(rows.numbers[index].column),
             .rows = rows.size(),
             .filled = rows.size() - std::ranges::count(cells.codes, kMissingCode),
             .is_fixed_in_patients = is_fixed_in_patients(cells, rows.patient.column)});
        samples.back().distinct = cells.sort_words().size();
    }
    return samples;
}

}  // namespace pathsweep::records
