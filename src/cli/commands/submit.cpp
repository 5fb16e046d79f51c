#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "cli/console.hpp"
#include "cli/run_flags.hpp"
#include "pathsweep/slurm/script.hpp"
#include "pathsweep/sweep/sweep.hpp"
#include "pathsweep/tables/tables.hpp"

namespace pathsweep::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTimeColumn = "time-column";
constexpr const char* kScripts = "scripts";

slurm::Allocation read_allocation(const Invocation& invocation) {
    options::Settings given;
    for (const std::string name : {"nodes", "ranks-per-node", "gpus", "signal", "signal-seconds"}) {
        if (!invocation.has(name)) continue;
        given["--" + name] = options::parse_word(invocation.value(name), "command line");
    }
    slurm::Allocation wanted;
    if (const std::size_t colon =
            invocation.has("gpus") ? invocation.value("gpus").rfind(':') : std::string::npos;
        colon != std::string::npos) {
        wanted.gpu_type = invocation.value("gpus").substr(0, colon);
        given["--gpus"] =
            options::parse_word(invocation.value("gpus").substr(colon + 1), "command line");
    }
    options::Binder binder(given);
    binder.add("--nodes", wanted.nodes, "").at_least(1);
    binder.add("--ranks-per-node", wanted.ranks_per_node, "").at_least(0);
    binder.add("--gpus", wanted.gpus_per_node, "").at_least(0);
    binder.add("--signal", wanted.warning_signal, "").one_of({"USR1", "USR2", "TERM", "XCPU"});
    binder.add("--signal-seconds", wanted.warning_seconds, "").at_least(1).at_most(65535);
    binder.finish();
    for (const auto& [name, text] : {std::pair{"time", &wanted.time},
                                     {"partition", &wanted.partition},
                                     {"account", &wanted.account},
                                     {"launcher", &wanted.launcher}}) {
        if (invocation.has(name)) *text = invocation.value(name);
    }
    if (invocation.has("sbatch")) wanted.sbatch_options = invocation.flags.at("sbatch");
    return wanted;
}

/// Whether a job is queued must not depend on whether anyone reads on, as `head` does not.
void show(std::string_view text) {
    while (!text.empty()) {
        const ssize_t written = ::write(STDOUT_FILENO, text.data(), text.size());
        if (written <= 0) return;
        text.remove_prefix(written);
    }
}

/// The job runs from these copies, so that edits do not reach it while it waits or is requeued.
void keep_job(const fs::path& folder, const store::Job& job, const std::string& script) {
    make_directory(folder, job.access);
    write_file(folder / "job.toml", job.text);
    write_file(folder / "job.sbatch", script);
    for (const auto& [name, content] : job.files) {
        make_directory((folder / kScripts / name).parent_path());
        write_file(folder / kScripts / name, content);
    }
}

ExitStatus run_submit(const Invocation& invocation) {
    std::signal(SIGPIPE, [](int) {});
    slurm::Allocation wanted = read_allocation(invocation);
    const fs::path store = invocation.value("out");
    const store::Contents planned = sweep::preview({.job = invocation.operands[0],
                                                    .overrides = invocation.settings,
                                                    .store = store,
                                                    .threads = invocation.threads,
                                                    .say = say});
    wanted.ranks_per_task = static_cast<int>(planned.tasks.number("run.ranks_per_task", 0));

    const fs::path folder = slurm::next_folder(store);
    std::vector<std::string> arguments = run_words(invocation, kTimeColumn);
    arguments.push_back("--job-copy=" + (folder / "job.toml").string());
    if (!planned.job.files.empty()) {
        arguments.push_back("--set=method.snapshot=" + (folder / kScripts).string());
    }
    if (invocation.has("retry-failed")) arguments.emplace_back("--retry-failed");
    // GPUs are billed whether they work or not.
    if (wanted.gpus_per_node > 0 && !invocation.has("device"))
        arguments.emplace_back("--device=cuda");
    const slurm::Batch batch =
        slurm::fill_in_script(wanted, {.program = fs::read_symlink("/proc/self/exe"),
                                       .arguments = arguments,
                                       .directory = fs::current_path(),
                                       .log = folder / "log"});
    constexpr tables::Format kText = tables::Format::text;
    say(tables::render(tables::progress_by_method(planned, kText), kText) + '\n');
    if (invocation.has("dry-run")) {
        show(batch.script);
        return kDone;
    }
    const store::StatusCounts tasks = count_statuses(planned.tasks);
    if (tasks.pending == 0 && (tasks.failed == 0 || !invocation.has("retry-failed"))) {
        say(fmt::format(
            "Nothing is left to do, so no job was submitted.{}\n"
            "  if another job ran last, 'pathsweep run' brings this one's tables back at once\n",
            tasks.failed > 0 ? " --retry-failed tries the failed tasks again." : ""));
        return kDone;
    }

    show(batch.script);
    keep_job(folder, planned.job, batch.script);
    const slurm::Receipt receipt = slurm::submit(batch, folder / "job.sbatch");
    show(receipt.output);
    say(receipt.errors);
    if (!receipt.accepted) {
        say(fmt::format("sbatch refused {}\n", (folder / "job.sbatch").string()));
        return kBadInput;
    }
    say(fmt::format("The script, the job and the log are in {}\n", folder.string()));
    return kDone;
}

}  // namespace

Command submit_command() {
    return {.name = "submit",
            .summary = "Submit a sweep to Slurm, as a job that requeues itself until it is done",
            .operands = {"JOB.toml"},
            .flags = run_flags(
                {{"nodes", "N", "Nodes (default: 1)"},
                 {"time", "LIMIT", "Of each allocation, as sbatch takes it (default: 1:00:00)"},
                 {"partition", "NAME", "Slurm's partition"},
                 {"account", "NAME", "Slurm's account"},
                 {"gpus", "[TYPE:]N", "GPUs on each node, with a rank for each"},
                 {"ranks-per-node", "N", "Default: one a GPU, or else run.ranks_per_task"},
                 {"signal", "NAME", "The warning before the time limit (default: USR1)"},
                 {"signal-seconds", "N", "How long before it (default: 120)"},
                 {.name = "sbatch",
                  .value = "OPTION",
                  .help = "Any other option, as in --sbatch=--mem=8G",
                  .repeatable = true},
                 {"launcher", "COMMAND", "What starts the ranks, in the place of srun --mpi=pmix"},
                 {.name = "dry-run", .help = "Only show the script"}},
                kTimeColumn),
            .run = run_submit,
            .declare_keys = sweep::declare_keys};
}

}  // namespace pathsweep::cli
