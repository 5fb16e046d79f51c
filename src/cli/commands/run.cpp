#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "cli/console.hpp"
#include "cli/run_flags.hpp"
#include "pathsweep/mpi/world.hpp"
#include "pathsweep/sweep/signals.hpp"
#include "pathsweep/sweep/sweep.hpp"

namespace pathsweep::cli {
namespace {

std::atomic<bool> stop = false;
std::atomic<bool> interrupted = false;

/// Slurm may repeat its signals, so only a second Ctrl-C ends the run without checkpoints.
void ask_to_stop(int signal) {
    if (signal == SIGINT && interrupted.exchange(true)) std::_Exit(kStoppedBySignal);
    stop = true;
}

ExitStatus conclude(const sweep::Outcome& outcome, const std::string& store) {
    std::string text = fmt::format("{}: {} done, {} failed ({} ran now)\n", store,
                                   outcome.tasks.done, outcome.tasks.failed, outcome.ran_now);
    ExitStatus status = kWorkFailed;
    if (!outcome.error.empty()) {
        text = outcome.error + "\n  the results so far are safe; run the job again to go on\n";
    } else if (outcome.tasks.pending > 0) {
        text += fmt::format("{} with {} left; the same command resumes the sweep\n",
                            stop ? "stopped" : "ended", outcome.tasks.pending);
        if (stop) status = kStoppedBySignal;
    } else if (outcome.tasks.failed > 0) {
        text += "  'pathsweep status' gives the reasons, and --retry-failed tries again\n";
    } else {
        status = kDone;
    }
    std::fputs(text.c_str(), stderr);
    return status;
}

ExitStatus run_job(const Invocation& invocation) {
    for (const int signal : sweep::kStopSignals) std::signal(signal, ask_to_stop);
    // Open MPI's mpirun ends its ranks within half a second, which begins with this signal.
    std::signal(SIGCONT, [](int) { ++sweep::checkpoint_requests; });
    // A closed log or a limit on files' size is then a failed write, and no sudden death.
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int) {});
    // The run's own threads fill the cores. OpenBLAS and MKL read this when LibTorch loads them.
    ::setenv("OMP_NUM_THREADS", "1", 0);

    sweep::Request request{
        .job = invocation.operands[0],
        .job_copy = invocation.has("job-copy") ? invocation.value("job-copy") : "",
        .overrides = invocation.settings,
        .store = invocation.value("out"),
        .threads = invocation.threads,
        .device = invocation.device,
        .retry_failed = invocation.has("retry-failed"),
        .say = say,
        .on_terminal = ::isatty(STDERR_FILENO) != 0};
    std::unique_ptr<mpi::World> world = mpi::join_world();
    if (world && !invocation.has("threads")) request.threads = world->cores();
    const auto leave = [&](const std::optional<sweep::Outcome>& outcome) {
        // Rank 0's status is the launch's. Another rank's failure would end it before its message.
        const ExitStatus status = outcome ? conclude(*outcome, request.store.string()) : kDone;
        if (outcome && outcome->has_stranded_ranks) world->abort(status);
        world.reset();
        std::_Exit(status);
    };
    sweep::run(request, {.ranks = world.get(), .stop = stop, .leave = leave});
    return kDone;
}

}  // namespace

Command run_command() {
    return {.name = "run",
            .summary = "Run a job's tasks into a store, alone or under mpirun or srun; resumable",
            .operands = {"JOB.toml"},
            .flags = run_flags({job_copy_flag()}),
            .run = run_job,
            .declare_keys = sweep::declare_keys};
}

}  // namespace pathsweep::cli
