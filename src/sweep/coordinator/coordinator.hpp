#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "pathsweep/store/recovery.hpp"
#include "pathsweep/store/store.hpp"
#include "pathsweep/sweep/scheduler.hpp"
#include "sweep/coordinator/progress.hpp"
#include "sweep/coordinator/units.hpp"
#include "sweep/dispatcher.hpp"
#include "sweep/plan/plan.hpp"

namespace pathsweep::sweep {

/// Rank 0's state: the store, the queue and the progress line.
class Coordinator final : public Dispatcher {
public:
    /// `machines` are those of the ranks.
    Coordinator(const Plan& plan, const Request& request,
                const std::vector<store::Machine>& machines, std::atomic<bool>& stop);

    [[nodiscard]] Workload workload() const { return workload_; }

    [[nodiscard]] Assignment next(const Appetite& appetite) override {
        return next_for(0, appetite);
    }
    [[nodiscard]] Assignment next_for(int rank, const Appetite& appetite);
    void foresee(std::uint64_t unit, double seconds_left) override;
    void report(std::uint64_t unit, const store::Result& result) override;
    void abandon(const std::string& error) override;
    void report_fault(const Fault& fault) override;
    void remark(const std::string& line) override;

    [[nodiscard]] bool is_stranded(int rank);

    /// On standard error and for `status`, when it is time to.
    void show_progress();

    /// Folds the results into the store's file and lets go of it. Later reports are dropped.
    [[nodiscard]] Outcome finish();

private:
    struct Running {
        int rank = 0;
        std::size_t reported = 0;
        double seconds = 0;
    };

    void reopen_failed_tasks();
    [[nodiscard]] std::vector<std::string> account_for_last_run(
        const std::vector<store::Machine>& machines);
    void forget_finished_tasks();
    void record_activity(std::unique_lock<std::mutex> lock);
    void note_error(const std::string& error);
    [[nodiscard]] const store::Table& tasks() const { return writer_->tasks(); }

    const Plan& plan_;
    std::atomic<bool>& stop_;
    std::mutex mutex_;
    std::optional<store::Writer> writer_;
    store::Recovery recovery_;
    std::mutex activity_mutex_;  ///< taken after mutex_
    store::Activity activity_;
    double recorded_at_ = 0;
    PendingUnits units_;
    std::map<std::size_t, Running> running_;
    Workload workload_;
    Scheduler scheduler_{{}};
    std::optional<Progress> progress_;
    Outcome outcome_;
    bool has_met_fault_ = false;
    std::set<int> stranded_ranks_;
};

}  // namespace pathsweep::sweep
