// Each of a block's threads is a fiber, which runs until it must wait for others. Whatever CUDA
// leaves open is made as awkward as it allows: blocks and threads run last to first, shared memory
// starts as NaN, and a copy into it spoils its target at once but arrives at the last moment.
#include "neural/host_warps.hpp"

#include <array>
#include <bit>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "neural/warps/warp_form.hpp"

namespace pathsweep::neural {
namespace warp_form {
namespace {

using boost::context::fiber;

struct Copy {
    const float* from;
    float* to;
};

struct Thread {
    fiber self, scheduler;
    int meetings = 0;  ///< of the whole block
    int offers = 0;
    std::array<float, 2> offered{};  ///< a teammate may be one exchange behind
    std::vector<Copy> earlier_copies, new_copies;
};

std::array<Thread, kBlockThreads> threads;
int running = 0;
bool has_moved = false;

template <class Condition>
void wait_until(const Condition& holds) {
    Thread& own = threads[running];
    has_moved = true;
    while (!holds()) own.scheduler = std::move(own.scheduler).resume();
}

void run_block(const std::function<void()>& body) {
    static boost::context::pooled_fixedsize_stack stacks(1 << 16);
    for (Thread& thread : threads) {
        thread = {};
        thread.self = fiber(std::allocator_arg, stacks, [&](fiber&& scheduler) {
            thread.scheduler = std::move(scheduler);
            body();
            has_moved = true;
            return std::move(thread.scheduler);
        });
    }
    for (bool any_left = true; any_left;) {
        any_left = has_moved = false;
        for (running = kBlockThreads - 1; running >= 0; --running) {
            fiber& self = threads[running].self;
            if (self) self = std::move(self).resume();
            any_left = any_left || self;
        }
        if (any_left && !has_moved) throw std::logic_error("threads wait for each other for ever");
    }
}

struct Start {
    template <class Body>
    void operator()(const Body& body) const {
        const Blocks blocks = body.blocks();
        for (Index index = blocks.parts * blocks.models * blocks.layers; index-- > 0;) {
            const Block block{static_cast<int>(index % blocks.parts),
                              static_cast<int>(index / blocks.parts % blocks.models),
                              static_cast<int>(index / blocks.parts / blocks.models)};
            typename Body::Shared shared;
            std::memset(static_cast<void*>(&shared), 0xFF, sizeof shared);
            run_block([&] { body(block, shared); });
        }
    }
};

}  // namespace

int thread_index() { return running; }

float exchange(float value, int distance, std::uint32_t team) {
    const int own = running;
    const int first = own - own % kWarpThreads + std::countr_zero(team);
    const std::span teammates(&threads[first], std::popcount(team));
    const int offers = ++threads[own].offers;
    threads[own].offered[offers % 2] = value;
    wait_until([&] {
        return std::ranges::all_of(teammates, [&](const Thread& t) { return t.offers >= offers; });
    });
    const bool is_teammate = (team >> ((own ^ distance) % kWarpThreads) & 1U) != 0;
    return is_teammate ? threads[own ^ distance].offered[offers % 2] : NAN;
}

void add_without_waiting(float value, float* to) { *to += value; }

void await_block() {
    const int meetings = ++threads[running].meetings;
    wait_until([&] {
        return std::ranges::all_of(threads,
                                   [&](const Thread& t) { return t.meetings >= meetings; });
    });
}

void start_copy_of_quad(const float* from, float* to) {
    std::fill_n(to, 4, NAN);
    threads[running].new_copies.push_back({from, to});
}

void await_earlier_copies() {
    Thread& own = threads[running];
    for (const Copy& copy : own.earlier_copies) Quad::load(copy.from).store(copy.to);
    own.earlier_copies.clear();
    std::swap(own.earlier_copies, own.new_copies);
}

}  // namespace warp_form

void run_warps_on_host(const Kernel& kernel) { warp_form::launch(kernel, warp_form::Start()); }

void run_warps_on_host(const Product& product) { warp_form::multiply(product, warp_form::Start()); }

void run_warps_on_host(std::span<const WeightGradient> jobs) {
    warp_form::add_weight_gradients(jobs, warp_form::Start());
}

Index bytes_in_access(const Kernel& kernel) {
    Index lanes = 0;
    warp_form::launch(kernel, [&]<class L, class Arguments>(const warp_form::Teams<L, Arguments>&) {
        lanes = L::kCount;
    });
    return lanes * Index{sizeof(float)};
}

}  // namespace pathsweep::neural
