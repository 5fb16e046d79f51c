#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace pathsweep {

/// What a stage is called, and how many patients stand behind those words.
struct StageName {
    std::vector<std::string> codes;  ///< the most typical first; empty for a stage without a name
    /// Who have the rarest of these texts; 0 where that is not known. It is an exact count.
    std::size_t patients = 0;

    bool operator==(const StageName&) const = default;
};

}  // namespace pathsweep
