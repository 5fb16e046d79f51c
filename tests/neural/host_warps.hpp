#pragma once

#include <span>

#include "neural/kernels/arguments.hpp"

// Runs the code of a GPU's threads on the host.
namespace pathsweep::neural {

void run_warps_on_host(const Kernel& kernel);
void run_warps_on_host(const Product& product);
void run_warps_on_host(std::span<const WeightGradient> jobs);

/// How many neighbouring bytes a team of the kernel's threads loads or stores at once.
Index bytes_in_access(const Kernel& kernel);

}  // namespace pathsweep::neural
