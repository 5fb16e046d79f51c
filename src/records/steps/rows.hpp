#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pathsweep/records/dictionary.hpp"
#include "pathsweep/records/events.hpp"
#include "records/formats/lines.hpp"
#include "records/steps/coded_column.hpp"
#include "records/steps/value_column.hpp"

namespace pathsweep::records {

template <class Column>
struct Named {
    std::string name;
    Column column;
};

/// What becomes of a row.
enum class Verdict : std::uint8_t {
    event,
    // Faults, too many of which mean that the file was misread
    malformed,
    header,
    no_patient,
    no_code,
    no_time,
    unreadable_time,
    // Sound rows that are no events
    placeholder_time,
    no_concept,
    no_care,
    folded,  ///< into another row's event, or into the patient table
};

/// What a row's lifecycle says.
enum class Transition : std::uint8_t { whole, start, complete, abort, pause, no_care };

/// Rows that share a doubt: how many they are, and the first of them.
struct Marked {
    std::size_t count = 0;
    std::vector<std::size_t> first;

    void add(std::size_t row);
};

/// Every row of one input or of several, in file order.
struct Rows {
    std::filesystem::path path;
    Lines lines;
    std::vector<Verdict> verdicts;
    bool may_have_decimal_commas = false;
    DateOrder date_order = DateOrder::automatic;  ///< as some column has proved it
    Named<CodedColumn> patient;
    std::optional<Named<ValueColumn>> time;
    std::optional<Named<ValueColumn>> end;
    TimeScale time_scale = TimeScale::none;
    std::vector<Named<CodedColumn>> codes;
    std::vector<Named<ValueColumn>> numbers;
    std::optional<Named<CodedColumn>> title;
    std::optional<Named<CodedColumn>> group;
    std::vector<Transition> transitions;         ///< empty without a lifecycle
    std::optional<Named<CodedColumn>> instance;  ///< tells which start a completion belongs to
    Dictionary<std::string> known_titles;        ///< by main code, from a vocabulary
    std::vector<std::string> notes;
    std::vector<Problem> doubts;

    [[nodiscard]] std::size_t size() const { return lines.size(); }
    /// Each note stands once. Reports show them, so they hold no counts and none of the data.
    void note(const std::string& sentence);
    /// Does nothing if no row is marked. `cause` follows their count, as in "3 rows ...".
    void doubt(const Marked& rows, const std::string& cause, const std::string& remedy);

    /// Adds another input's rows, whose columns are settled. A column that only one of the two has
    /// is missing in the other's rows.
    void append(Rows other);
};

/// "line 4" or "lines 4, 9, ...", from the first of `count` lines.
[[nodiscard]] std::string list_lines(std::span<const std::int64_t> first, std::size_t count);

/// The cell for a message. A wrong column or a shifted row can put a patient id anywhere.
[[nodiscard]] std::string shown_unless_id(const Rows& rows, const std::optional<Example>& cell);

}  // namespace pathsweep::records
