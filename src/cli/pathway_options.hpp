#pragma once

#include <filesystem>
#include <vector>

#include "cli/event_files.hpp"
#include "pathsweep/cli/command.hpp"
#include "pathsweep/road.hpp"

/// What the commands that publish have in common.
namespace pathsweep::cli {

struct PathwayOptions {
    records::Options reading;
    cohort::Design design;
    inference::Options fitting;
    publish::Rule privacy;
};

[[nodiscard]] PathwayOptions bind_pathway_options(options::Binder& binder);

/// `others`, and the flags of a cohort, for the keys of `section`.
[[nodiscard]] std::vector<Flag> cohort_flags(const std::string& section,
                                             std::vector<Flag> others = {});

/// `others`, and the flags of a cohort and of a study.
[[nodiscard]] std::vector<Flag> study_flags(std::vector<Flag> others = {});

/// road::select, with a hint at the codes that may be shown where one is unknown.
[[nodiscard]] cohort::Cohort select_cohort(records::Records records, const cohort::Design& design,
                                           const publish::Rule& privacy, int threads);

/// --min-cell
[[nodiscard]] Flag privacy_flag();

/// --names
[[nodiscard]] Flag names_flag();

/// The column flags, --out, --min-cell, and `others`.
[[nodiscard]] std::vector<Flag> pathway_flags(std::vector<Flag> others = {});

[[nodiscard]] report::Provenance provenance_of(const EventFiles& input, std::string method,
                                               const options::Binder& binder);

/// Publishes the result, writes its files and prints its gist. Gives the stages' shareable names.
std::vector<StageName> deliver(const cohort::Cohort& cohort, const inference::Result& result,
                               const publish::Rule& privacy, const report::Provenance& provenance,
                               report::OutputFolder& folder, int threads);

/// Removes the files that an earlier run left, and says where the report is.
void conclude(report::OutputFolder& folder, const std::filesystem::path& out);

}  // namespace pathsweep::cli
