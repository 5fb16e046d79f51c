#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <limits>

#include "pathsweep/core/error.hpp"
#include "records/cells/text.hpp"
#include "records/steps/rows.hpp"

namespace pathsweep::records {
namespace {

enum Verdict { kMalformed, kHeader, kNoPatient, kNoCode, kNoTime, kUnreadableTime, kEvent };

constexpr std::array<const char*, kEvent> kReasons = {"more or fewer fields than the header",
                                                      "the header again",
                                                      "no patient id",
                                                      "no code",
                                                      "no time",
                                                      "a time that cannot be read"};

void require_readable_numbers(const Rows& rows, const std::vector<bool>& kept) {
    for (const auto& [name, column] : rows.numbers) {
        for (std::size_t row = 0; row < kept.size(); ++row) {
            const bool too_large = std::abs(column.values[row]) > std::numeric_limits<float>::max();
            if (!too_large || !kept[row]) continue;
            throw InputError(
                place_of(rows.path, rows.lines[row]),
                fmt::format("in column {}, {} is {}", shown(name),
                            shown_unless_id(rows, column.unreadable_at(row)),
                            column.values[row] == kUnreadable
                                ? "not a number"
                                : "not a number between -3e38 and 3e38"),
                "write it without a unit, currency or other sign, leave it empty, or read the "
                "column with --code");
        }
    }
}

/// A few bad rows are the data's fault. Most of them are a sign that the file was misread.
void refuse_misread_file(const Rows& rows, const Quality& quality,
                         std::optional<std::size_t> unreadable_time) {
    constexpr std::size_t kFewRows = 100;
    const std::size_t rejected = quality.rejected_rows();
    if (quality.rows == 0) {
        throw InputError(rows.path.string(), "this file has no events", "export the records again");
    }
    if (rejected < quality.rows && (rejected <= kFewRows || 2 * rejected <= quality.rows)) return;
    std::vector<Problem> problems = {
        {rows.path.string(),
         fmt::format("{} of its {} rows are not events\n  {}", rejected, quality.rows,
                     fmt::join(describe_rejected(quality), "\n  ")),
         "check --patient, --time and --code, or remove those rows"}};
    if (unreadable_time) {
        problems.push_back(
            {place_of(rows.path, rows.lines[*unreadable_time]),
             fmt::format("in column {}, {} is not a time", shown(rows.time->name),
                         shown_unless_id(rows, rows.time->column.unreadable_at(*unreadable_time))),
             "write dates as in 2019-01-13 10:30, or use plain numbers"});
    }
    throw InputError(std::move(problems));
}

}  // namespace

std::vector<bool> screen_rows(const Rows& rows, Quality& quality) {
    const CodedColumn& patients = rows.patient.column;
    const CodedColumn& codes = rows.codes.front().column;
    // Files that were joined end to end repeat their header.
    const std::pair header(patients.code_of(rows.patient.name),
                           codes.code_of(rows.codes.front().name));
    const auto judge = [&](std::size_t row) {
        if (patients.codes[row] == kMissingCode) {
            return std::ranges::binary_search(rows.malformed_lines, rows.lines[row]) ? kMalformed
                                                                                     : kNoPatient;
        }
        if (codes.codes[row] == kMissingCode) return kNoCode;
        if (std::pair(patients.codes[row], codes.codes[row]) == header) return kHeader;
        if (!rows.time || std::isfinite(rows.time->column.values[row])) return kEvent;
        return std::isnan(rows.time->column.values[row]) ? kNoTime : kUnreadableTime;
    };

    quality.rows = rows.lines.size();
    std::vector<bool> kept(quality.rows, true);
    std::array<std::vector<std::int64_t>, kEvent> lines;
    std::array<boost::unordered_flat_set<std::int32_t>, kEvent> named;
    std::optional<std::size_t> unreadable_time;
    for (std::size_t row = 0; row < quality.rows; ++row) {
        const Verdict verdict = judge(row);
        if (verdict == kEvent) continue;
        kept[row] = false;
        lines[verdict].push_back(rows.lines[row]);
        if (patients.codes[row] != kMissingCode) named[verdict].insert(patients.codes[row]);
        if (verdict == kUnreadableTime && !unreadable_time) unreadable_time = row;
    }
    for (std::size_t verdict = 0; verdict < lines.size(); ++verdict) {
        if (lines[verdict].empty()) continue;
        quality.rejected.push_back(
            {kReasons[verdict], std::move(lines[verdict]), named[verdict].size()});
    }
    require_readable_numbers(rows, kept);
    refuse_misread_file(rows, quality, unreadable_time);
    return kept;
}

}  // namespace pathsweep::records
