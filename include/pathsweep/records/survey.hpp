#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "pathsweep/records/options.hpp"

namespace pathsweep::records {

enum class Content { nothing, dates, numbers, text };

/// What a column holds in a file's first rows. It quotes no cell.
struct ColumnSample {
    std::string name;
    Content content = Content::nothing;
    std::size_t rows = 0;
    std::size_t filled = 0;
    std::size_t distinct = 0;
    bool is_fixed_in_patients = false;  ///< known only where the column of ids is
};

/// A file's columns, and the likeliest for each part; "" where none is likely.
struct Survey {
    std::vector<ColumnSample> columns;
    std::string patient;
    std::string time;
    std::string end;
    std::string code;
};

/// Looks at the first rows. It finds no columns in XES, OMOP and MEDS, which need no options, nor
/// in a file without a header.
[[nodiscard]] Survey survey(const std::filesystem::path& path, const Options& options);

}  // namespace pathsweep::records
