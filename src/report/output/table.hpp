#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pathsweep/core/event_log.hpp"
#include "pathsweep/publish/publication.hpp"

namespace pathsweep::report {

/// One value, for a CSV file and for people. A page sorts by the first.
struct Cell {
    std::string value;
    std::string markup;
};

[[nodiscard]] Cell text_cell(std::string_view text);
[[nodiscard]] Cell count_cell(const publish::Count& count);
[[nodiscard]] Cell share_cell(std::optional<double> share);
[[nodiscard]] Cell number_cell(std::optional<double> number, int decimals);
[[nodiscard]] Cell time_cell(const std::optional<publish::Gap>& time, TimeScale scale);

struct Column {
    enum class Kind { text, number, detail };  ///< a detail shows only once its row is selected

    std::string key;      ///< its name in the CSV file; empty for a column of the page alone
    std::string heading;  ///< empty for a column of the file alone
    Kind kind = Kind::number;
};

/// A CSV file and the tables that show it on a page, which so cannot disagree.
struct Table {
    struct Row {
        std::vector<Cell> cells;
        std::string part;  ///< which of the page's tables it is in, where the file makes several
        std::string id;    ///< by which a figure selects it
    };

    std::string file;
    std::vector<Column> columns;
    std::vector<Row> rows;

    [[nodiscard]] std::string csv() const;
    /// The rows of one part, and a link to the file. Columns that are empty there are left out, and
    /// so is a table without rows.
    [[nodiscard]] std::string html(std::string_view part = "") const;
};

/// The part of rows that are in the file alone.
inline constexpr const char* kNotOnPage = "-";

}  // namespace pathsweep::report
