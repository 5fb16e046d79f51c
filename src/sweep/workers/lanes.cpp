// The threads of a WorkerPool that take tasks from their records, or from a trained model, to
// scores.

#include <utility>

#include "pathsweep/core/version.hpp"
#include "sweep/task/automaton.hpp"
#include "sweep/workers/checkpoints.hpp"
#include "sweep/workers/crashes.hpp"
#include "sweep/workers/pool.hpp"

namespace pathsweep::sweep {

void WorkerPool::run_lane(int lane, int threads) {
    // The first lane alone runs programs that want the GPU, so each has all of its memory.
    Appetite appetite = lane_appetite_;
    for (const MethodVariant& method : plan_.methods) {
        if (lane > 0 && method.traits.program_uses_gpu) appetite[method.kind] = 0;
    }
    for (bool more_to_take = true; !stop_;) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] {
            const bool has_core = post_.device.gpu || lane >= trainers_;
            return !trained_.empty() || trainers_ == 0 || (more_to_take && has_core);
        });
        if (!trained_.empty()) {
            Work work = std::move(trained_.front());
            trained_.pop_front();
            changed_.notify_all();
            lock.unlock();
            take_turn(work.suspect, ids_of(work.unit), [&] { finish(std::move(work)); });
            continue;
        }
        if (!more_to_take) break;
        lock.unlock();
        const Assignment given = dispatcher_.next(appetite);
        more_to_take = !given.units.empty() || given.ask_again;
        if (given.ask_again) std::this_thread::sleep_for(kPauseBeforeAskingAgain);
        for (const Unit& unit : given.units) {
            take_turn(given.suspect, ids_of(unit), [&] { run_whole({.unit = unit}, threads); });
        }
    }
    announce([&] { --lanes_; });
}

void WorkerPool::run_whole(Work work, int threads) {
    const Task task = first_task(work.unit);
    std::optional<StoredCheckpoints> checkpoints;
    if (plan_.methods[task.method].traits.training != nullptr) {
        announce([&] { ++training_lanes_; });
        checkpoints.emplace(plan_, task, recovery_, stop_, dispatcher_);
    }
    work.circumstances = circumstances("cpu", 1, 1, 0);
    work.failure = failure_of([&] {
        if (stop_) throw Stopped();
        if (plan_.methods[task.method].automaton) return;
        work.fit = std::make_unique<SharedFit>(plan_, work.unit.tasks, threads);
        if (plan_.methods[task.method].traits.runs_program) {
            work.fit->lend({recovery_.program_folder(plan_.fit_id(task)), post_.gpu_slot});
        }
        if (!checkpoints) return work.fit->fit();
        work.fit->fit(&*checkpoints, forecasts(dispatcher_, work.unit));
        work.fit->add_fit_time(checkpoints->earlier_seconds());
        work.circumstances = circumstances("cpu", 1, 1, checkpoints->earlier_seconds());
    });
    if (checkpoints) {
        checkpoints.reset();
        announce([&] { --training_lanes_; });
    }
    report(work, threads);
}

void WorkerPool::finish(Work work) {
    if (!work.failure) work.failure = failure_of([&] { work.fit->adopt(work.trained); });
    report(work, 1);
}

void WorkerPool::report(Work& work, int threads) {
    static const std::string commit = build_versions().at("commit");
    for (const std::uint32_t index : work.unit.tasks) {
        const Task task = plan_.task(index);
        const std::string id = plan_.id(task);
        const Blame blame(id + '\n');
        store::Result result;
        const auto failure = work.failure ? work.failure : failure_of([&] {
            work.fit ? work.fit->evaluate(task, result)
                     : run_automaton(plan_, task, threads, result);
        });
        // The signal that stops a run may also have ended a method's own process.
        if (failure && stop_) return;
        if (failure) result = {};
        result.task = id;
        result.cells.insert(work.circumstances.begin(), work.circumstances.end());
        result.cells["status"] = failure ? store::kFailed : store::kDone;
        result.cells["reason"] = failure.value_or("");
        result.cells["commit"] = commit;
        dispatcher_.report(work.unit.number, result);
    }
}

}  // namespace pathsweep::sweep
