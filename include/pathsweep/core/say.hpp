#pragma once

#include <functional>
#include <string>

namespace pathsweep {

/// Takes text for the user, line ends included. The library prints nothing itself. It may be called
/// from any thread, and must not throw.
using Say = std::function<void(const std::string& text)>;

inline void say_nothing(const std::string& /*text*/) {}

}  // namespace pathsweep
