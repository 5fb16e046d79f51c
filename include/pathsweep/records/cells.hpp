#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "pathsweep/records/table.hpp"

namespace pathsweep::records {

inline constexpr std::int64_t kMissingInteger = std::numeric_limits<std::int64_t>::min();

/// Some rows of one column, in the type that their source gave them.
struct Cells {
    enum class Kind {
        text,      ///< in `text`
        indexed,   ///< `indices` into `text`; negative where missing
        integers,  ///< in `integers`
        numbers,   ///< in `values`; NaN where missing
        dates,     ///< in `values`, as seconds since 1970; they have no time of day
        moments,   ///< the same, with one
    };

    Kind kind = Kind::text;
    TextColumn text;
    std::vector<std::int32_t> indices;
    std::vector<std::int64_t> integers;
    std::vector<double> values;
    bool single_precision = false;  ///< the numbers were stored in 32 bits
    /// What some of the numbers stand for, as in SAS, Stata and SPSS files. It may be null.
    std::shared_ptr<const std::map<double, std::string>> labels;

    [[nodiscard]] std::size_t size() const;
    /// The cell as an id or a code, which is empty where it is missing.
    [[nodiscard]] std::string spelled(std::size_t row) const;
    /// The cell as a whole number, or else kMissingInteger.
    [[nodiscard]] std::int64_t integer(std::size_t row) const;
    /// Keeps the memory for the next rows.
    void clear();
};

/// A table in memory. Its columns are equally long.
struct Frame {
    std::vector<std::string> names;
    std::vector<Cells> columns;
};

}  // namespace pathsweep::records
