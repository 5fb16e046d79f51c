#pragma once

#include <cstdint>

#include "neural/kernels/arguments.hpp"

#ifdef __CUDACC__
#define PATHSWEEP_KERNEL __device__ __forceinline__
#define PATHSWEEP_THREAD_OPERATION __device__ __forceinline__
#define PATHSWEEP_UNROLL _Pragma("unroll")
#define PATHSWEEP_KEEP_LOOP _Pragma("unroll 1")
#else
#define PATHSWEEP_KERNEL inline
#define PATHSWEEP_THREAD_OPERATION
#define PATHSWEEP_UNROLL
#define PATHSWEEP_KEEP_LOOP
#endif

// What the warp form needs of a GPU's threads. cuda/launch.cu defines it with CUDA's own
// operations. The tests define it on the host, and so run the same code without a GPU.
namespace pathsweep::neural::warp_form {

constexpr int kWarpThreads = 32;
constexpr int kBlockThreads = 128;

/// How many blocks of threads a launch has, along each of its axes.
struct Blocks {
    Index parts, models, layers;
};

/// One of them.
struct Block {
    int part, model, layer;
};

/// Within its block.
PATHSWEEP_THREAD_OPERATION int thread_index();

/// The `value` of thread thread_index() ^ `distance`. `team` has a bit for each thread of this
/// warp that makes the call.
PATHSWEEP_THREAD_OPERATION float exchange(float value, int distance, std::uint32_t team);

/// *to += value, without waiting for the memory. One thread's additions happen in their order.
PATHSWEEP_THREAD_OPERATION void add_without_waiting(float value, float* to);

/// Returns once every thread of the block has called it.
PATHSWEEP_THREAD_OPERATION void await_block();

/// Starts to copy four aligned values into shared memory.
PATHSWEEP_THREAD_OPERATION void start_copy_of_quad(const float* from, float* to);

/// Waits for the copies that this thread started before its previous call of this function.
PATHSWEEP_THREAD_OPERATION void await_earlier_copies();

}  // namespace pathsweep::neural::warp_form
