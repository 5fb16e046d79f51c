#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pathsweep/cli/command.hpp"
#include "pathsweep/report/output_folder.hpp"

// A study as one TOML file: `data.path` names its events, and the rest are infer's keys.
namespace pathsweep::cli {

inline constexpr const char* kStudyFile = "study.toml";
inline constexpr const char* kExactStudyFile = "private/study.toml";

/// Where the operand is a study file, the invocation that it stands for. What the command line
/// gives comes first. Without --out, the results go to a folder named as the file.
[[nodiscard]] Invocation with_study_file(Invocation invocation);

/// Whether the key's value is the path of a file.
[[nodiscard]] bool holds_path(const std::string& key);

/// Writes the file that repeats the run. The shareable copy names files without their folders.
void write_study_file(report::OutputFolder& folder, const std::vector<std::string>& inputs,
                      const options::Binder& binder);

}  // namespace pathsweep::cli
