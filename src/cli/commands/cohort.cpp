#include "pathsweep/mimic/cohort.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "cli/pathway_options.hpp"
#include "cli/sweep_keys.hpp"
#include "pathsweep/cli/command.hpp"

namespace pathsweep::cli {
namespace {

struct CohortOptions {
    mimic::Options cohort;
    publish::Rule privacy;
};

CohortOptions bind_cohort_options(options::Binder& binder) {
    CohortOptions chosen;
    options::Binder data = binder.section("data");
    mimic::declare(data, chosen.cohort);
    publish::declare(binder, chosen.privacy);
    return chosen;
}

ExitStatus run_cohort(const Invocation& invocation) {
    options::Binder binder(without_sweep_keys(invocation.settings, "mimic"));
    const CohortOptions chosen = bind_cohort_options(binder);
    binder.finish();

    const mimic::Cohort cohort = mimic::build_cohort(chosen.cohort, invocation.threads);
    for (const std::string& note : cohort.notes) fmt::print(stderr, "{}\n", note);
    // An empty cohort is written too: its attrition says why, and no older events stay behind.
    const std::filesystem::path out = invocation.value("out");
    report::OutputFolder folder(out, "cohort", report::mimic_files(), {});
    folder.write("private/events.csv", cohort.events_csv);
    const auto publication = road::publish(cohort, chosen.privacy);
    report::write(folder, publication);
    fmt::print("CCS {}: {}\n\n{}", chosen.cohort.category, cohort.category_label,
               report::describe(publication.shared));
    mimic::require_patients(cohort, chosen.cohort);
    fmt::print("The events are in {}\n", (out / "private" / "events.csv").string());
    return kDone;
}

}  // namespace

Command cohort_command() {
    return {
        .name = "cohort",
        .summary = "Build a cohort's events from MIMIC-IV or MIMIC-III",
        .flags =
            {{.name = "mimic", .value = "DIR", .key = "data.mimic", .required = true},
             {.name = "gem", .value = "DIR", .key = "data.gem", .required = true},
             {.name = "ccs", .value = "DIR", .key = "data.ccs", .required = true},
             {.name = "category", .value = "CCS", .key = "data.category", .required = true},
             {.name = "out", .value = "DIR", .help = "The folder to write to", .required = true},
             {.name = "scope", .value = "SCOPE", .key = "data.scope"},
             {.name = "min-events", .value = "N", .key = "data.min_events"},
             privacy_flag()},
        .run = run_cohort,
        .declare_keys = [](options::Binder& binder) { bind_cohort_options(binder); }};
}

}  // namespace pathsweep::cli
