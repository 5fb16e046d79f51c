#include "neural/cuda/launch.hpp"

#include <cuda_pipeline_primitives.h>

#include "neural/warps/warp_form.hpp"

namespace pathsweep::neural {
namespace warp_form {

PATHSWEEP_THREAD_OPERATION int thread_index() {
    __builtin_assume(threadIdx.x < kBlockThreads);  // which makes its divisions shifts
    return static_cast<int>(threadIdx.x);
}

PATHSWEEP_THREAD_OPERATION float exchange(float value, int distance, std::uint32_t team) {
    return __shfl_xor_sync(team, value, distance);
}

PATHSWEEP_THREAD_OPERATION void add_without_waiting(float value, float* to) {
    atomicAdd(to, value);
}

PATHSWEEP_THREAD_OPERATION void await_block() { __syncthreads(); }

PATHSWEEP_THREAD_OPERATION void start_copy_of_quad(const float* from, float* to) {
    __pipeline_memcpy_async(to, from, 4 * sizeof(float));
}

PATHSWEEP_THREAD_OPERATION void await_earlier_copies() {
    __pipeline_commit();
    __pipeline_wait_prior(1);
}

}  // namespace warp_form

namespace {

/// kResidentBlocks should fit on a multiprocessor at once, which limits each thread's registers.
template <class Body>
__global__ void __launch_bounds__(warp_form::kBlockThreads, Body::kResidentBlocks)
    run_body(const __grid_constant__ Body body) {
    __shared__ typename Body::Shared shared;
    body({static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y), static_cast<int>(blockIdx.z)},
         shared);
}

struct Start {
    cudaStream_t stream;

    template <class Body>
    void operator()(const Body& body) const {
        const warp_form::Blocks blocks = body.blocks();
        run_body<<<dim3(blocks.parts, blocks.models, blocks.layers), warp_form::kBlockThreads, 0,
                   stream>>>(body);
    }
};

}  // namespace

cudaError_t enqueue(const Kernel& kernel, cudaStream_t stream) {
    warp_form::launch(kernel, Start{stream});
    return cudaGetLastError();
}

cudaError_t enqueue(const Product& product, cudaStream_t stream) {
    warp_form::multiply(product, Start{stream});
    return cudaGetLastError();
}

cudaError_t enqueue(std::span<const WeightGradient> jobs, cudaStream_t stream) {
    warp_form::add_weight_gradients(jobs, Start{stream});
    return cudaGetLastError();
}

}  // namespace pathsweep::neural
