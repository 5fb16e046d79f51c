#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "pathsweep/core/event_log.hpp"

namespace pathsweep::records {

struct ColumnView {
    std::string name;
    std::variant<const std::vector<std::int64_t>*, const std::vector<double>*,
                 const std::vector<float>*, const CategoricalVariable*>
        cells;
};

/// The columns are of one length. NaN and missing codes are written as null.
void write_parquet(const std::filesystem::path& path, const std::vector<ColumnView>& columns);

}  // namespace pathsweep::records
