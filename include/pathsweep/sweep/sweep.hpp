#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "pathsweep/core/say.hpp"
#include "pathsweep/neural/device.hpp"
#include "pathsweep/options/binder.hpp"
#include "pathsweep/store/store.hpp"
#include "pathsweep/sweep/transport.hpp"

/// From a job file to a store of results (docs/sweeps.md).
namespace pathsweep::sweep {

struct Request {
    std::filesystem::path job;
    std::filesystem::path job_copy;  ///< if given, it is read in the place of `job`
    options::Settings overrides;     ///< from --set
    std::filesystem::path store;
    int threads = 1;  ///< of this rank
    neural::DeviceChoice device = neural::DeviceChoice::automatic;
    bool retry_failed = false;
    bool keeps_declarations = false;  ///< of every variant, for a task's model and report
    Say say = say_nothing;
    bool on_terminal = false;  ///< `say` shows its text where a line can be redrawn
};

struct Outcome {
    store::StatusCounts tasks;  ///< of the job, with those that earlier runs finished
    std::size_t ran_now = 0;
    std::string error;                ///< why the run could not go on, such as a full disk
    bool has_stranded_ranks = false;  ///< they will never leave, so the launch must be aborted
};

struct Launch {
    Transport* ranks = nullptr;  ///< null for a process that is alone
    /// Once it is set on any rank, models in training save checkpoints and the run ends.
    std::atomic<bool>& stop;
    /// Ends the process, for a stopped run does not wait for tasks that have no checkpoints.
    /// Rank 0 alone has an outcome.
    std::function<void(const std::optional<Outcome>&)> leave;
};

/// Checks every task, runs those that the store lacks, and calls `leave`. Every rank calls it.
/// Rank 0 alone throws, and only before any work.
void run(const Request& request, const Launch& launch);

/// The job's tasks, with the status that each has in the store if there is one. Writes nothing.
[[nodiscard]] store::Contents preview(const Request& request);

/// Declares a job's keys for --help, with those of the method that `binder` names, if any.
void declare_keys(options::Binder& binder);

}  // namespace pathsweep::sweep
