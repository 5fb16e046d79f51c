#include "pathsweep/slurm/supervisor.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/stopwatch.hpp"
#include "pathsweep/store/recovery.hpp"
#include "pathsweep/store/store.hpp"
#include "pathsweep/sweep/signals.hpp"
#include "slurm/process.hpp"

namespace pathsweep::slurm {
namespace {

namespace fs = std::filesystem;

constexpr int kStopped = 75;
constexpr int kLastOrderlyStatus = 2;
constexpr int kMostInVain = 3;
/// Counted apart from progress, which the sound GPUs make even beside one that always fails.
constexpr int kMostDeviceFaults = 3;

std::atomic<bool> warned = false;

void say(const std::string& line) { std::fputs((line + '\n').c_str(), stderr); }

int launch(const Supervised& job, bool retry_failed) {
    std::vector<std::string> words{"/bin/sh", "-c", "exec " + job.launcher + R"( "$@")", "sh"};
    words.insert(words.end(), job.command.begin(), job.command.end());
    if (retry_failed) words.emplace_back("--retry-failed");
    const pid_t launcher = start(std::move(words));
    for (std::optional<Stopwatch> since_told;;) {
        if (const std::optional<int> status = exit_status(launcher)) return *status;
        // srun and mpirun both pass this signal on, but only to ranks that they have started.
        if (warned && (!since_told || since_told->seconds() > 2)) {
            ::kill(launcher, SIGUSR1);
            since_told.emplace();
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

/// srun can exit with status 0 when it has started no rank, so only the store can tell.
bool is_finished(const fs::path& path) {
    return fs::exists(path) && count_statuses(store::read_store(path).tasks).pending == 0;
}

/// A status of 1 or 2 may also be MPI's error code on a rank whose neighbour crashed, and srun
/// gives 1 where a rank ran out of memory. A run that ends by itself leaves no task running.
bool ended_by_itself(int status, const store::Recovery& recovery) {
    return status <= kLastOrderlyStatus && !recovery.has_crash_notes() &&
           (status != 1 || recovery.activity().running.empty());
}

/// Counts, across requeues, the job's allocations in a row that brought no progress.
int count_in_vain(const fs::path& store, const std::string& id, bool progressed) {
    const fs::path tally = fs::path(store.string() + ".slurm") / (id + ".in-vain");
    if (progressed) {
        fs::remove(tally);
        return 0;
    }
    const int count = 1 + (fs::exists(tally) ? std::stoi(read_file(tally)) : 0);
    make_directory(tally.parent_path());
    write_file(tally, std::to_string(count));
    return count;
}

/// A plain requeue would also revive a cancelled job. `Incomplete` passes over every job that has
/// ended, so one that its time limit ended needs the plain form.
bool requeue(const std::string& id) {
    constexpr const char* kRequeue = R"(
        case $(squeue --noheader --states=all --jobs="$0" --format='%T %r') in
        *TimeLimit | TIMEOUT*) exec scontrol requeue "$0" ;;
        RUNNING*) exec scontrol requeue Incomplete "$0" ;;
        *) exit 1 ;;
        esac)";
    return run_program({"/bin/sh", "-c", kRequeue, id}) == 0;
}

}  // namespace

int supervise(const Supervised& job) {
    for (const int signal : sweep::kStopSignals) std::signal(signal, [](int) { warned = true; });
    const char* id = std::getenv("SLURM_JOB_ID");
    if (id == nullptr) {
        throw InputError("supervise", "this is not a Slurm job",
                         "use 'pathsweep submit', or 'pathsweep run' on this machine");
    }
    const store::Recovery recovery(job.store);
    const std::string at_start = recovery.progress_mark();
    std::string mark = at_start;
    bool retry_failed = job.retry_failed && std::getenv("SLURM_RESTART_COUNT") == nullptr;
    for (int in_vain = 0, device_faults = 0; !warned; retry_failed = false) {
        const int status = launch(job, retry_failed);
        if (recovery.take_device_fault()) {
            if (++device_faults == kMostDeviceFaults) {
                say(
                    fmt::format("a GPU failed in {} launches; its tasks are pending\n"
                                "  submit the job again without the host that is named above",
                                device_faults));
                return 1;
            }
            say("a GPU failed; launching the ranks again");
            continue;
        }
        // A low status may also be that of a launcher that the warning cut short.
        const bool orderly = !warned && ended_by_itself(status, recovery);
        if (status == 0 ? is_finished(job.store) : orderly) return status;
        if (status == kStopped || warned) break;
        const std::string before = std::exchange(mark, recovery.progress_mark());
        in_vain = mark == before ? in_vain + 1 : 0;
        if (in_vain == kMostInVain) {
            say(
                fmt::format("{} launches in a row died without progress, the last with status {}\n"
                            "  if the kernel killed them, ask for more memory or fewer --threads",
                            in_vain, status));
            return 1;
        }
        say(fmt::format("the ranks died with status {}; launching them again", status));
    }
    if (count_in_vain(job.store, id, recovery.progress_mark() != at_start) >= kMostInVain) {
        say(
            fmt::format("not requeued: {} allocations in a row finished no task and saved no "
                        "checkpoint\n  submit the job again with a longer --time",
                        kMostInVain));
        return 1;
    }
    say(fmt::format(
        fmt::runtime(requeue(id) ? "job {} is requeued" : "job {} does not requeue itself"), id));
    return kStopped;
}

}  // namespace pathsweep::slurm
