#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "records/formats/source.hpp"

namespace pathsweep::records {

/// Where a delimited file's table is, and how it is written.
struct CsvLayout {
    char delimiter = ',';
    std::vector<std::string> names;  ///< one for each field of a data row; none in an empty file
    bool names_may_be_data = false;
    std::size_t further_headers = 0;  ///< rows of labels, units or keys under the names
    std::size_t header_start = 0;     ///< in bytes
    std::size_t data_start = 0;
};

/// How many of the wanted names are among these.
[[nodiscard]] std::size_t count_wanted(const std::vector<std::string>& names, const Wanted& wanted);

/// The header is the first line, under any delimiter, that holds the most wanted names.
/// `start` is the beginning of the file.
[[nodiscard]] CsvLayout find_layout(std::string_view start, const Wanted& wanted);

/// Removes the spaces between a field's start and its opening quote, which would otherwise
/// count as text. `text` starts at the beginning of a row.
void drop_spaces_before_quotes(std::string& text, char delimiter);

}  // namespace pathsweep::records
