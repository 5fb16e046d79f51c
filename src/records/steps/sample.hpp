#pragma once

#include "pathsweep/records/survey.hpp"
#include "records/formats/source.hpp"

namespace pathsweep::records {

/// Opens the source anew, and describes those columns from its first rows.
[[nodiscard]] std::vector<ColumnSample> sample_columns(const Opener& open, const Options& options,
                                                       const std::vector<std::size_t>& columns);

}  // namespace pathsweep::records
