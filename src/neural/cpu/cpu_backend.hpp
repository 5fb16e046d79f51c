#pragma once

#include "neural/engine/backend.hpp"

namespace pathsweep::neural {

/// Computes on the thread that made it. While one lives, that thread flushes denormal numbers to
/// zero and reuses the memory of freed activations: taking it from the system anew would double
/// a step's time.
class CpuBackend final : public Backend {
public:
    CpuBackend();
    ~CpuBackend() override;

    [[nodiscard]] Tensor empty(at::IntArrayRef shape) const override;
    void launch(const Kernel& kernel) const override;
    void multiply(const Product& product) const override;
    void add_weight_gradients(std::span<const WeightGradient> jobs) const override;
    [[nodiscard]] bool has_warps() const override { return false; }

private:
    /// Room for at least `count` floats, until the next call.
    [[nodiscard]] float* scratch(Index count) const;

    mutable Tensor scratch_;
};

}  // namespace pathsweep::neural
