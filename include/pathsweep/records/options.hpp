#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pathsweep/options/binder.hpp"

namespace pathsweep::records {

/// How to read 01/02/2024. `automatic` takes the order that the file's other dates prove.
enum class DateOrder { automatic, day_first, month_first };

/// How to read 1,234. `automatic` takes the mark that the column's other numbers prove.
enum class DecimalMark { automatic, point, comma };

/// Whether ids, or codes, that are spelled nearly alike are one. `automatic` joins those that
/// surely are, and asks about the others. `exact` compares them byte for byte.
enum class Matching { automatic, exact, loose };

/// Where an event that has only a date stands among that day's events with a time of day.
enum class DateOnly { same_visit, midnight };

/// A column left empty is found by its usual name (docs/records.md). A column named "a,b" is the
/// first of a and b that a file has.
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
    std::string end;
    std::string fallback;   ///< the column that stands in where the main code is missing
    std::string lifecycle;  ///< "none" makes every row an event
    std::string time_format;
    std::vector<std::string> missing;  ///< further words for a missing value
    std::string sheet;

    // These hold for the whole dataset.
    Matching ids = Matching::automatic;
    Matching spelling = Matching::automatic;
    DateOnly date_only = DateOnly::same_visit;
    std::vector<std::string> domain;
    std::vector<std::string> roll_up;  ///< "ingredient", or the ids of OMOP concepts
    std::filesystem::path patient_table;
    /// Columns that the patient table must have. One that it lacks is taken from the files of
    /// events, where all of a patient's rows must agree on it.
    std::vector<std::string> patient_columns;

    /// The options of the first inputs, in place of those above.
    std::vector<Options> files;
    std::filesystem::path path;  ///< in `files`: that input, unless the caller names it
};

/// Declares patient, time, code, numeric, ... in the section `data`, and again in those of its
/// sections file1, file2, ... that are given.
void declare(options::Binder& data, Options& options);

}  // namespace pathsweep::records
