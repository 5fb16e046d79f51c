#pragma once

#include <string>

#include "pathsweep/cli/command.hpp"
#include "pathsweep/records/survey.hpp"

namespace pathsweep::cli {

/// A table of the columns, and the command that would read them; "" if there are none.
[[nodiscard]] std::string describe_columns(const Invocation& invocation,
                                           const records::Survey& survey);

}  // namespace pathsweep::cli
