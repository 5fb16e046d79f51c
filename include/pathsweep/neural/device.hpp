#pragma once

#include <string>

#include "pathsweep/core/training.hpp"

namespace pathsweep::neural {

enum class DeviceChoice { automatic, cpu, cuda };

/// Where a process trains. `rank_on_node` picks among the GPUs that it sees, so it serves both a
/// rank that sees all of its node's and one that sees only its own.
/// Throws an InputError that says why, if `cuda` cannot be had. A CPU build loads nothing here.
[[nodiscard]] Device choose_device(DeviceChoice choice, int rank_on_node = 0);

/// "cpu", or "cuda:0 (NVIDIA H100)".
[[nodiscard]] std::string device_name(Device device);

}  // namespace pathsweep::neural
