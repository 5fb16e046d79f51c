#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <limits>

#include "pathsweep/core/error.hpp"
#include "records/cells/text.hpp"
#include "records/steps/steps.hpp"

namespace pathsweep::records {
namespace {

/// In the order of `Verdict`.
constexpr std::array kReasons = {"",
                                 "more or fewer fields than the header",
                                 "the header again",
                                 "no patient id",
                                 "no code",
                                 "no time",
                                 "a time that cannot be read",
                                 "a placeholder for a time, such as 1900-01-01",
                                 "no standard concept (concept 0)",
                                 "only scheduled, or withdrawn"};

void require_readable_numbers(const Rows& rows) {
    for (const auto& [name, column] : rows.numbers) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const bool too_large = std::abs(column.values[row]) > std::numeric_limits<float>::max();
            if (!too_large || rows.verdicts[row] != Verdict::event) continue;
            throw InputError(
                rows.lines.place(row),
                fmt::format("in column {}, {} is {}", shown(name),
                            shown_unless_id(rows, column.unreadable_at(row)),
                            column.values[row] == kUnreadable
                                ? "not a number"
                                : "not a number between -3e38 and 3e38"),
                "write it without a unit, currency or other sign, name it with --missing, or read "
                "the column with --code");
        }
    }
}

}  // namespace

void screen_rows(Rows& rows) {
    const CodedColumn& patients = rows.patient.column;
    const CodedColumn& codes = rows.codes.front().column;
    // Files that were joined end to end repeat their header, perhaps after a byte-order mark.
    const auto name_in = [](const Named<CodedColumn>& cells) {
        return std::pair(cells.column.code_of(cells.name),
                         cells.column.code_of("\xEF\xBB\xBF" + cells.name));
    };
    const auto patient_name = name_in(rows.patient);
    const auto code_name = name_in(rows.codes.front());
    const double* times = rows.time ? rows.time->column.values.data() : nullptr;
    const auto judge = [&](std::size_t row) {
        using enum Verdict;
        const std::int32_t patient = patients.codes[row];
        const std::int32_t code = codes.codes[row];
        if (patient == kMissingCode) return no_patient;
        if (code == kMissingCode) return no_code;
        if ((patient == patient_name.first || patient == patient_name.second) &&
            (code == code_name.first || code == code_name.second)) {
            return header;
        }
        if (times == nullptr || std::isfinite(times[row])) return event;
        if (std::isnan(times[row])) return no_time;
        return times[row] == kPlaceholder ? placeholder_time : unreadable_time;
    };
    for (std::size_t row = 0; row < rows.verdicts.size(); ++row) {
        if (rows.verdicts[row] != Verdict::event) continue;
        if (const Verdict verdict = judge(row); verdict != Verdict::event)
            rows.verdicts[row] = verdict;
    }
    require_readable_numbers(rows);
}

Quality tally_rows(const Rows& rows) {
    Quality quality{.rows = rows.size(), .notes = rows.notes, .doubts = rows.doubts};
    std::array<Rejection, kReasons.size()> rejected;
    std::array<boost::unordered_flat_set<std::int32_t>, kReasons.size()> named;
    if (std::ranges::count(rows.verdicts, Verdict::event) == std::ssize(rows.verdicts))
        return quality;
    for (std::size_t row = 0; row < quality.rows; ++row) {
        if (rows.verdicts[row] == Verdict::event) continue;
        if (rows.verdicts[row] == Verdict::folded) {
            ++quality.folded_rows;
            continue;
        }
        const auto verdict = static_cast<std::size_t>(rows.verdicts[row]);
        rejected[verdict].lines.push_back(rows.lines[row]);
        const std::int32_t patient = rows.patient.column.codes[row];
        if (patient != kMissingCode) named[verdict].insert(patient);
        if (!rows.lines.has_several_files()) continue;
        auto& files = rejected[verdict].files;
        const std::string& file = rows.lines.file(row).native();
        if (files.empty() || files.back().first != file) files.emplace_back(file, 0);
        ++files.back().second;
    }
    for (std::size_t verdict = 0; verdict < rejected.size(); ++verdict) {
        if (rejected[verdict].lines.empty()) continue;
        rejected[verdict].reason = kReasons[verdict];
        rejected[verdict].patients = named[verdict].size();
        quality.rejected.push_back(std::move(rejected[verdict]));
    }
    return quality;
}

void refuse_misread_file(const Rows& rows) {
    constexpr std::size_t kFewRows = 100;
    if (rows.size() == 0) {
        throw InputError(rows.path.string(), "this file has no events", "export the records again");
    }
    const std::size_t faults = std::ranges::count_if(rows.verdicts, [](Verdict verdict) {
        return verdict != Verdict::event && verdict <= Verdict::unreadable_time;
    });
    const bool has_events = std::ranges::find(rows.verdicts, Verdict::event) != rows.verdicts.end();
    if (has_events && (faults <= kFewRows || 2 * faults <= rows.size())) return;
    const Quality quality = tally_rows(rows);
    std::vector<Problem> problems = {
        {rows.path.string(),
         fmt::format("{} of its {} rows are not events\n  {}",
                     quality.rejected_rows() + quality.folded_rows, quality.rows,
                     fmt::join(describe_rejected(quality), "\n  ")),
         "check --patient, --time and --code, name a --fallback for missing codes, or remove "
         "those rows"}};
    const std::size_t row =
        std::ranges::find(rows.verdicts, Verdict::unreadable_time) - rows.verdicts.begin();
    if (row < rows.size()) {
        problems.push_back(
            {rows.lines.place(row),
             fmt::format("in column {}, {} is not a time", shown(rows.time->name),
                         shown_unless_id(rows, rows.time->column.unreadable_at(row))),
             "say how times are written with --time-format, as in \"%d.%m.%Y %Hh%M\" (in a job "
             "file, data.time_format)"});
    }
    throw InputError(std::move(problems));
}

}  // namespace pathsweep::records
