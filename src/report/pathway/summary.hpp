#pragma once

#include "pathsweep/publish/pathway.hpp"

// The published types, by their short names.
namespace pathsweep::report {

using publish::Agreement;
using publish::Code;
using publish::kEnd;
using publish::kStart;
using publish::Move;
using publish::Path;
using publish::Snapshot;
using publish::Stage;
using Summary = publish::PathwaySummary;

}  // namespace pathsweep::report
