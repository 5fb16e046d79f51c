#include <fmt/format.h>

#include <cstdio>
#include <filesystem>

#include "cli/pathway_options.hpp"
#include "cli/sweep_keys.hpp"
#include "pathsweep/cli/command.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/model/model.hpp"
#include "pathsweep/report/report.hpp"

namespace pathsweep::cli {
namespace {

void declare_keys(options::Binder& binder) {
    records::Options reading;
    options::Binder data = binder.section("data");
    records::declare(data, reading);
    report::Options reporting;
    report::declare(binder, reporting);
}

/// The user may change how events are read and reported. The rest is the model's.
options::Settings merged_settings(options::Settings given, const model::Model& fitted) {
    options::Binder allowed(given);
    declare_keys(allowed);
    allowed.finish();
    given.insert(fitted.settings.begin(), fitted.settings.end());
    return given;
}

std::vector<std::string> unseen_notes(const inference::Result& labelling, const EventLog& events,
                                      const Disclosure& rule) {
    std::vector<std::string> notes;
    for (std::size_t index = 0; index < labelling.unseen.size(); ++index) {
        const auto& [variable, unseen, patients] = labelling.unseen[index];
        if (unseen == 0) continue;
        notes.push_back(fmt::format(
            "Events with a code in {:?} that the model never saw, read as missing: {}.", variable,
            rule.is_small(patients) ? fmt::format("those of fewer than {} patients", rule.min_cell)
                                    : to_text(rule.part(unseen, events.event_count()))));
    }
    return notes;
}

ExitStatus run(const Invocation& invocation) {
    const std::filesystem::path model_path = invocation.operands[0];
    const std::filesystem::path input = invocation.operands[1];
    const model::Model fitted = model::load(model_path);
    options::Binder binder(
        merged_settings(without_sweep_keys(invocation.settings, "table"), fitted));
    const PathwayOptions chosen = bind_pathway_options(binder);
    binder.finish();

    const records::Records records = read_and_warn(input, chosen.reading, invocation.threads);
    const std::filesystem::path out = invocation.value("out");
    report::OutputFolder folder(out, "label", report::report_files(), {model_path, input});
    const inference::Result labelling =
        inference::label(fitted, records.events, chosen.fitting, {invocation.threads});

    report::Provenance provenance{
        .input = input.filename().string(),
        .method = chosen.fitting.method_name,
        .notes = unseen_notes(labelling, records.events, chosen.disclosure),
        .settings = binder.declarations()};
    for (const std::string& note : provenance.notes) fmt::print(stderr, "{}\n", note);
    provenance.notes.emplace_back("The stages and their names come from a model fitted earlier.");
    std::vector<report::StageName> names;
    names.reserve(fitted.names.size());
    for (const auto& [codes, patients] : fitted.names) names.push_back({codes, patients});
    const report::Support support{.probabilities = labelling.probabilities};
    const report::Summary summary = report::summarise(
        records, labelling.stages, {labelling.edge_rule, chosen.disclosure}, names, support);
    report::write_report(folder, records, labelling.stages, summary, provenance,
                         support.probabilities);
    folder.remove_stale();
    fmt::print("{}\nThe report is {}\n", report::describe(summary), (out / "report.html").string());
    return kDone;
}

}  // namespace

Command label_command() {
    return {.name = "label",
            .summary = "Label new patients with a model that infer saved, without training",
            .operands = {"MODEL", "EVENTS"},
            .flags = pathway_flags(),
            .run = run,
            .declare_keys = declare_keys};
}

}  // namespace pathsweep::cli
