#pragma once

#include "neural/engine/backend.hpp"
#include "pathsweep/neural/transformer.hpp"

namespace pathsweep::neural {

/// Trains a bundle to its last step, from and to checkpoints.
[[nodiscard]] std::vector<Trained> train_on(const Backend& backend, std::span<const Trainee> bundle,
                                            const Options& options, Group* group);

}  // namespace pathsweep::neural
