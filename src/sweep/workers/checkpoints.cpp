#include "sweep/workers/checkpoints.hpp"

#include <utility>

namespace pathsweep::sweep {

StoredCheckpoints::StoredCheckpoints(const Plan& plan, const Task& task,
                                     const store::Recovery& recovery, const std::atomic<bool>& stop,
                                     Dispatcher& dispatcher)
    : fit_(plan.fit_id(task)),
      access_(plan.job.access),
      interval_(plan.layout().checkpoint_seconds),
      recovery_(recovery),
      stop_(stop),
      dispatcher_(dispatcher) {}

NamedMatrices StoredCheckpoints::load() {
    if (writing_.valid()) writing_.get();
    try {
        store::Checkpoint saved = recovery_.load(fit_).value_or(store::Checkpoint());
        earlier_seconds_ = saved.seconds;
        return std::move(saved.state);
    } catch (const std::exception& error) {
        dispatcher_.abandon(error.what());
        throw;
    }
}

Checkpoints::Request StoredCheckpoints::poll() {
    if (stop_) return Request::save_and_stop;
    const unsigned requests = checkpoint_requests;
    const bool is_requested = std::exchange(requests_seen_, requests) != requests;
    return is_requested || since_saved_.seconds() >= interval_ ? Request::save : Request::carry_on;
}

void StoredCheckpoints::save(const NamedMatrices& state) {
    if (writing_.valid()) writing_.get();
    store::Checkpoint checkpoint{state, earlier_seconds_ + since_start_.seconds()};
    writing_ = std::async(std::launch::async, [this, checkpoint = std::move(checkpoint)]() mutable {
        try {
            recovery_.save(fit_, std::exchange(checkpoint, {}), access_);
        } catch (const std::exception& error) {
            dispatcher_.abandon(error.what());
        }
    });
    since_saved_ = {};
}

}  // namespace pathsweep::sweep
