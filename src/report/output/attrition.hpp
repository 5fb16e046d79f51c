#pragma once

#include <string>

#include "pathsweep/publish/publication.hpp"

namespace pathsweep::report {

/// kept,patients,left_out. Where episodes count, they and their events come before left_out.
[[nodiscard]] std::string attrition_csv(const publish::AttritionTable& table);

/// The same as a flow diagram.
[[nodiscard]] std::string attrition_svg(const publish::AttritionTable& table);

/// The same for a terminal, less left_out.
[[nodiscard]] std::string attrition_text(const publish::AttritionTable& table);

}  // namespace pathsweep::report
