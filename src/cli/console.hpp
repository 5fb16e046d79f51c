#pragma once

#include <string>

#include "pathsweep/core/control.hpp"

// What the library has to say goes to standard error.
namespace pathsweep::cli {

/// It never throws: a log that cannot be written must not end a run.
void say(const std::string& text);

/// Prints each step's name, then a line at each tenth of it, but no more than one a second.
[[nodiscard]] Control console_control(int threads);

}  // namespace pathsweep::cli
