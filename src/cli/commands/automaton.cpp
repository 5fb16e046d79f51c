#include <algorithm>
#include <filesystem>
#include <numeric>

#include "cli/console.hpp"
#include "cli/pathway_options.hpp"
#include "cli/sweep_keys.hpp"
#include "pathsweep/cli/command.hpp"
#include "pathsweep/core/error.hpp"

namespace pathsweep::cli {
namespace {

struct AutomatonOptions {
    automata::Options study;
    std::int64_t seed = 1;
    publish::Rule privacy;
    records::Options reading;
};

AutomatonOptions bind_automaton_options(options::Binder& binder) {
    AutomatonOptions chosen;
    options::Binder method = binder.section("method");
    automata::declare(method, chosen.study);
    binder.add("seed", chosen.seed, "Starts k-means").at_least(0);
    publish::declare(binder, chosen.privacy);
    options::Binder data = binder.section("data");
    records::declare(data, chosen.reading);
    chosen.reading.patient_columns = columns_of(chosen.study.cohort);
    return chosen;
}

automata::Study fit(const records::Records& records, const AutomatonOptions& chosen, int threads) {
    try {
        return road::fit(records, chosen.study, chosen.seed, quiet_control(threads));
    } catch (const cohort::UnknownCode& error) {
        throw publish::with_hint(error, chosen.privacy);
    }
}

/// The trajectory of --show-patient, or else one of median length.
std::size_t trajectory_to_draw(const Invocation& invocation, const EventLog& events,
                               const automata::Cohort& cohort) {
    std::vector<std::size_t> all(cohort.trajectories.size());
    std::iota(all.begin(), all.end(), 0);
    if (!invocation.has("show-patient")) {
        std::ranges::stable_sort(all, {}, [&](std::size_t at) { return cohort.words[at].size(); });
        return all[all.size() / 2];
    }
    const auto found = std::ranges::find(
        all, invocation.value("show-patient"),
        [&](std::size_t at) { return events.patient_ids[cohort.trajectories[at].patient]; });
    if (found == all.end()) {
        throw InputError("--show-patient", "this patient is not in the cohort",
                         "run without it; private/patients.csv then says who is");
    }
    return *found;
}

ExitStatus run_automaton(const Invocation& invocation) {
    options::Binder binder(without_sweep_keys(invocation.settings, "table"));
    const AutomatonOptions chosen = bind_automaton_options(binder);
    binder.finish();

    const EventFiles input(invocation, chosen.reading);
    const records::Records records = input.read_and_warn();
    const std::filesystem::path out = invocation.value("out");
    const auto inputs = input.all_read(files_of(chosen.study.symbols));
    report::OutputFolder folder(out, "automaton", report::automata_files(chosen.study), inputs);
    folder.keep_in(invocation.kept);

    const automata::Study study = fit(records, chosen, invocation.threads);
    say(study.alphabet.warning);
    const std::size_t drawn = trajectory_to_draw(invocation, records.events, study.cohort);
    const auto publication =
        road::publish(records.events, study, chosen.privacy, quiet_control(invocation.threads));
    for (const std::string& note : publication.shared.notes) say(note + '\n');
    report::write_patients(folder, records.events, study, publication.exact, drawn);
    report::write(folder, publication, provenance_of(input, "", binder), invocation.threads);
    print(report::describe(publication.shared));
    conclude(folder, out);
    return kDone;
}

}  // namespace

Command automaton_command() {
    return {.name = "automaton",
            .summary = "Merge patients' trajectories into k-reversible automata, and draw them",
            .operands = {"EVENTS..."},
            .flags = pathway_flags(cohort_flags(
                "method",
                {{.name = "target", .value = "CODE", .key = "method.target", .repeatable = true},
                 {.name = "exclude", .value = "CODE", .key = "method.exclude", .repeatable = true},
                 {.name = "min-gap", .value = "DAYS", .key = "method.min_gap"},
                 {.name = "follow-up", .value = "DAYS", .key = "method.follow_up"},
                 {.name = "stages-from", .value = "DIR", .key = "method.stages_from"},
                 {.name = "k", .value = "K", .key = "method.k"},
                 {.name = "classic", .key = "method.classic"},
                 {.name = "groups", .value = "N|auto", .key = "method.groups"},
                 {.name = "max-states", .value = "N", .key = "method.max_states"},
                 {.name = "show-patient",
                  .value = "ID",
                  .help = "The patient to draw under private/ (default: one of median length)"},
                 {.name = "seed", .value = "N", .key = "seed"}})),
            .run = run_automaton,
            .declare_keys = [](options::Binder& binder) { bind_automaton_options(binder); }};
}

}  // namespace pathsweep::cli
