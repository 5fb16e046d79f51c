#pragma once

#include <string>
#include <vector>

#include "pathsweep/publish/pathway.hpp"
#include "report/output/editions.hpp"

namespace pathsweep::report {

/// The names of all that study_files() can give.
[[nodiscard]] std::vector<std::string> study_file_names();

/// Those that the study's questions and records call for.
[[nodiscard]] Files study_files(const publish::PathwaySummary& summary);

}  // namespace pathsweep::report
