#include <filesystem>

#include "cli/run_flags.hpp"
#include "pathsweep/slurm/supervisor.hpp"
#include "pathsweep/sweep/sweep.hpp"

namespace pathsweep::cli {
namespace {

ExitStatus run_supervise(const Invocation& invocation) {
    std::vector<std::string> command = run_words(invocation);
    command.insert(command.begin(), {std::filesystem::read_symlink("/proc/self/exe"), "run"});
    return static_cast<ExitStatus>(
        slurm::supervise({.launcher = invocation.value("launcher"),
                          .command = command,
                          .store = invocation.value("out"),
                          .retry_failed = invocation.has("retry-failed")}));
}

}  // namespace

Command supervise_command() {
    return {.name = "supervise",
            .summary = "In a batch script: launch `run`, restart it after a crash, and requeue",
            .operands = {"JOB.toml"},
            .flags = run_flags({job_copy_flag(),
                                {.name = "launcher",
                                 .value = "COMMAND",
                                 .help = "What starts the ranks, such as \"srun --mpi=pmix\"",
                                 .required = true}}),
            .run = run_supervise,
            .declare_keys = sweep::declare_keys};
}

}  // namespace pathsweep::cli
