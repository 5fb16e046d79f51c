#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <thread>

#include "pathsweep/store/recovery.hpp"
#include "sweep/workers/work.hpp"

namespace pathsweep::sweep {

/// What one rank has to work with.
struct Post {
    int rank = 0;
    int ranks = 1;
    int cores = 1;
    std::string host;
    Device device;
    std::optional<int> gpu_slot;  ///< as in methods::Workplace
    std::string device_name;
    int group_size = 1;
    Collectives* group = nullptr;  ///< null also for a rank that is left over
};

/// The working threads of one rank.
///
/// A lane runs a task from its records to its scores. With a GPU, a group or bundles, training is
/// left to trainers. These do nothing else, and pass each model to the lanes, which finish such
/// models before they take other tasks.
class WorkerPool {
public:
    /// Starts the threads. The destructor waits for them.
    WorkerPool(const Plan& plan, store::Recovery recovery, Post post, Workload workload,
               Dispatcher& dispatcher, std::atomic<bool>& stop);

    /// Whether all threads have ended or, after a stop, none has anything left to save.
    [[nodiscard]] bool can_leave(std::chrono::milliseconds patience = {});

private:
    static constexpr std::chrono::milliseconds kPauseBeforeAskingAgain{100};

    void run_lane(int lane, int threads);
    void run_whole(Work work, int threads);
    void finish(Work work);
    void report(Work& work, int threads);

    void run_trainer(int threads);
    [[nodiscard]] Assignment next_bundle(const Appetite& appetite);
    void train(const Assignment& bundle, int threads);
    void train_together(std::span<Work> bundle, int threads);
    [[nodiscard]] Fault describe_fault(const DeviceFault& fault) const;

    [[nodiscard]] bool leads() const { return post_.group == nullptr || post_.group->rank() == 0; }
    [[nodiscard]] Task first_task(const Unit& unit) const;
    [[nodiscard]] std::string ids_of(const Unit& unit) const;
    [[nodiscard]] Appetite appetite_of_trainer() const;
    void take_turn(bool alone, std::string ids, const std::function<void()>& step);
    void announce(const std::function<void()>& change);

    const Plan& plan_;
    store::Recovery recovery_;
    Post post_;
    Workload workload_;
    Dispatcher& dispatcher_;
    std::atomic<bool>& stop_;
    Appetite lane_appetite_;

    std::shared_mutex process_;  ///< a suspect holds it alone
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Work> trained_;
    int trainers_ = 0;  ///< that have not ended, and so for the next two
    int lanes_ = 0;
    int training_lanes_ = 0;
    std::vector<std::jthread> threads_;
};

}  // namespace pathsweep::sweep
