#pragma once

#include "pathsweep/inference/inference.hpp"

namespace pathsweep::inference {

/// Adds a note for each thing in the result that looks like a pathway and is none: records of one
/// visit, kinds of patient who never change stage, and a change of coding system.
void add_findings(const EventLog& events, Result& result);

}  // namespace pathsweep::inference
