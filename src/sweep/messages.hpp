#pragma once

#include <atomic>
#include <condition_variable>
#include <future>
#include <map>
#include <mutex>

#include "pathsweep/sweep/transport.hpp"
#include "sweep/coordinator/coordinator.hpp"
#include "sweep/workers/pool.hpp"

// The two ends of the messages between rank 0 and the others, while their worker pools work.
namespace pathsweep::sweep {

/// Stands for the coordinator on another rank.
class Relay final : public Dispatcher {
public:
    explicit Relay(std::atomic<bool>& stop) : stop_(stop) {}

    [[nodiscard]] Assignment next(const Appetite& appetite) override;
    void foresee(std::uint64_t unit, double seconds_left) override;
    void report(std::uint64_t unit, const store::Result& result) override;
    void abandon(const std::string& error) override;
    void report_fault(const Fault& fault) override;
    void remark(const std::string& line) override;

    /// Passes messages both ways until the worker pool can leave, and rank 0 knows it.
    void serve(Transport& ranks, WorkerPool& pool);

private:
    void post(std::string bytes);

    std::atomic<bool>& stop_;
    std::mutex mutex_;
    std::condition_variable posted_;
    std::vector<std::string> outbox_;
    std::map<std::uint64_t, std::promise<Assignment>> unanswered_;  ///< by ticket
    std::uint64_t tickets_ = 0;
};

/// Answers the other ranks until all have left or are stranded, and passes a stop on to them.
void serve_ranks(Coordinator& coordinator, Transport& ranks, std::atomic<bool>& stop);

}  // namespace pathsweep::sweep
