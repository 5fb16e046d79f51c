#pragma once

#include <cstdint>

namespace pathsweep {

/// A code, or a group of codes, by its number in an alphabet.
using Symbol = std::int32_t;
using Index = std::int32_t;

/// No symbol, state or transition.
inline constexpr std::int32_t kNone = -1;

}  // namespace pathsweep
