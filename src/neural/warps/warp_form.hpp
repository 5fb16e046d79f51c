#pragma once

#include <span>

#include "neural/kernels/prelude.hpp"
#include "neural/warps/threads.hpp"

// The kernels as a GPU runs them. Each launch is a body, which every thread of every block calls.
// `start(body)` runs it on body.blocks(): in CUDA or, for the tests, in an imitation on the host.
namespace pathsweep::neural::warp_form {

constexpr Index covering(Index count, Index size) { return (count + size - 1) / size; }

#include "neural/warps/lanes.inl.hpp"

#include "neural/kernels/all.inl.hpp"
#include "neural/warps/tiles.inl.hpp"

/// Whether a kernel keeps so much in each lane that it runs short of registers.
template <class Arguments>
constexpr bool kHoldsManyValues =
    std::is_same_v<Arguments, LookupBackward> || requires(Arguments it) { it.shape(); };

/// Gives a team of threads to each part, or to each L::kCount of its columns.
template <class L, class Arguments>
struct Teams {
    struct Shared {};
    static constexpr int kResidentBlocks = kHoldsManyValues<Arguments> ? 4 : 8;

    Arguments arguments;

    static constexpr Index teams_in_part(const Extent& extent) {
        return extent.whole_rows ? 1 : extent.columns / L::kCount;
    }

    [[nodiscard]] Blocks blocks() const {
        const Extent extent = arguments.extent();
        return {covering(extent.parts * teams_in_part(extent), kBlockThreads / L::kThreads),
                extent.models, 1};
    }

    PATHSWEEP_KERNEL void operator()(Block block, Shared& /*shared*/) const {
        const Extent extent = arguments.extent();
        const auto teams = static_cast<std::uint32_t>(teams_in_part(extent));
        const std::uint32_t team =
            block.part * std::uint32_t{kBlockThreads / L::kThreads} + thread_index() / L::kThreads;
        const Index part = team / teams;
        if (part >= extent.parts_of(block.model)) return;
        run<L>(arguments,
               {block.model, part, part + 1, team % teams * L::kCount, teams * L::kCount});
    }
};

/// With the widest lanes that divide the columns, so that no kernel has a remainder.
template <class Arguments, class Start>
void start_teams(const Arguments& arguments, const Start& start) {
    constexpr int kEach = kHoldsManyValues<Arguments> ? 1 : 4;  // four keep the memory busier
    const Index columns = arguments.extent().columns;
    if (columns % Lanes<16, kEach>::kCount == 0)
        return start(Teams<Lanes<16, kEach>, Arguments>{arguments});
    if (columns % Lanes<4, kEach>::kCount == 0)
        return start(Teams<Lanes<4, kEach>, Arguments>{arguments});
    start(Teams<Lanes<1, 1>, Arguments>{arguments});
}

template <class Start>
void launch(const Kernel& kernel, const Start& start) {
    const auto preset = [&]<class Arguments>(const Arguments& arguments) {
        start(Teams<Lanes<8, 2>, Arguments>{arguments});
    };
    const auto other = [&](const auto& arguments) { start_teams(arguments, start); };
    std::visit([&](const auto& arguments) { with_shape(arguments, preset, other); }, kernel);
}

template <class Start>
void multiply(const Product& product, const Start& start) {
    const auto with_rows = [&]<int kRows>() {
        if (product.right_transposed) return start(ProductTiles<kRows, true>{product});
        start(ProductTiles<kRows, false>{product});
    };
    with_rows.template operator()<64>();
}

template <class Start>
void add_weight_gradients(std::span<const WeightGradient> jobs, const Start& start) {
    while (!jobs.empty()) {
        GradientTiles tiles{};
        tiles.count = static_cast<int>(std::min<std::size_t>(jobs.size(), tiles.kMostJobs));
        std::copy_n(jobs.begin(), tiles.count, tiles.jobs);
        start(tiles);
        jobs = jobs.subspan(tiles.count);
    }
}

}  // namespace pathsweep::neural::warp_form
