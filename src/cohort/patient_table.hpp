#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pathsweep/core/event_log.hpp"

// Columns of the patient table, and conditions on them.
namespace pathsweep::cohort {

using PatientTable = std::vector<PatientColumn>;

/// In any letter case, where no column has that very name. Null if there is none.
[[nodiscard]] const PatientColumn* column_named(const PatientTable& table, std::string_view name);

/// The same, or an InputError at `option`.
[[nodiscard]] const PatientColumn& find_column(const PatientTable& table, std::string_view name,
                                               const char* option);

/// Whether it holds dates where the events have dates, or numbers where they have numbers.
[[nodiscard]] bool is_on_clock(const PatientColumn& column, TimeScale scale);

/// "age" of "age>=18"; all of a text that is no condition.
[[nodiscard]] std::string column_in(std::string_view condition);

/// COL=A|B, COL!=A|B, or COL with <, <=, > or >= and a number or a date.
class Condition {
public:
    /// Adds a note for each text that nobody has.
    Condition(const PatientTable& table, std::string_view text, const char* option,
              std::vector<std::string>& notes);

    /// Empty where the patient's cell is.
    [[nodiscard]] std::optional<bool> holds(std::size_t patient) const;

    /// In words, such as "age>=18", and its opposite, "age<18".
    [[nodiscard]] std::string describe(bool holding) const;

private:
    const PatientColumn& column_;
    std::string comparison_;
    std::string value_;
    double bound_ = 0;
    std::vector<bool> is_listed_;  ///< for each word of the column, under = and !=
};

}  // namespace pathsweep::cohort
