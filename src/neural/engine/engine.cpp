#include "neural/engine.hpp"

#include "neural/cpu/cpu_backend.hpp"
#include "neural/engine/encoding.hpp"
#include "neural/engine/faults.hpp"
#include "neural/engine/training.hpp"

#ifdef PATHSWEEP_CUDA
#include "neural/cuda/cuda_backend.hpp"
#endif

namespace pathsweep::neural {
namespace {

std::vector<Trained> train_bundle(std::span<const Trainee> bundle, const Options& options,
                                  [[maybe_unused]] Device device, Group* group) {
#ifdef PATHSWEEP_CUDA
    if (device.gpu) return train_guarded(*make_cuda_backend(*device.gpu), bundle, options, group);
#endif
    return train_on(CpuBackend(), bundle, options, group);
}

}  // namespace
}  // namespace pathsweep::neural

const pathsweep::neural::Engine* pathsweep_neural_engine() {
    using namespace pathsweep::neural;
    static constexpr Engine kEngine{
        .train = train_bundle,
        .encode = encode_on_cpu,
#ifdef PATHSWEEP_CUDA
        .gpu_count = gpu_count,
        .describe_gpu = describe_gpu,
#endif
    };
    return &kEngine;
}
