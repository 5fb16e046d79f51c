#pragma once

#include "pathsweep/options/settings.hpp"

namespace pathsweep::sweep {

/// Replaces each path that has a `*` by the paths that match it, sorted. A pattern that matches
/// nothing stays, and is later reported as a missing file.
void expand_patterns(options::Setting& paths);

}  // namespace pathsweep::sweep
