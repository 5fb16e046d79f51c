#pragma once

#include <optional>
#include <string_view>

#include "records/formats/formats.hpp"

namespace pathsweep::records {

/// How a statistical package counts time in a column of numbers.
struct Calendar {
    double epoch = 0;        ///< in seconds since 1970
    double unit = 0;         ///< in seconds, unless `periods_a_year` is set
    int periods_a_year = 0;  ///< Stata's weeks, months, quarters and halves since 1960
    bool has_clock = false;

    /// Since 1970.
    [[nodiscard]] double seconds(double count) const;
};

/// What a column's display format, such as DATE9 or %td, says; nothing for plain numbers.
[[nodiscard]] std::optional<Calendar> calendar_of(Package package, std::string_view format);

}  // namespace pathsweep::records
