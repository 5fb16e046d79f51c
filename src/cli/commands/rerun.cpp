#include "pathsweep/sweep/rerun.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "cli/console.hpp"
#include "cli/dataset_files.hpp"
#include "cli/pathway_options.hpp"

namespace pathsweep::cli {
namespace {

/// The names of a task's own files. On real records any of them may describe single patients.
class TaskFiles {
public:
    explicit TaskFiles(const sweep::Rerun& task)
        : task_(task), place_(task.has_real_records() ? "private/" : "") {}

    [[nodiscard]] std::string log() const { return place_ + "log.txt"; }

    [[nodiscard]] std::vector<std::string> all() const {
        std::vector<std::string> names = report::pathway_files();
        names.insert(names.end(), {model::kFileName, kJob});
        for (const std::string place : {"", "private/"}) {
            for (const char* name : {"events.csv", "truth.csv", "truth_edges.csv", "log.txt"}) {
                names.push_back(place + name);
            }
        }
        for (const auto& script : task_.job().files) names.push_back(kScripts + script.first);
        return names;
    }

    /// Returns the records with the rows of the file that it wrote, which has none of those that
    /// the reader left out.
    [[nodiscard]] records::Records write_inputs(report::OutputFolder& folder) const {
        records::Records records = task_.records();
        std::vector<std::int64_t> sorted = records.events.rows;
        std::ranges::sort(sorted);
        for (std::int64_t& row : records.events.rows)
            row = std::ranges::lower_bound(sorted, row) - sorted.begin() + 1;
        const bool rows_differ = records.events.rows != task_.records().events.rows;
        folder.write(place_ + "events.csv",
                     rows_differ ? events_csv(records.events, task_.records().events.rows)
                                 : events_csv(records.events));
        const Truth& truth = task_.truth();
        if (!truth.stages.empty())
            folder.write(place_ + "truth.csv", truth_csv(records.events, truth.stages));
        if (!truth.pathway.edges.empty())
            folder.write(place_ + "truth_edges.csv", edges_csv(truth.pathway));
        folder.write(kJob, task_.job().text);
        for (const auto& [name, script] : task_.job().files) folder.write(kScripts + name, script);
        return records;
    }

private:
    static constexpr const char* kJob = "private/job.toml";
    static constexpr const char* kScripts = "private/scripts/";

    const sweep::Rerun& task_;
    std::string place_;
};

std::string describe(const sweep::Rerun& task) {
    std::string text = fmt::format("task {} of {}\n", task.id(), task.job().file);
    for (const options::Declaration& setting : task.settings()) {
        if (setting.key == "method.snapshot") continue;
        text += fmt::format("{} = {}\n", setting.key, to_toml(setting.value));
    }
    return text + '\n';
}

std::string verdict_on(const sweep::Rerun::Repeat& repeat) {
    if (!repeat.was_done) return "The store has no result of this task to compare with.\n";
    if (repeat.differences.empty()) return "The result is the stored one, bit for bit.\n";
    std::string text = "The result is not the stored one.\n";
    for (const std::string& difference : repeat.differences)
        text += fmt::format("  {}\n", difference);
    return text;
}

/// Keys that say where files lie have no place on a page that is shared.
report::Provenance provenance_of(const sweep::Rerun& task) {
    report::Provenance provenance{"task " + task.id(), task.method_name(), task.settings()};
    std::erase_if(provenance.settings, [](const options::Declaration& setting) {
        return !setting.affects_result || to_text(setting.value).find('/') != std::string::npos;
    });
    return provenance;
}

ExitStatus run_rerun(const Invocation& invocation) {
    ::setenv("OMP_NUM_THREADS", "1", 0);  // as in `run`
    options::Settings overrides = invocation.settings;
    options::Settings privacy_keys;
    privacy_keys.insert(overrides.extract(publish::kRuleKey));
    const sweep::Rerun task({.overrides = overrides,
                             .store = invocation.operands[0],
                             .threads = invocation.threads,
                             .device = invocation.device,
                             .say = say},
                            invocation.operands[1]);
    publish::Rule privacy = task.has_real_records() ? publish::Rule() : publish::kExact;
    options::Binder binder(privacy_keys);
    publish::declare(binder, privacy);
    binder.finish();

    const TaskFiles files(task);
    const std::filesystem::path out = invocation.value("out");
    report::OutputFolder folder(out, "rerun", files.all(), {invocation.operands[0]});
    const cohort::Cohort cohort = task.cohort_of(files.write_inputs(folder));
    std::string log = describe(task);
    sweep::Rerun::Repeat repeat;
    try {
        repeat = task.run([&](const std::string& text) { log += text; });
    } catch (const std::exception& error) {
        folder.write(files.log(), fmt::format("{}\nThe task failed: {}\n", log, error.what()));
        folder.remove_stale();
        say(fmt::format("The task failed: {}\nIts records and its log are in {}\n", error.what(),
                        out.string()));
        return kWorkFailed;
    }
    log += '\n';
    for (const auto& [name, cell] : repeat.scores.cells)
        log += fmt::format("{} = {}\n", name, store::to_text(cell));
    folder.write(files.log(), log + verdict_on(repeat));
    if (repeat.result) {
        model::Model& model = repeat.result->model;
        model.names = deliver(cohort, *repeat.result, privacy, provenance_of(task), folder,
                              invocation.threads);
        model.names.resize(model.stage_key.stage_count);
        if (model::can_keep(task.method_name()) && task.method_name() != "oracle")
            model::save(folder.claim(model::kFileName), model);
        conclude(folder, out);
    } else {
        folder.remove_stale();
    }
    say(verdict_on(repeat));
    return repeat.differences.empty() ? kDone : kWorkFailed;
}

}  // namespace

Command rerun_command() {
    return {.name = "rerun",
            .summary =
                "Repeat one task of a store, and keep its records, labels, model, log and report",
            .operands = {"STORE.h5", "TASK"},
            .flags = {{.name = "out",
                       .value = "DIR",
                       .help = "The folder to write to",
                       .required = true},
                      privacy_flag()},
            .run = run_rerun,
            .declare_keys = [](options::Binder& binder) {
                publish::Rule privacy;
                publish::declare(binder, privacy);
            }};
}

}  // namespace pathsweep::cli
