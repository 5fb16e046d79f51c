#pragma once

#include <ATen/core/Tensor.h>
#include <c10/core/AutogradState.h>

#include <functional>
#include <span>
#include <vector>

#include "neural/kernels/arguments.hpp"
#include "pathsweep/core/training.hpp"

namespace pathsweep::neural {

using at::Tensor;

[[nodiscard]] inline float* floats(const Tensor& tensor) {
    return static_cast<float*>(tensor.data_ptr());
}

/// For a contiguous tensor whose first dimension is the models.
[[nodiscard]] inline Values values(const Tensor& tensor) {
    return {floats(tensor), tensor.stride(0)};
}

/// Replaces a tensor's values by their sums over a group's members.
using GroupSum = std::function<void(const Tensor&)>;

/// From the gradient of an output to those of its inputs. It must not hold that output.
using Backward = std::function<std::vector<Tensor>(const Tensor& gradient)>;

/// Enters a fused operation's `output` in autograd's graph, unless gradients are switched off.
[[nodiscard]] Tensor record(Tensor output, const std::vector<Tensor>& inputs, Backward backward);

/// Structs on a device.
template <class T>
struct Array {
    Tensor bytes;

    [[nodiscard]] T* data() const { return static_cast<T*>(bytes.data_ptr()); }
};

/// Where the kernels run. One thread makes it, uses it and destroys it.
class Backend {
public:
    explicit Backend(at::Device device);
    virtual ~Backend();
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;

    virtual void launch(const Kernel& kernel) const = 0;
    virtual void multiply(const Product& product) const = 0;
    /// The jobs may run at once, so no two may add to the same weights.
    virtual void add_weight_gradients(std::span<const WeightGradient> jobs) const = 0;

    /// Whether a kernel's parts run at once, as on a GPU, rather than one after another.
    [[nodiscard]] virtual bool has_warps() const { return true; }

    /// Floats that are not initialised.
    [[nodiscard]] virtual Tensor empty(at::IntArrayRef shape) const;

    /// What to call in place of `step`, whose every call launches the same kernels on the same
    /// memory.
    [[nodiscard]] virtual std::function<void()> repeating(std::function<void()> step) const {
        return step;
    }

    [[nodiscard]] virtual GroupSum group_sum(Group& group) const;

    [[nodiscard]] Tensor zeros(at::IntArrayRef shape) const;

    template <class T>
    [[nodiscard]] Array<T> upload(const std::vector<T>& items) const {
        return {upload_bytes(std::as_bytes(std::span(items)))};
    }

    [[nodiscard]] at::Device device() const { return device_; }

private:
    [[nodiscard]] Tensor upload_bytes(std::span<const std::byte> bytes) const;

    at::Device device_;
    int earlier_threads_;
    c10::AutogradState earlier_autograd_;
};

}  // namespace pathsweep::neural
