#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "pathsweep/core/control.hpp"
#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/patient_counter.hpp"
#include "pathsweep/options/binder.hpp"

namespace pathsweep::records {

/// How to read 01/02/2024. `automatic` takes the order that the file's other dates prove.
enum class DateOrder { automatic, day_first, month_first };

/// How to read 1,234. `automatic` takes the mark that the column's other numbers prove.
enum class DecimalMark { automatic, point, comma };

/// A column left empty is found by its usual name (docs/records.md).
struct Options {
    std::string patient;
    std::string time;               ///< "none" keeps file order even where there is a time column
    std::vector<std::string> code;  ///< the first is the main code
    std::vector<std::string> numeric;
    std::string title;  ///< the column with each main code's title
    std::string group;  ///< the column with each main code's group
    std::string encoding = "utf-8";
    DateOrder date_order = DateOrder::automatic;
    DecimalMark decimal = DecimalMark::automatic;
};

/// Declares patient, time, code, numeric, ... in the section `data`.
void declare(options::Binder& data, Options& options);

/// The rows that were left out for one reason.
struct Rejection {
    std::string reason;               ///< "no patient id"; it never quotes a patient id
    std::vector<std::int64_t> lines;  ///< ascending; in Parquet, row numbers
    std::size_t patients = 0;         ///< that those rows name
};

struct MissingValues {
    std::string variable;
    Tally tally;
};

/// What reading found. Every row is an event or is among the rejected.
struct Quality {
    std::size_t rows = 0;  ///< the input's event rows: not its header, titles or empty rows
    std::vector<Rejection> rejected;
    Tally tied;             ///< at the same time as another event of their patient
    Tally duplicates;       ///< equal to an earlier event in patient, time and variables; kept
    double first_time = 0;  ///< on the log's time scale
    double last_time = 0;
    std::vector<MissingValues> missing;  ///< for each variable that has any
    std::vector<std::string> notes;      ///< what the reader settled by itself, as sentences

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

struct Records {
    EventLog events;
    std::vector<CodeLabel> labels;  ///< one for each word of the main code's vocabulary
    Quality quality;
};

/// Reads CSV, TSV, XES (each also gzipped) or Parquet. Patients and vocabularies are sorted, so
/// neither the format nor the order of rows changes the log; events that tie on time keep file
/// order. The log has at least one event, and every event has a main code.
[[nodiscard]] Records read_events(const std::filesystem::path& path, const Options& options,
                                  const Control& control = {});

/// The same for CSV text that is in memory.
[[nodiscard]] Records read_events_text(std::string csv, const Options& options, int threads = 1);

/// A time as people read it: "2014-10-22" or "2014-10-22 11:15:41" in UTC, or the plain number.
[[nodiscard]] std::string format_time(double time, TimeScale scale);

/// One line for each reason, such as "3 rows left out, no patient id: lines 4, 9, 12".
/// Only the first lines of a long list are named.
[[nodiscard]] std::vector<std::string> describe_rejected(const Quality& quality);

}  // namespace pathsweep::records
