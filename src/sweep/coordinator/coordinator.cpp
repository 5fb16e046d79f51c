#include "sweep/coordinator/coordinator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "pathsweep/tables/wording.hpp"
#include "sweep/coordinator/agreement.hpp"
#include "sweep/coordinator/setbacks.hpp"

namespace pathsweep::sweep {
namespace {

constexpr std::size_t kTasksNamed = 10;

store::Result mark(std::string task, const std::string& status, const std::string& reason) {
    return {.task = std::move(task), .cells = {{"status", status}, {"reason", reason}}};
}

}  // namespace

Coordinator::Coordinator(const Plan& plan, const Request& request,
                         const std::vector<store::Machine>& machines, std::atomic<bool>& stop)
    : plan_(plan),
      stop_(stop),
      writer_(std::in_place, request.store, request.say),
      recovery_(request.store, request.say) {
    writer_->begin(plan.job, plan.table());
    if (request.retry_failed) reopen_failed_tasks();
    const std::vector<std::string> news = account_for_last_run(machines);
    units_ = find_pending_units(plan, tasks(), activity_.setbacks);
    workload_.units = units_.costs.size();
    workload_.training_units = std::ranges::count_if(
        units_.costs,
        [&](const Scheduler::Unit& unit) { return plan.kinds[unit.kind] != nullptr; });
    scheduler_ = Scheduler(std::move(units_.costs));
    progress_.emplace(plan.task_count(), plan.task_count() - units_.rows.size(), request);
    for (const std::string& line : news) progress_->say(line);
}

/// In the store, so that the request outlasts a run that is stopped.
void Coordinator::reopen_failed_tasks() {
    const store::Column& statuses = tasks()["status"];
    for (std::size_t row = 0; row < plan_.task_count(); ++row) {
        if (statuses.text(row) != store::kFailed) continue;
        writer_->add(mark(tasks().text("task", row), store::kPending, ""));
    }
}

std::vector<std::string> Coordinator::account_for_last_run(
    const std::vector<store::Machine>& machines) {
    activity_ = recovery_.activity();
    recovery_.take_device_fault();
    auto verdicts = judge_last_run(activity_, recovery_.take_crash_notes(), machines);
    std::vector<std::string> news;
    std::size_t unnamed = 0;
    for (std::size_t row = 0; row < plan_.task_count() && !verdicts.empty(); ++row) {
        const auto found = verdicts.extract(tasks().text("task", row));
        if (found.empty() || tasks().text("status", row) != store::kPending) continue;
        const Verdict& verdict = found.mapped();
        if (!verdict.failure.empty()) {
            writer_->add(mark(found.key(), store::kFailed, verdict.failure));
        } else if (news.size() >= kTasksNamed) {
            ++unnamed;
            continue;
        }
        news.push_back(fmt::format("task {} ({}, seed {}) {}", found.key(),
                                   tasks().text("method", row), plan_.task(row).seed,
                                   verdict.event));
    }
    if (unnamed > 0) news.push_back("it also cut off " + tables::counted(unnamed, "other task"));
    forget_finished_tasks();
    return news;
}

/// Keeps what belongs to pending tasks, and to those of other jobs.
void Coordinator::forget_finished_tasks() {
    const std::set<std::string> saved = recovery_.saved_fits();
    const store::Column& statuses = tasks()["status"];
    std::map<std::string, bool> is_needed;
    for (std::size_t row = 0; row < plan_.task_count(); ++row) {
        const bool pending = statuses.text(row) == store::kPending;
        if (!saved.empty()) {
            const std::string fit = plan_.fit_id(plan_.task(row));
            if (saved.contains(fit)) is_needed[fit] |= pending;
        }
        if (!pending && !activity_.setbacks.empty()) {
            activity_.setbacks.erase(tasks().text("task", row));
        }
    }
    for (const auto& [fit, needed] : is_needed) {
        if (!needed) recovery_.remove(fit);
    }
    recovery_.record(activity_);
}

Assignment Coordinator::next_for(int rank, const Appetite& appetite) {
    std::unique_lock lock(mutex_);
    Assignment assignment;
    if (stop_) return assignment;
    for (const std::size_t unit : scheduler_.take(appetite, progress_->seconds())) {
        const auto rows = units_.rows_of(unit);
        assignment.units.push_back({unit, {rows.begin(), rows.end()}});
        assignment.suspect = units_.suspects.contains(unit);
        running_[unit] = {.rank = rank};
    }
    assignment.ask_again = assignment.units.empty() && scheduler_.has_more_for(appetite);
    // It may end its process at once, and the next run must know of it.
    if (assignment.suspect) record_activity(std::move(lock));
    return assignment;
}

void Coordinator::foresee(std::uint64_t unit, double seconds_left) {
    const std::scoped_lock lock(mutex_);
    if (progress_) scheduler_.foresee(unit, seconds_left, progress_->seconds());
}

void Coordinator::report(std::uint64_t unit, const store::Result& result) {
    const std::scoped_lock lock(mutex_);
    if (!writer_ || !outcome_.error.empty()) return;
    Running& running = running_.at(unit);
    const bool is_last = ++running.reported == units_.rows_of(unit).size();
    try {
        writer_->add(result);
        const Task task = plan_.task(units_.rows_of(unit)[0]);
        const methods::Traits& traits = plan_.methods[task.method].traits;
        if (is_last && (traits.training != nullptr || traits.runs_program)) {
            recovery_.remove(plan_.fit_id(task));
        }
    } catch (const std::exception& error) {
        note_error(error.what());
        return;
    }
    ++outcome_.ran_now;
    progress_->count_task();
    if (std::get<std::string>(result.cells.at("status")) == store::kFailed) {
        progress_->count_failure("task " + result.task,
                                 std::get<std::string>(result.cells.at("reason")));
    } else {
        running.seconds += std::get<double>(result.cells.at("own_seconds"));
    }
    if (!is_last) return;
    scheduler_.complete(unit, running.seconds, progress_->seconds());
    running_.erase(unit);
}

void Coordinator::show_progress() {
    std::unique_lock lock(mutex_);
    const double now = progress_->seconds();
    if (now < recorded_at_ + std::clamp(now / 10, 0.2, 2.0)) return;
    progress_->show(scheduler_.seconds_left(now));
    record_activity(std::move(lock));
}

/// Lets go of `lock` before it waits for the disk.
void Coordinator::record_activity(std::unique_lock<std::mutex> lock) {
    std::unique_lock recording(activity_mutex_);
    recorded_at_ = progress_->seconds();
    activity_.seconds_left = scheduler_.seconds_left(recorded_at_);
    activity_.running.clear();
    for (const auto& [unit, running] : running_) {
        for (const std::uint32_t row : units_.rows_of(unit)) {
            activity_.running[tasks().text("task", row)] = running.rank;
        }
    }
    lock.unlock();
    try {
        recovery_.record(activity_);
    } catch (const std::exception& error) {
        recording.unlock();
        abandon(error.what());
    }
}

void Coordinator::note_error(const std::string& error) {
    if (outcome_.error.empty()) outcome_.error = error;
    stop_ = true;
}

void Coordinator::abandon(const std::string& error) {
    const std::scoped_lock lock(mutex_);
    note_error(error);
}

void Coordinator::report_fault(const Fault& fault) {
    const std::scoped_lock lock(mutex_);
    note_error(fault.error);
    has_met_fault_ = true;
    stranded_ranks_.insert(fault.stranded_ranks.begin(), fault.stranded_ranks.end());
}

void Coordinator::remark(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    if (progress_) progress_->say(line);
}

bool Coordinator::is_stranded(int rank) {
    const std::scoped_lock lock(mutex_);
    return stranded_ranks_.contains(rank);
}

Outcome Coordinator::finish() {
    const std::scoped_lock lock(mutex_, activity_mutex_);
    progress_.reset();
    try {
        activity_.running.clear();
        forget_finished_tasks();
        if (has_met_fault_) recovery_.note_device_fault();
        if (outcome_.error.empty()) {
            if (scheduler_.is_finished()) score_agreement(plan_, *writer_);
            writer_->finish();
        }
    } catch (const std::exception& error) {
        note_error(error.what());
    }
    outcome_.has_stranded_ranks = !stranded_ranks_.empty();
    outcome_.tasks = count_statuses(tasks());
    writer_.reset();
    return outcome_;
}

}  // namespace pathsweep::sweep
