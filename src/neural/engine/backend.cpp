#include "neural/engine/backend.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/functions/utils.h>

#include <algorithm>
#include <memory>

// From whichever OpenMP library LibTorch has loaded. Linking one here could bring in a second.
extern "C" void omp_set_num_threads(int count);

namespace pathsweep::neural {
namespace {

class FusedNode final : public torch::autograd::Node {
public:
    FusedNode(const std::vector<Tensor>& inputs, Backward backward)
        : Node(torch::autograd::collect_next_edges(inputs)), backward_(std::move(backward)) {}

    void release_variables() override { backward_ = nullptr; }

protected:
    std::vector<Tensor> apply(std::vector<Tensor>&& gradients) override {
        return backward_(gradients[0].contiguous());
    }

private:
    Backward backward_;
};

}  // namespace

Tensor record(Tensor output, const std::vector<Tensor>& inputs, Backward backward) {
    if (at::GradMode::is_enabled()) {
        // LibTorch's releases differ in the kind of shared pointer that holds a node.
        using NodePointer = decltype(torch::autograd::Edge::function);
        std::unique_ptr<torch::autograd::Node> node =
            std::make_unique<FusedNode>(inputs, std::move(backward));
        torch::autograd::set_history(output, NodePointer(std::move(node)));
    }
    return output;
}

// The runner gives each core its own task, so neither LibTorch nor its BLAS may start threads.
// at::set_num_threads would change that for the whole process; OpenMP's setting is this thread's.
Backend::Backend(at::Device device)
    : device_(device),
      earlier_threads_(at::get_num_threads()),
      earlier_autograd_(c10::AutogradState::get_tls_state()) {
    omp_set_num_threads(1);
    c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
}

Backend::~Backend() {
    omp_set_num_threads(earlier_threads_);
    c10::AutogradState::set_tls_state(earlier_autograd_);
}

Tensor Backend::empty(at::IntArrayRef shape) const { return at::empty(shape, device_); }

Tensor Backend::zeros(at::IntArrayRef shape) const { return at::zeros(shape, device_); }

GroupSum Backend::group_sum(Group& group) const {
    return [&group](const Tensor& tensor) {
        group.sum({floats(tensor), static_cast<std::size_t>(tensor.numel())});
    };
}

Tensor Backend::upload_bytes(std::span<const std::byte> bytes) const {
    const Tensor host = at::empty({std::ssize(bytes)}, at::kByte);
    std::ranges::copy(bytes, static_cast<std::byte*>(host.data_ptr()));
    return host.to(device_);
}

}  // namespace pathsweep::neural
