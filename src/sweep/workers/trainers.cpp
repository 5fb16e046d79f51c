// The threads of a WorkerPool that only train: on a GPU, in a group of ranks, or in bundles.

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "pathsweep/core/parallel.hpp"
#include "pathsweep/store/bytes.hpp"
#include "pathsweep/sweep/scheduler.hpp"
#include "sweep/workers/checkpoints.hpp"
#include "sweep/workers/group.hpp"
#include "sweep/workers/pool.hpp"

namespace pathsweep::sweep {

Appetite WorkerPool::appetite_of_trainer() const {
    Appetite appetite;
    for (const methods::Training* kind : plan_.kinds) {
        int size = kind != nullptr ? plan_.layout().models_per_pass : 0;
        if (kind != nullptr && size == 0) {
            size = bundle_size(workload_.training_units, post_.ranks / post_.group_size,
                               kind->bundle_capacity(post_.device));
        }
        appetite.push_back(size);
    }
    return appetite;
}

void WorkerPool::run_trainer(int threads) {
    Appetite appetite(plan_.kinds.size());
    if (const auto failure = failure_of([&] { appetite = appetite_of_trainer(); })) {
        dispatcher_.abandon(*failure);
    }
    try {
        for (Assignment bundle = next_bundle(appetite); !bundle.units.empty();
             bundle = next_bundle(appetite)) {
            std::string ids;
            for (const Unit& unit : bundle.units) ids += ids_of(unit);
            take_turn(bundle.suspect, std::move(ids), [&] { train(bundle, threads); });
        }
    } catch (const DeviceFault& fault) {
        // The bundle's tasks get no result, and so stay pending with their checkpoints.
        dispatcher_.report_fault(describe_fault(fault));
    }
    announce([&] { --trainers_; });
}

Fault WorkerPool::describe_fault(const DeviceFault& fault) const {
    Fault described{fmt::format("rank {} on {}: device {} failed: {}", post_.rank, post_.host,
                                post_.device_name, fault.what())};
    for (int member = 0; post_.group != nullptr && member < post_.group->size(); ++member)
        described.stranded_ranks.push_back(post_.rank - post_.group->rank() + member);
    return described;
}

Assignment WorkerPool::next_bundle(const Appetite& appetite) {
    Assignment bundle;
    if (leads()) {
        // Lanes that fall this far behind set the pace anyway, and waiting models fill memory.
        const std::int64_t backlog =
            std::int64_t{2} * std::max(std::ranges::max(appetite), post_.cores);
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return stop_ || std::ssize(trained_) <= backlog; });
        lock.unlock();
        while (!stop_ && (bundle = dispatcher_.next(appetite)).ask_again) {
            std::this_thread::sleep_for(kPauseBeforeAskingAgain);
        }
    }
    if (post_.group == nullptr) return bundle;
    std::string bytes = store::encode(bundle);
    post_.group->broadcast(bytes, 0);
    return store::decode<Assignment>(bytes);
}

void WorkerPool::train(const Assignment& bundle, int threads) {
    std::vector<Work> works;
    works.reserve(bundle.units.size());
    for (const Unit& unit : bundle.units)
        works.push_back({.unit = unit, .suspect = bundle.suspect});
    train_together(works, threads);
    if (leads()) announce([&] { std::ranges::move(works, std::back_inserter(trained_)); });
}

void WorkerPool::train_together(std::span<Work> bundle, int threads) {
    std::optional<GuardedGroup> group;
    if (post_.group != nullptr) group.emplace(*post_.group, post_.rank);
    std::deque<StoredCheckpoints> checkpoints;
    std::vector<methods::TrainingOutcome> outcomes;
    bool stopped = false;
    std::exception_ptr fault;
    const Stopwatch watch;
    std::optional<std::string> failure = failure_of([&] {
        parallel_for(bundle.size(), post_.cores, [&](std::size_t index) {
            bundle[index].fit =
                std::make_unique<SharedFit>(plan_, bundle[index].unit.tasks, threads);
        });
        std::vector<methods::Trainee> trainees;
        for (const Work& work : bundle) {
            methods::Context& context = trainees.emplace_back(work.fit->trainee()).context;
            context.device = post_.device;
            context.group = group ? &*group : nullptr;
            if (!leads()) continue;
            context.progress = forecasts(dispatcher_, work.unit);
            context.checkpoints = &checkpoints.emplace_back(plan_, first_task(work.unit), recovery_,
                                                            stop_, dispatcher_);
        }
        try {
            outcomes =
                plan_.kinds[plan_.methods[first_task(bundle[0].unit).method].kind]->train(trainees);
        } catch (const Stopped&) {
            stopped = true;
        } catch (const DeviceFault&) {
            fault = std::current_exception();
        }
    });
    if (fault) std::rethrow_exception(fault);  // without waiting for the group
    if (group) failure = group->conclude(failure);
    if (failure && bundle.size() > 1) {
        // A smaller bundle may fit in memory, or leave out the one task that is the cause.
        if (leads()) {
            dispatcher_.remark(
                fmt::format("a bundle of {} models failed, and trains as two halves: {}",
                            bundle.size(), *failure));
        }
        checkpoints.clear();
        train_together(bundle.first(bundle.size() / 2), threads);
        train_together(bundle.subspan(bundle.size() / 2), threads);
        return;
    }
    for (std::size_t index = 0; leads() && index < bundle.size(); ++index) {
        Work& work = bundle[index];
        work.failure = stopped ? Stopped().what() : failure;
        if (work.failure) continue;
        work.trained = std::move(outcomes[index]);
        if (!work.trained.failure.empty()) work.failure = work.trained.failure;
        const double earlier = checkpoints[index].earlier_seconds();
        work.fit->add_fit_time(earlier + watch.seconds(), bundle.size());
        work.circumstances =
            circumstances(post_.device_name, post_.group_size, bundle.size(), earlier);
    }
}

}  // namespace pathsweep::sweep
