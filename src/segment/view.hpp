#pragma once

#include <vector>

#include "segment/spans.hpp"

namespace pathsweep::segment {

/// One level of the hierarchy. Every level labels with the chosen fit first, and then only joins
/// its stages or only divides them, so that levels nest exactly.
struct View {
    struct Finer {
        Counts counts;
        Index stage = 0;  ///< these counts share it out between itself and their last stage
    };

    Reading reading;
    Counts chosen;
    Spans spans;
    Labels pins;    ///< as in Guide, among the chosen stages
    Labels groups;  ///< for each chosen stage, the stage that it joins
    std::vector<Finer> finer;
};

[[nodiscard]] NamedMatrices to_matrices(const View& view);

/// Throws an InputError where the tables do not fit together.
[[nodiscard]] View from_matrices(NamedMatrices model);

}  // namespace pathsweep::segment
