#include "pathsweep/neural/device.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "neural/engine.hpp"
#include "pathsweep/core/error.hpp"

namespace pathsweep::neural {
namespace {

#ifdef PATHSWEEP_CUDA
constexpr bool kHasCuda = true;
#else
constexpr bool kHasCuda = false;
#endif

}  // namespace

Device choose_device(DeviceChoice choice, int rank_on_node) {
    if (kHasCuda && choice != DeviceChoice::cpu && engine().gpu_count() > 0)
        return {rank_on_node % engine().gpu_count()};
    if (choice != DeviceChoice::cuda) {
        (void)engine();  // an installation without LibTorch says so now, before any work
        return {};
    }
    if (kHasCuda) {
        throw InputError(
            "--device", "cuda is not available: this process sees no GPU, or its driver is too old",
            "check nvidia-smi and CUDA_VISIBLE_DEVICES, ask Slurm for a GPU, or use --device cpu");
    }
    throw InputError("--device", "cuda is not available: this build has no CUDA",
                     "build with PATHSWEEP_CUDA=ON ./build.sh, or use --device cpu");
}

std::string device_name(Device device) {
    if (!device.gpu) return "cpu";
    return fmt::format("cuda:{} ({})", *device.gpu, engine().describe_gpu(*device.gpu).name);
}

int bundle_capacity(const Options& options, Device device) {
    if (!device.gpu) return 1;
    // Larger bundles add no speed, and put more work at stake between checkpoints.
    constexpr double kMostModels = 256;
    constexpr double kRecordBytes = 16e6;  // a guess: a bundle that does not fit is halved
    // The activations' gradients stay too, until those of the weights have been summed.
    const double bytes = sizeof(float) * (2 * activation_count(options) +
                                          4 * weight_count(options) + options.steps) +
                         kRecordBytes;
    const double room = 0.6 * static_cast<double>(engine().describe_gpu(*device.gpu).free_bytes);
    return static_cast<int>(std::clamp(room / bytes, 1.0, kMostModels));
}

}  // namespace pathsweep::neural
