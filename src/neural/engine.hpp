#pragma once

#include <string>

#include "pathsweep/neural/transformer.hpp"

namespace pathsweep::neural {

struct GpuDescription {
    std::string name;
    std::size_t free_bytes = 0;
};

/// What the shared library built from this folder's subfolders offers. It is loaded on first use,
/// because LibTorch takes longer to load than most commands take to run.
struct Engine {
    decltype(&neural::train) train;
    decltype(&neural::encode) encode;
    // Null without CUDA.
    int (*gpu_count)();
    GpuDescription (*describe_gpu)(int gpu);
};

[[nodiscard]] const Engine& engine();

}  // namespace pathsweep::neural

extern "C" const pathsweep::neural::Engine* pathsweep_neural_engine();
