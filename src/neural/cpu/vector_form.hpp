#pragma once

#include "neural/kernels/arguments.hpp"

namespace pathsweep::neural {

/// The kernels as a CPU runs them, on vectors of lanes.
struct VectorForm {
    std::int64_t target;  ///< as Highway numbers them
    void (*launch)(const Kernel&);
    /// `scratch` has room for a copy of each factor that is rounded, and one more if transposed.
    void (*multiply)(const Product&, float* scratch);
    void (*add_weight_gradient)(const WeightGradient&, float* scratch);
};

/// For the best instruction set that this processor has.
[[nodiscard]] const VectorForm& vector_form();

}  // namespace pathsweep::neural
