#pragma once

#include <cuda_runtime_api.h>

#include <span>

#include "neural/kernels/arguments.hpp"

// Queues the warp form of the work on a stream.
namespace pathsweep::neural {

[[nodiscard]] cudaError_t enqueue(const Kernel& kernel, cudaStream_t stream);
[[nodiscard]] cudaError_t enqueue(const Product& product, cudaStream_t stream);
[[nodiscard]] cudaError_t enqueue(std::span<const WeightGradient> jobs, cudaStream_t stream);

}  // namespace pathsweep::neural
