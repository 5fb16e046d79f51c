#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pathsweep/records/table.hpp"
#include "records/formats/archive.hpp"

namespace pathsweep::records {

/// What a cell's number format says about its number.
struct CellStyle {
    bool is_date = false;
    bool has_clock = false;
    std::size_t digits = 0;  ///< the format 00000 shows 744 as 00744
};

struct Sheet {
    std::string name;
    std::string part;  ///< in the archive
    bool is_hidden = false;
};

/// An .xlsx file's parts that all its sheets share.
struct Workbook {
    explicit Workbook(const std::filesystem::path& file);

    /// The sheet as CSV with a line for each row, which lets one reader find headers and judge
    /// cells. A sheet's cells have no common type anyway.
    [[nodiscard]] std::string as_csv(const Sheet& sheet) const;

    std::filesystem::path path;
    Archive archive;
    std::vector<Sheet> sheets;
    TextColumn strings;
    std::vector<CellStyle> styles;
    bool counts_from_1904 = false;
};

}  // namespace pathsweep::records
