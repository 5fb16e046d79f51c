#pragma once

#include <string>
#include <vector>

#include "pathsweep/options/binder.hpp"
#include "pathsweep/publish/automata.hpp"
#include "pathsweep/publish/mimic.hpp"
#include "pathsweep/publish/pathway.hpp"
#include "pathsweep/report/output_folder.hpp"

/// Pages, figures and tables of what was published. The shared copy goes to the folder itself, and
/// the exact one under private/. Every output numbers stages from 1.
namespace pathsweep::report {

/// How a result came about.
struct Provenance {
    std::string input;  ///< the file's name, without its folders
    std::string method;
    std::vector<options::Declaration> settings;
};

/// Every file that can be written for each kind of result, those about single patients included.
[[nodiscard]] std::vector<std::string> pathway_files();
[[nodiscard]] std::vector<std::string> automata_files(const automata::Options& options);
[[nodiscard]] std::vector<std::string> mimic_files();

void write(OutputFolder& folder, const publish::Publication<publish::PathwaySummary>& publication,
           const Provenance& provenance, int threads = 1);
void write(OutputFolder& folder, const publish::Publication<publish::AutomataSummary>& publication,
           const Provenance& provenance, int threads = 1);
void write(OutputFolder& folder, const publish::Publication<publish::MimicSummary>& publication);

/// The gist in a few lines for a terminal.
[[nodiscard]] std::string describe(const publish::PathwaySummary& summary);
[[nodiscard]] std::string describe(const publish::AutomataSummary& summary);
[[nodiscard]] std::string describe(const publish::MimicSummary& summary);

}  // namespace pathsweep::report
