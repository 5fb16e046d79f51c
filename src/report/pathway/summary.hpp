#pragma once

#include "pathsweep/publish/pathway.hpp"

// The published types, by their short names.
namespace pathsweep::report {

using publish::Agreement;
using publish::Code;
using publish::CodeShare;
using publish::Count;
using publish::Gap;
using publish::kEnd;
using publish::kStart;
using publish::Move;
using publish::Path;
using publish::Population;
using publish::Route;
using publish::Snapshot;
using publish::Stage;
using publish::Step;
using publish::Traffic;
using Summary = publish::PathwaySummary;

}  // namespace pathsweep::report
