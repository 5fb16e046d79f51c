#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/console.hpp"
#include "cli/pathway_options.hpp"
#include "cli/sweep_keys.hpp"
#include "pathsweep/cli/command.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/methods/catalogue.hpp"

namespace pathsweep::cli {
namespace {

constexpr const char* kModelFile = "private/model.h5";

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

ExitStatus run(const Invocation& invocation) {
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
    const cohort::Cohort cohort = road::select(input.read_and_warn());
    inference::require_enough_events(cohort.records.events, fitting);
    const std::filesystem::path out = invocation.value("out");
    std::vector<std::string> files = report::pathway_files();
    files.emplace_back(kModelFile);
    report::OutputFolder folder(out, "infer", files, input.all_read());
    folder.keep_in(invocation.kept);

    inference::Result result =
        road::fit(cohort.records.events, fitting, console_control(invocation.threads));
    result.model.names =
        deliver(cohort, result, chosen.privacy, provenance_of(input, fitting.method_name, binder),
                folder, invocation.threads);
    if (model::can_keep(fitting.method_name)) model::save(folder.claim(kModelFile), result.model);
    conclude(folder, out);
    return kDone;
}

}  // namespace

Command infer_command() {
    return {.name = "infer",
            .summary = "Infer one pathway from one table of events, and write its report",
            .operands = {"EVENTS..."},
            .flags = pathway_flags({{.name = "method", .value = "NAME", .key = "method.name"},
                                    {.name = "stages", .value = "K", .key = "stages"},
                                    {.name = "seed", .value = "N", .key = "seed"}}),
            .run = run,
            .declare_keys = [](options::Binder& binder) { (void)bind_pathway_options(binder); }};
}

}  // namespace pathsweep::cli
