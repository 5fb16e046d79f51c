#pragma once

#include "pathsweep/baselines/sequences.hpp"

namespace pathsweep::baselines {

inline Sequences sequences_of(const EventLog& events) {
    return encode(events, make_codebook(events));
}

}  // namespace pathsweep::baselines
