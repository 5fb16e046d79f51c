#pragma once

#include "pathsweep/core/pathway.hpp"

namespace pathsweep {

inline constexpr std::int32_t kUnknownStage = -1;

/// What a user knows of the stages. Those that it speaks of keep their numbers in a method's
/// labels.
struct Guide {
    /// For each main code, the stage of all its events, or kUnknownStage. May be empty.
    Labels pins;
    /// For each event, its stage or kUnknownStage. Where there are any, no other stage is sought.
    Labels examples;
};

}  // namespace pathsweep
