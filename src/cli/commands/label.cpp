#include <filesystem>

#include "cli/console.hpp"
#include "cli/pathway_options.hpp"
#include "cli/sweep_keys.hpp"
#include "pathsweep/cli/command.hpp"

namespace pathsweep::cli {
namespace {

void declare_keys(options::Binder& binder) {
    records::Options reading;
    options::Binder data = binder.section("data");
    records::declare(data, reading);
    graph::Options edges;
    options::Binder graph_section = binder.section("graph");
    graph::declare(graph_section, edges);
    cohort::Design design;
    cohort::declare(binder, design);
    std::filesystem::path names;
    inference::declare_names(binder, names);
    publish::Rule privacy;
    publish::declare(binder, privacy);
}

/// The user may change how events are read and reported. The rest is the model's.
options::Settings merged_settings(options::Settings given, const model::Model& fitted) {
    options::Binder allowed(given);
    declare_keys(allowed);
    allowed.finish();
    given.insert(fitted.settings.begin(), fitted.settings.end());
    return given;
}

ExitStatus run_label(const Invocation& invocation) {
    const std::filesystem::path model_path = invocation.operands[0];
    const model::Model fitted = model::load(model_path);
    options::Binder binder(
        merged_settings(without_sweep_keys(invocation.settings, "table"), fitted));
    const PathwayOptions chosen = bind_pathway_options(binder);
    binder.finish();

    const EventFiles input(invocation, chosen.reading, 1);
    const cohort::Cohort cohort =
        select_cohort(input.read_and_warn(), chosen.design, chosen.privacy, invocation.threads);
    const std::filesystem::path out = invocation.value("out");
    report::OutputFolder folder(
        out, "label", report::pathway_files(),
        input.all_read({model_path, chosen.design.mapping, chosen.fitting.names}));
    folder.keep_in(invocation.kept);
    const inference::Result result = inference::label(fitted, cohort.records.events, chosen.fitting,
                                                      quiet_control(invocation.threads));
    deliver(cohort, result, chosen.privacy,
            provenance_of(input, chosen.fitting.method_name, binder), folder, invocation.threads);
    conclude(folder, out);
    return kDone;
}

}  // namespace

Command label_command() {
    return {.name = "label",
            .summary = "Label new patients with a model that infer saved, without training",
            .operands = {"MODEL", "EVENTS..."},
            .flags = pathway_flags(study_flags({names_flag()})),
            .run = run_label,
            .declare_keys = declare_keys};
}

}  // namespace pathsweep::cli
