#pragma once

#include "pathsweep/inference/inference.hpp"

namespace pathsweep::inference {

/// Codes cannot name stages that have the same codes and differ in their values. Each such stage
/// without a name gets one like "higher creatinine (value)", from the value that sets it apart
/// most.
void name_by_values(const EventLog& events, Result& result);

}  // namespace pathsweep::inference
