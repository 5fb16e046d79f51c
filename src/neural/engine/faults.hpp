#pragma once

#include <string>

#include "neural/engine/backend.hpp"
#include "pathsweep/neural/transformer.hpp"

namespace pathsweep::neural {

/// train_on() for a device that may fail. It first compares a few steps there with the CPU's.
/// Throws a DeviceFault if they differ, or on an error of the device. A lack of memory is a plain
/// error, as a smaller bundle may fit, except in a group, whose other members are left waiting.
[[nodiscard]] std::vector<Trained> train_guarded(const Backend& backend,
                                                 std::span<const Trainee> bundle,
                                                 const Options& options, Group* group);

/// The cause, without the advice on debugging that LibTorch adds.
[[nodiscard]] std::string first_line(const std::exception& error);

}  // namespace pathsweep::neural
