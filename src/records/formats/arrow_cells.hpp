#pragma once

#include <arrow/status.h>
#include <arrow/type_fwd.h>

#include "pathsweep/records/cells.hpp"

namespace pathsweep::records {

/// Fills the empty `cells` from a flat array of any type, with text for text alone.
[[nodiscard]] arrow::Status take_cells(const std::shared_ptr<arrow::Array>& array, Cells& cells);

}  // namespace pathsweep::records
