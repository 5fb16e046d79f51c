#pragma once

#include <string>
#include <vector>

#include "pathsweep/cli/command.hpp"

namespace pathsweep::cli {

/// Its own flags, then those that every command takes.
[[nodiscard]] std::vector<Flag> all_flags(const Command& command);

/// Reads the words after the command's name.
[[nodiscard]] Invocation parse_arguments(const Command& command,
                                         const std::vector<std::string>& words);

/// The usage line, the flags, and the keys that --set takes.
[[nodiscard]] std::string help_text(const Command& command, const options::Settings& settings);

}  // namespace pathsweep::cli
