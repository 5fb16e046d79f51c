#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/matrix.hpp"
#include "pathsweep/core/training.hpp"
#include "pathsweep/neural/options.hpp"

/// The Defrag Transformer (Defrag, sections 3.1.1 to 3.1.3). LibTorch is loaded on the first call.
namespace pathsweep::neural {

struct Trainee {
    const EventLog* events = nullptr;
    std::uint64_t seed = 0;
    Checkpoints* checkpoints = nullptr;    ///< may be null
    std::function<void(double)> progress;  ///< told the share of the steps done; may be empty
};

struct Trained {
    NamedMatrices model;
    std::vector<float> loss_curve;  ///< at most 1,000 points, each a mean over equally many steps
    std::string failure;            ///< why there is no model
};

/// Trains a bundle of independent models in one pass, on the calling thread. The members of a
/// `group`, which may be null, share each batch and all end with the same weights.
/// Neither the bundle, the group nor the device changes a result by more than rounding, and a
/// checkpoint does not change it at all. May throw Stopped or, on a GPU, DeviceFault.
[[nodiscard]] std::vector<Trained> train(std::span<const Trainee> bundle, const Options& options,
                                         Device device, Group* group);

/// How many models of this shape fit in the device's free memory; 1 for a CPU.
[[nodiscard]] int bundle_capacity(const Options& options, Device device);

/// The encoder's output, a row an event, in time O(events x window).
/// A patient's rows depend on no other patient, nor on `threads`.
[[nodiscard]] Matrix encode(const EventLog& events, const Options& options,
                            const NamedMatrices& model, int threads);

}  // namespace pathsweep::neural
