#include <fmt/format.h>

#include <filesystem>

#include "cli/dataset_files.hpp"
#include "pathsweep/cli/command.hpp"
#include "pathsweep/core/csv_writer.hpp"
#include "pathsweep/report/output_folder.hpp"
#include "pathsweep/synthetic/encounters.hpp"
#include "pathsweep/synthetic/generator.hpp"

namespace pathsweep::cli {
namespace {

struct GenerateOptions {
    bool draws_encounters = false;
    synthetic::Options generator;
    synthetic::EncounterOptions encounters;
    std::int64_t seed = 1;
};

GenerateOptions bind_generate_options(options::Binder& binder) {
    GenerateOptions chosen;
    options::Binder data = binder.section("data");
    data.add_choice("source", chosen.draws_encounters, {{"synthetic", false}, {"encounters", true}},
                    "Stages for infer, or encounters for automaton; each has keys of its own");
    if (chosen.draws_encounters) {
        synthetic::declare(data, chosen.encounters);
    } else {
        synthetic::declare(data, chosen.generator);
    }
    binder.add("seed", chosen.seed, "Gives the records that a sweep has at this seed").at_least(0);
    return chosen;
}

/// Each of these writes its files, and says what they hold.
std::string write_encounters(const synthetic::EncounterData& data, report::OutputFolder& folder) {
    CsvWriter groups;
    groups.row("patient", "group");
    for (std::size_t patient = 0; patient < data.groups.size(); ++patient) {
        groups.row(data.events.patient_ids[patient], data.groups[patient] + 1);
    }
    CsvWriter paths;
    paths.row("group", "step", "code");
    for (std::size_t group = 0; group < data.paths.size(); ++group) {
        for (std::size_t step = 0; step < data.paths[group].size(); ++step) {
            paths.row(group + 1, step + 1, data.paths[group][step]);
        }
    }
    folder.write("events.csv", events_csv(data.events));
    folder.write("truth_groups.csv", groups.text());
    folder.write("truth_paths.csv", paths.text());
    return fmt::format("Events: {}. Groups: {}. Patients: {}.", data.events.event_count(),
                       data.paths.size(), data.events.patient_count());
}

std::string write_stages(const synthetic::Dataset& data, const synthetic::Options& generator,
                         report::OutputFolder& folder) {
    folder.write("events.csv", events_csv(data.events));
    folder.write("truth.csv", truth_csv(data.events, data.truth.stages));
    folder.write("truth_edges.csv", edges_csv(data.truth.pathway));
    return fmt::format(
        "Events: {}. Stages: {}. Patients: {} of {}, as records under {} events are dropped.",
        data.events.event_count(), data.truth.pathway.stage_count, data.events.patient_count(),
        generator.patients, generator.min_events);
}

ExitStatus run_generate(const Invocation& invocation) {
    options::Binder binder(invocation.settings);
    const GenerateOptions chosen = bind_generate_options(binder);
    binder.finish();

    const std::filesystem::path out = invocation.value("out");
    report::OutputFolder folder(
        out, "generate",
        {"events.csv", "truth.csv", "truth_edges.csv", "truth_groups.csv", "truth_paths.csv"}, {});
    const std::string gist =
        chosen.draws_encounters
            ? write_encounters(synthetic::generate(chosen.encounters, chosen.seed), folder)
            : write_stages(synthetic::generate(chosen.generator, chosen.seed), chosen.generator,
                           folder);
    folder.remove_stale();
    fmt::print("{}\nThe files are in {}\n", gist, out.string());
    return kDone;
}

}  // namespace

Command generate_command() {
    return {.name = "generate",
            .summary = "Write synthetic records with a known pathway, or with known groups",
            .flags = {{.name = "out",
                       .value = "DIR",
                       .help = "The folder to write to",
                       .required = true},
                      {.name = "seed", .value = "N", .key = "seed"}},
            .run = run_generate,
            .declare_keys = [](options::Binder& binder) { bind_generate_options(binder); }};
}

}  // namespace pathsweep::cli
