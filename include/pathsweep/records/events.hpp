#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pathsweep/core/control.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/patient_counter.hpp"
#include "pathsweep/records/options.hpp"

struct ArrowArrayStream;  // of Arrow's C stream interface

namespace pathsweep::records {

struct Frame;

/// The rows that were left out for one reason.
struct Rejection {
    std::string reason;               ///< "no patient id"; it never quotes a patient id
    std::vector<std::int64_t> lines;  ///< in file order; row numbers where a format has no lines
    std::size_t patients = 0;         ///< that those rows name
    /// Where the input has several files: each one that has such rows, and how many of `lines`.
    std::vector<std::pair<std::string, std::size_t>> files;
};

struct MissingValues {
    std::string variable;
    Tally tally;
};

/// What reading found. Every row is an event, is rejected or is folded.
struct Quality {
    std::size_t rows = 0;  ///< the input's event rows: not its header, titles or empty rows
    std::vector<Rejection> rejected;
    std::size_t folded_rows = 0;  ///< that are part of another row's event, or of the patient table
    Tally tied;                   ///< at the same time as another event of their patient
    Tally duplicates;       ///< equal to an earlier event in patient, time and variables; kept
    double first_time = 0;  ///< on the log's time scale
    double last_time = 0;
    std::vector<MissingValues> missing;  ///< for each variable that has any
    std::vector<std::string> notes;      ///< what the reader settled by itself; fit to share
    /// What may be wrong with the input, though it could be read. These hold exact counts.
    std::vector<Problem> doubts;

    [[nodiscard]] std::size_t rejected_rows() const;
};

/// A text from the data, and the patients who have that very text on any row.
struct Text {
    std::string words;
    std::size_t patients = 0;

    bool operator==(const Text&) const = default;
};

/// What a main code means: the title and the group that most of its patients have with it. Either
/// may be empty.
struct CodeLabel {
    Text title;
    Text group;

    bool operator==(const CodeLabel&) const = default;
};

/// A stretch of time in which a patient's care is recorded, from one day to another.
struct ObservationPeriod {
    std::size_t patient = 0;
    double start = 0;
    double end = 0;

    auto operator<=>(const ObservationPeriod&) const = default;
};

struct Records {
    EventLog events;
    std::vector<CodeLabel> labels;  ///< one for each word of the main code's vocabulary
    Quality quality;
    std::vector<ObservationPeriod> observation;  ///< from OMOP alone; sorted, and with gaps between
};

/// Reads files, folders of Parquet parts, or an OMOP or MEDS folder as one dataset, with the
/// inputs' rows numbered on from one to the next (docs/records.md). Patients and vocabularies are
/// sorted, so neither the format nor the order of rows changes the log; events that tie on time
/// keep file order. The log has at least one event, and every event has a main code.
[[nodiscard]] Records read_events(const std::vector<std::filesystem::path>& paths,
                                  const Options& options, const Control& control = {});
[[nodiscard]] Records read_events(const std::filesystem::path& path, const Options& options,
                                  const Control& control = {});

/// The same for a table in memory.
[[nodiscard]] Records read_frame(const Frame& events, const Options& options,
                                 const Control& control = {});

/// The same for another library's data frame, with a patient table unless that is null.
/// The streams are read to their ends and released.
[[nodiscard]] Records read_stream(ArrowArrayStream& events, ArrowArrayStream* patient_table,
                                  const Options& options, const Control& control = {});

/// A time as people read it: "2014-10-22" or "2014-10-22 11:15:41" in UTC, or the plain number.
[[nodiscard]] std::string format_time(double time, TimeScale scale);

/// The start of a day written as "2014-10-22", in seconds.
[[nodiscard]] std::optional<double> read_day(std::string_view text);

/// One line for each reason, such as "3 rows left out, no patient id: lines 4, 9, 12".
/// Only the first lines of a long list are named.
[[nodiscard]] std::vector<std::string> describe_rejected(const Quality& quality);

/// Each doubt's place and cause, with its remedy on a second line.
[[nodiscard]] std::vector<std::string> describe_doubts(const Quality& quality);

}  // namespace pathsweep::records
