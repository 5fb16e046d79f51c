#include "sweep/workers/pool.hpp"

#include <algorithm>
#include <utility>

#include "sweep/workers/crashes.hpp"

namespace pathsweep::sweep {
namespace {

int share_of(std::size_t count, std::size_t parts, int most) {
    return static_cast<int>(std::clamp<std::size_t>((count + parts - 1) / parts, 1, most));
}

}  // namespace

void WorkerPool::announce(const std::function<void()>& change) {
    const std::scoped_lock lock(mutex_);
    change();
    changed_.notify_all();
}

void WorkerPool::take_turn(bool alone, std::string ids, const std::function<void()>& step) {
    std::unique_lock exclusive(process_, std::defer_lock);
    std::shared_lock shared(process_, std::defer_lock);
    // A group's members must all take part, if only to hear of the stop from the first.
    while (!(alone ? exclusive.try_lock() : shared.try_lock()) && !stop_) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    const Blame blame(std::move(ids));
    step();
}

WorkerPool::WorkerPool(const Plan& plan, store::Recovery recovery, Post post, Workload workload,
                       Dispatcher& dispatcher, std::atomic<bool>& stop)
    : plan_(plan),
      recovery_(std::move(recovery)),
      post_(std::move(post)),
      workload_(workload),
      dispatcher_(dispatcher),
      stop_(stop) {
    note_crashes_in(recovery_.crash_note(post_.rank));
    const int per_pass = plan.layout().models_per_pass;
    const bool lanes_train = !post_.device.gpu && post_.group_size == 1 && per_pass <= 1;
    for (const methods::Training* kind : plan.kinds) {
        lane_appetite_.push_back(kind == nullptr || lanes_train ? 1 : 0);
    }

    const std::scoped_lock lock(mutex_);
    if (lanes_train || workload.training_units == 0) {
        trainers_ = 0;
    } else if (post_.group_size > 1) {
        trainers_ = post_.group != nullptr ? 1 : 0;
    } else {
        trainers_ = post_.device.gpu
                        ? 1
                        : share_of(workload.training_units, std::size_t{1} * per_pass * post_.ranks,
                                   post_.cores);
    }
    // One task a core is fastest. With fewer tasks than cores, each gets several threads.
    const int cores = std::max(post_.cores - (post_.device.gpu ? trainers_ : 0), 1);
    lanes_ = share_of(workload.units, post_.ranks / (trainers_ > 0 ? post_.group_size : 1), cores);
    for (int trainer = 0; trainer < trainers_; ++trainer) {
        threads_.emplace_back(&WorkerPool::run_trainer, this, cores / lanes_);
    }
    for (int lane = 0; lane < lanes_; ++lane) {
        threads_.emplace_back(&WorkerPool::run_lane, this, lane, (cores + lane) / lanes_);
    }
}

bool WorkerPool::can_leave(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    if (stop_) changed_.notify_all();
    return changed_.wait_for(
        lock, patience, [&] { return trainers_ == 0 && (stop_ ? training_lanes_ : lanes_) == 0; });
}

Task WorkerPool::first_task(const Unit& unit) const { return plan_.task(unit.tasks[0]); }

std::string WorkerPool::ids_of(const Unit& unit) const {
    std::string ids;
    for (const std::uint32_t task : unit.tasks) ids += plan_.id(plan_.task(task)) + '\n';
    return ids;
}

}  // namespace pathsweep::sweep
