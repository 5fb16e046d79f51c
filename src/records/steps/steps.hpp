#pragma once

#include "records/steps/plan.hpp"

// The steps from a source to an EventLog, in order.
namespace pathsweep::records {

// --- For each input

/// Plans further columns, which the caller keeps.
using MoreColumns = std::function<void(const Source&, Plan&)>;

/// Reads an input, settles its conventions and gives each row a verdict.
[[nodiscard]] Rows read_rows(const Opener& open, const Options& options, const Control& control,
                             const MoreColumns& more = nullptr);

/// Makes NULL, [Not Available] and the like missing.
void blank_missing_marks(CodedColumn& cells);

/// Makes marks such as NULL missing, and refuses ids whose digits a spreadsheet has cut.
void repair_ids(Rows& rows, Matching matching);
/// The same for codes.
void repair_codes(Rows& rows, Named<CodedColumn>& codes, Matching matching);

/// Fills `transitions`, if the column is a lifecycle.
void read_lifecycle(Rows& rows, const Extras& extras);

/// Gives a verdict on the rows that lack a patient, a code or a time.
void screen_rows(Rows& rows);

/// A few bad rows are the data's fault. Most of them are a sign that the file was misread.
void refuse_misread_file(const Rows& rows);

// --- For all inputs together

/// Joins ids, and codes, that are one but for their spelling, or asks whether they are.
void unify_ids(Rows& rows, Matching matching);
void unify_codes(Rows& rows, Named<CodedColumn>& codes, Matching matching);

/// Folds each completion into its start.
void pair_transitions(Rows& rows);

/// Leaves no end before its start.
void check_ends(Rows& rows);

/// Where an event has only a date, makes one visit of its patient's day.
void tie_days_without_clock(Rows& rows);

/// Counts the rows, and lists those that are left out.
[[nodiscard]] Quality tally_rows(const Rows& rows);

/// Fills the log and the labels from the rows that are events.
void assemble(Rows rows, int threads, Records& records);

/// Counts ties, duplicates and missing values, and finds the span of the times.
void measure(const EventLog& events, Quality& quality);

}  // namespace pathsweep::records
