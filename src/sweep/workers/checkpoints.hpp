#pragma once

#include <atomic>
#include <future>
#include <string>

#include "pathsweep/core/stopwatch.hpp"
#include "pathsweep/core/training.hpp"
#include "pathsweep/store/recovery.hpp"
#include "pathsweep/sweep/signals.hpp"
#include "sweep/dispatcher.hpp"
#include "sweep/plan/plan.hpp"

namespace pathsweep::sweep {

/// One fit's checkpoints, beside the store. They are written while the training goes on, and the
/// destructor waits for the last. A disk's fault stops the run, and is not the task's failure.
class StoredCheckpoints final : public Checkpoints {
public:
    StoredCheckpoints(const Plan& plan, const Task& task, const store::Recovery& recovery,
                      const std::atomic<bool>& stop, Dispatcher& dispatcher);

    [[nodiscard]] NamedMatrices load() override;
    [[nodiscard]] Request poll() override;
    void save(const NamedMatrices& state) override;

    /// What earlier runs spent on the state that was loaded; 0 for a fresh start.
    [[nodiscard]] double earlier_seconds() const { return earlier_seconds_; }

private:
    std::string fit_;
    Access access_;
    double interval_;
    const store::Recovery& recovery_;
    const std::atomic<bool>& stop_;
    Dispatcher& dispatcher_;
    double earlier_seconds_ = 0;
    unsigned requests_seen_ = checkpoint_requests;
    Stopwatch since_start_;
    Stopwatch since_saved_;
    std::future<void> writing_;
};

}  // namespace pathsweep::sweep
