#include "cli/pathway_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/column_flags.hpp"
#include "cli/console.hpp"

namespace pathsweep::cli {

PathwayOptions bind_pathway_options(options::Binder& binder) {
    PathwayOptions chosen;
    options::Binder data = binder.section("data");
    records::declare(data, chosen.reading);
    chosen.fitting = inference::bind_options(binder);
    publish::declare(binder, chosen.privacy);
    return chosen;
}

Flag privacy_flag() { return {.name = "min-cell", .value = "N", .key = publish::kRuleKey}; }

std::vector<Flag> pathway_flags(std::vector<Flag> others) {
    others.push_back(privacy_flag());
    others.push_back(
        {.name = "out", .value = "DIR", .help = "The folder to write to", .required = true});
    return column_flags(others);
}

report::Provenance provenance_of(const EventFiles& input, std::string method,
                                 const options::Binder& binder) {
    constexpr std::array<std::string_view, 3> kPaths{"data.patient_table", "method.mapping",
                                                     "method.stages_from"};
    report::Provenance provenance{input.names(), std::move(method), binder.declarations()};
    // The page is for sharing, and folders' names are not.
    for (options::Declaration& setting : provenance.settings) {
        if (std::ranges::count(kPaths, setting.key) == 0 && !setting.key.ends_with(".path"))
            continue;
        setting.value = {std::filesystem::path(to_text(setting.value)).filename().string()};
    }
    return provenance;
}

std::vector<StageName> deliver(const cohort::Cohort& cohort, const inference::Result& result,
                               const publish::Rule& privacy, const report::Provenance& provenance,
                               report::OutputFolder& folder, int threads) {
    report::write_labels(folder, cohort.records.events, result.stages, result.probabilities);
    publish::PathwayPublication publication =
        road::publish(cohort, result, privacy, quiet_control(threads));
    for (const std::string& note : publication.shared.notes) say(note + '\n');
    report::write(folder, publication, provenance, threads);
    report::write_sequences(folder, cohort.records.events, result.stages, publication.exact);
    print(report::describe(publication.shared));
    return std::move(publication.names);
}

void conclude(report::OutputFolder& folder, const std::filesystem::path& out) {
    folder.remove_stale();
    if (!folder.is_in_memory()) {
        print(fmt::format("\nThe report is {}\n", (out / "report.html").string()));
    }
}

}  // namespace pathsweep::cli
