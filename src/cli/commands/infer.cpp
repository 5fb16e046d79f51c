#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/console.hpp"
#include "cli/pathway_options.hpp"
#include "cli/study_file.hpp"
#include "cli/sweep_keys.hpp"
#include "pathsweep/cli/command.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/methods/catalogue.hpp"

namespace pathsweep::cli {
namespace {

bool declares(const options::Binder& binder, const std::string& key) {
    return std::ranges::count(binder.declarations(), key, &options::Declaration::key) > 0;
}

/// A key of another method, given without --method, most likely means that it was forgotten.
void refuse_keys_of_other_methods(const options::Settings& given, const options::Binder& binder,
                                  const std::string& chosen) {
    if (given.contains("method.name")) return;
    for (const auto& [key, setting] : given) {
        if (declares(binder, key)) continue;
        for (const std::string& name : methods::method_names()) {
            options::Binder other = options::Binder().section("method");
            (void)methods::bind_method(other, name);
            if (!declares(other, key)) continue;
            throw InputError(
                setting.place + ": " + key,
                fmt::format("the default method, {}, has no such key (set to {})", chosen,
                            to_toml(setting.value)),
                fmt::format("add --method with a method that has it, such as {}", name));
        }
    }
}

ExitStatus run_infer(const Invocation& typed) {
    const Invocation invocation = with_study_file(typed);
    if (!invocation.has("out")) {
        throw InputError("infer", "--out DIR is missing", "name the folder to write to");
    }
    options::Binder binder(without_sweep_keys(invocation.settings, "table"));
    PathwayOptions chosen = bind_pathway_options(binder);
    inference::Options& fitting = chosen.fitting;
    refuse_keys_of_other_methods(invocation.settings, binder, fitting.method_name);
    binder.finish();
    if (fitting.method->traits().training != nullptr ||
        invocation.device == neural::DeviceChoice::cuda) {
        fitting.device = neural::choose_device(invocation.device);
    }

    const EventFiles input(invocation, chosen.reading);
    const cohort::Cohort cohort =
        select_cohort(input.read_and_warn(), chosen.design, chosen.privacy, invocation.threads);
    inference::require_enough_events(cohort.records.events, fitting);
    const std::filesystem::path out = invocation.value("out");
    std::vector<std::string> files = report::pathway_files();
    files.insert(files.end(), {model::kFileName, kStudyFile, kExactStudyFile});
    report::OutputFolder folder(
        out, "infer", files,
        input.all_read({chosen.design.mapping, fitting.pin, fitting.examples, fitting.names}));
    folder.keep_in(invocation.kept);

    inference::Result result =
        road::fit(cohort.records.events, fitting, console_control(invocation.threads));
    result.model.names =
        deliver(cohort, result, chosen.privacy, provenance_of(input, fitting.method_name, binder),
                folder, invocation.threads);
    if (model::can_keep(fitting.method_name))
        model::save(folder.claim(model::kFileName), result.model);
    write_study_file(folder,
                     invocation.frame == nullptr ? invocation.operands : std::vector<std::string>(),
                     binder);
    conclude(folder, out);
    return kDone;
}

}  // namespace

Command infer_command() {
    std::vector<Flag> flags = pathway_flags(study_flags(
        {{.name = "method", .value = "NAME", .key = "method.name"},
         {.name = "stages", .value = "K", .key = "stages"},
         {.name = "pin", .value = "FILE", .key = "pin"},
         {.name = "examples", .value = "FILE", .key = "examples"},
         names_flag(),
         {.name = "seed", .value = "N", .key = "seed"},
         {.name = "era-gap",
          .value = "DAYS",
          .help = "With codes and --end: intervals of a code so near join (default: 30)",
          .key = "method.era_gap"},
         {.name = "overlap",
          .value = "DAYS",
          .help = "With codes and --end: the least overlap of a combination (default: 30)",
          .key = "method.overlap"}}));
    // A study file has a folder of its own by default.
    std::ranges::find(flags, "out", &Flag::name)->required = false;
    return {.name = "infer",
            .summary = "Infer one pathway from one table of events, and write its report",
            .operands = {"EVENTS..."},
            .flags = flags,
            .run = run_infer,
            .declare_keys = [](options::Binder& binder) { (void)bind_pathway_options(binder); }};
}

}  // namespace pathsweep::cli
