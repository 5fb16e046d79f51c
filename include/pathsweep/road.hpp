#pragma once

#include <filesystem>

#include "pathsweep/publish/publish.hpp"
#include "pathsweep/report/patients.hpp"
#include "pathsweep/report/report.hpp"

/// The library in four calls:
///
///     const auto cohort = road::select(road::read("events.csv"));
///     const auto result = road::fit(cohort.records.events, inference::make_options());
///     const auto publication = road::publish(cohort, result);
///
/// `result` is exact, and `publication.shared` is fit to share; report::write() makes its pages and
/// tables. None of these prints, and a Control lets the caller watch and stop the long ones.
namespace pathsweep::road {

[[nodiscard]] inline records::Records read(const std::filesystem::path& path,
                                           const records::Options& options = {},
                                           const Control& control = {}) {
    return records::read_events(path, options, control);
}

/// Several files as one dataset.
[[nodiscard]] inline records::Records read(const std::vector<std::filesystem::path>& paths,
                                           const records::Options& options = {},
                                           const Control& control = {}) {
    return records::read_events(paths, options, control);
}

using automata::fit;
using cohort::select;
using inference::fit;
using publish::publish;

}  // namespace pathsweep::road
