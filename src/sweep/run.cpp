// How a run starts and ends. Rank 0 plans it, every rank says that it is ready, and rank 0 opens
// the store. Then each rank's worker pool works while the calling thread, mostly asleep, passes
// messages.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "pathsweep/core/error.hpp"
#include "pathsweep/store/bytes.hpp"
#include "pathsweep/tables/wording.hpp"
#include "sweep/coordinator/setbacks.hpp"
#include "sweep/messages.hpp"

namespace pathsweep::sweep {
namespace {

/// From rank 0 to all. It is empty if the job was refused.
struct Briefing {
    std::string fingerprint;
    Inputs inputs;
};

void fields(auto& visit, Briefing& all) { visit(all.fingerprint, all.inputs); }

/// From each rank to rank 0: its host, cores and device, or why it cannot work.
struct Readiness {
    std::string description;
    std::string error;
    bool bad_input = false;
    store::Machine machine;
};

void fields(auto& visit, Readiness& all) {
    visit(all.description, all.error, all.bad_input, all.machine);
}

template <class T>
void tell_all(Transport* ranks, const T& content) {
    if (ranks == nullptr) return;
    std::string bytes = store::encode(content);
    ranks->broadcast(bytes);
}

template <class T>
T hear(Transport& ranks) {
    std::string bytes;
    ranks.broadcast(bytes);
    return store::decode<T>(bytes);
}

Post take_post(const Plan& plan, const Request& request, const Transport* ranks) {
    std::array<char, 256> host{};
    ::gethostname(host.data(), host.size() - 1);
    Post post{.rank = ranks != nullptr ? ranks->rank() : 0,
              .ranks = ranks != nullptr ? ranks->size() : 1,
              .cores = request.threads,
              .host = host.data()};
    const bool trains = std::ranges::count(plan.kinds, nullptr) < std::ssize(plan.kinds);
    const int slot = ranks != nullptr ? ranks->rank_on_node() : 0;
    if (request.device != neural::DeviceChoice::cpu) post.gpu_slot = slot;
    // A user's program needs no CUDA in this build.
    const bool lends_gpu = std::ranges::any_of(
        plan.methods, [](const MethodVariant& method) { return method.traits.program_uses_gpu; });
    if (trains || (request.device == neural::DeviceChoice::cuda && !lends_gpu)) {
        post.device = neural::choose_device(request.device, slot);
    }
    post.device_name = neural::device_name(post.device);
    if (trains) post.group_size = std::min(plan.layout().ranks_per_task, post.ranks);
    return post;
}

std::string describe(const Post& post) {
    return fmt::format("rank {} of {}: host {}, cores {}, device {}\n", post.rank, post.ranks,
                       post.host, post.cores, post.device_name);
}

std::string note_on_groups(const Post& post, int wanted) {
    if (wanted > post.ranks) {
        return fmt::format(
            "run.ranks_per_task is {}, but this launch has {}; so has its one group\n", wanted,
            tables::counted(post.ranks, "rank"));
    }
    if (post.ranks % wanted == 0) return {};
    return fmt::format("ranks from {} on are in no group of {}, and train no model\n",
                       post.ranks - post.ranks % wanted, wanted);
}

/// Prints each rank's line, or throws the first rank's error, once all have spoken.
/// Returns their machines.
std::vector<store::Machine> await_ranks(Transport& ranks, const Readiness& own, const Say& say) {
    std::vector<Readiness> all(ranks.size(), own);
    for (int heard = 1; heard < ranks.size(); ++heard) {
        const Envelope envelope = receive(ranks);
        all[envelope.sender] = store::decode<Readiness>(envelope.bytes);
    }
    for (int rank = 0; rank < ranks.size(); ++rank) {
        if (all[rank].error.empty()) continue;
        const std::string place = fmt::format("rank {}", rank);
        if (all[rank].bad_input) throw InputError(place, all[rank].error, "no task was started");
        throw std::runtime_error(place + ": " + all[rank].error);
    }
    std::vector<store::Machine> machines;
    for (const Readiness& rank : all) {
        say(rank.description);
        machines.push_back(rank.machine);
    }
    return machines;
}

Readiness readiness_after(const std::function<Post()>& prepare) {
    try {
        return {.description = describe(prepare()), .machine = this_machine()};
    } catch (const InputError& error) {
        return {.error = error.what(), .bad_input = true};
    } catch (const std::exception& error) {
        return {.error = error.what()};
    }
}

void follow(const Request& request, const Launch& launch) {
    Transport& ranks = *launch.ranks;
    auto briefing = hear<Briefing>(ranks);
    if (briefing.fingerprint.empty()) return launch.leave({});
    Plan plan;
    Post post;
    ranks.send(0, store::encode(readiness_after([&] {
                   plan = make_plan(request, briefing.inputs);
                   if (plan.fingerprint() != briefing.fingerprint) {
                       throw std::runtime_error(
                           "its tasks differ from those of rank 0\n"
                           "  give all ranks the same program, job file and options");
                   }
                   return post = take_post(plan, request, &ranks);
               })));
    const auto workload = hear<Workload>(ranks);
    if (workload.units == 0) return launch.leave({});

    if (post.group_size > 1) post.group = ranks.form_groups(post.group_size);
    Relay relay(launch.stop);
    WorkerPool pool(plan, store::Recovery(request.store, request.say), post, workload, relay,
                    launch.stop);
    relay.serve(ranks, pool);
    launch.leave({});
}

void lead(const Request& request, const Launch& launch) {
    Transport* ranks = launch.ranks;
    Briefing briefing;
    Plan plan;
    try {
        plan = make_plan(request, briefing.inputs);
    } catch (...) {
        tell_all(ranks, Briefing());
        throw;
    }
    if (ranks != nullptr) briefing.fingerprint = plan.fingerprint();
    tell_all(ranks, briefing);

    Post post;
    std::optional<Coordinator> coordinator;
    try {
        const auto prepare = [&] { return post = take_post(plan, request, ranks); };
        std::vector machines{this_machine()};
        if (ranks != nullptr) {
            machines = await_ranks(*ranks, readiness_after(prepare), request.say);
        } else {
            request.say(describe(prepare()));
        }
        coordinator.emplace(plan, request, machines, launch.stop);
    } catch (...) {
        tell_all(ranks, Workload());
        throw;
    }
    const Workload workload = coordinator->workload();
    tell_all(ranks, workload);
    if (workload.units == 0) return launch.leave(coordinator->finish());

    if (workload.training_units > 0) {
        request.say(note_on_groups(post, plan.layout().ranks_per_task));
    }
    if (ranks != nullptr && post.group_size > 1) post.group = ranks->form_groups(post.group_size);
    WorkerPool pool(plan, store::Recovery(request.store, request.say), post, workload, *coordinator,
                    launch.stop);
    if (ranks != nullptr) serve_ranks(*coordinator, *ranks, launch.stop);
    while (!pool.can_leave(std::chrono::milliseconds(50)) && !coordinator->is_stranded(0))
        coordinator->show_progress();
    launch.leave(coordinator->finish());
}

}  // namespace

void run(const Request& request, const Launch& launch) {
    if (launch.ranks == nullptr || launch.ranks->rank() == 0) {
        lead(request, launch);
    } else {
        follow(request, launch);
    }
}

}  // namespace pathsweep::sweep
