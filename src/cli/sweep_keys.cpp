#include "cli/sweep_keys.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/sweep/sweep.hpp"

namespace pathsweep::cli {

options::Settings without_sweep_keys(options::Settings given, std::string_view source) {
    if (const auto named = given.extract("data.source");
        named && to_text(named.mapped().value) != source) {
        throw InputError(named.mapped().place + ": data.source",
                         fmt::format("this command's source is {:?}, not {}", source,
                                     to_toml(named.mapped().value)),
                         "leave the key out; 'generate' and 'cohort' write tables of events");
    }
    options::Settings unused;
    std::erase_if(given, [&](const auto& entry) {
        const std::string& key = entry.first;
        const bool of_sweeps =
            key.starts_with("run.") || key.starts_with("table.") || key == "method.label";
        return of_sweeps && unused.insert(entry).second;
    });
    if (unused.empty()) return given;

    options::Binder job(unused);
    sweep::declare_keys(job);
    job.finish();
    for (const auto& [key, setting] : unused) {
        say(fmt::format("{} has no effect outside a sweep{}.\n", key,
                        key == "run.stage_count" ? "; infer's --stages K gives the number" : ""));
    }
    return given;
}

}  // namespace pathsweep::cli
