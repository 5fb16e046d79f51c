#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "pathsweep/cli/command.hpp"
#include "pathsweep/inference/inference.hpp"
#include "pathsweep/records/events.hpp"
#include "pathsweep/report/summary.hpp"

/// What `infer` and `label` have in common.
namespace pathsweep::cli {

struct PathwayOptions {
    records::Options reading;
    inference::Options fitting;
    Disclosure disclosure;
};

[[nodiscard]] PathwayOptions bind_pathway_options(options::Binder& binder);

/// The column flags, --out, --min-cell, and `others`.
[[nodiscard]] std::vector<Flag> pathway_flags(std::vector<Flag> others = {});

/// Reads the events, and says on standard error what the reader settled or left out.
[[nodiscard]] records::Records read_and_warn(const std::filesystem::path& path,
                                             const records::Options& reading, int threads);

}  // namespace pathsweep::cli
