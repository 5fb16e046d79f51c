#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pathsweep/store/column.hpp"

namespace pathsweep::tables {

enum class Format { text, csv, markdown, latex };

/// Throws an InputError for any other name.
[[nodiscard]] Format parse_format(std::string_view name);

using Row = std::vector<store::Cell>;

/// A table ready to print. Numbers are printed in full, and NaN as nothing.
struct Sheet {
    std::vector<std::string> header;
    std::size_t text_columns = 1;  ///< so many are aligned left, and the rest right
    std::vector<std::string> notes;
    std::size_t row_count = 0;
    /// The rows and columns of the best figures. LaTeX sets such a cell's first word in bold.
    std::set<std::pair<std::size_t, std::size_t>> best;
    /// Rows are made as they are printed, since there may be a million.
    std::function<Row(std::size_t)> row;

    void set_rows(std::vector<Row> rows);
};

/// No text in a cell or a note can act as markup or as a formula. CSV has no place for notes.
[[nodiscard]] std::string render(const Sheet& sheet, Format format);

/// The same in parts, as they are made. The notes of a CSV table go to `aside`.
void stream(const Sheet& sheet, Format format, const std::function<void(std::string_view)>& take,
            const std::function<void(std::string_view)>& aside);

}  // namespace pathsweep::tables
