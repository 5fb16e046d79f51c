#include "neural/cuda/cuda_backend.hpp"

#include <ATen/Context.h>
#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/CUDAEvent.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <nccl.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <string>

#include "neural/cuda/launch.hpp"
#include "neural/engine/faults.hpp"

namespace pathsweep::neural {
namespace {

void check(ncclResult_t result) {
    if (result == ncclSuccess) return;
    throw DeviceFault(
        std::string("NCCL: ") + ncclGetErrorString(result) + "\n  " + ncclGetLastError(nullptr) +
        "\n  each rank of a group needs a GPU of its own; or set run.ranks_per_task=1");
}

/// After one CUDA error every call may fail, and the first error is the one to report.
void despite_errors(const std::function<void()>& clean_up) {
    try {
        clean_up();
    } catch (const c10::Error&) {  // NOLINT(bugprone-empty-catch)
    }
}

/// Runs a step as it is at first, which lets cuBLAS and NCCL set themselves up, and then
/// captures it: launching its many kernels one by one would cost more than they take.
class CapturedStep {
public:
    explicit CapturedStep(std::function<void()> step) : step_(std::move(step)) {}

    void run() {
        constexpr int kPlainSteps = 2;
        if (++calls_ <= kPlainSteps) return step_();
        if (!graph_) capture();
        graph_->replay();
        limit_queue();
    }

private:
    void capture() {
        c10::cuda::getCurrentCUDAStream().synchronize();
        c10::cuda::CUDACachingAllocator::emptyCache();  // the graph has a pool of its own
        graph_ = std::make_unique<at::cuda::CUDAGraph>();
        graph_->capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
        try {
            step_();
        } catch (...) {
            // The capture must end, or the stream would refuse a smaller bundle too.
            despite_errors([&] { graph_->capture_end(); });
            throw;
        }
        graph_->capture_end();
    }

    /// Sleeps while the host is far ahead, so that progress is true and a request to stop is met
    /// before Slurm's limit. The GPU always has a stretch of steps left, and so never waits.
    void limit_queue() {
        constexpr int kStretch = 32;
        if (calls_ % kStretch != 0) return;
        const std::int64_t stretch = calls_ / kStretch;
        stretch_ends_[stretch % 2].record();
        stretch_ends_[(stretch + 1) % 2].synchronize();
    }

    static constexpr unsigned kSleeping = cudaEventBlockingSync | cudaEventDisableTiming;

    std::function<void()> step_;
    std::int64_t calls_ = 0;
    std::unique_ptr<at::cuda::CUDAGraph> graph_;
    std::array<at::cuda::CUDAEvent, 2> stretch_ends_{kSleeping, kSleeping};
};

/// Until a thread has chosen its GPU, any call may open a context on GPU 0. That would take memory
/// from the rank that works there, or fail if the site gives each GPU to one process.
at::Device initialised(int gpu) {
    C10_CUDA_CHECK(cudaSetDevice(gpu));
    at::globalContext().lazyInitDevice(at::kCUDA);
    return {at::kCUDA, static_cast<at::DeviceIndex>(gpu)};
}

class CudaBackend final : public Backend {
public:
    explicit CudaBackend(int gpu)
        : Backend(initialised(gpu)),
          stream_(c10::cuda::getStreamFromPool(false, device().index())) {}

    // The next bundle has another stream, which could not reuse this one's memory.
    ~CudaBackend() override {
        despite_errors([] {
            at::cuda::clearCublasWorkspaces();
            c10::cuda::CUDACachingAllocator::emptyCache();
        });
    }

    void launch(const Kernel& kernel) const override { run(kernel); }
    void multiply(const Product& product) const override { run(product); }
    void add_weight_gradients(std::span<const WeightGradient> jobs) const override { run(jobs); }

    [[nodiscard]] std::function<void()> repeating(std::function<void()> step) const override {
        return [captured = std::make_shared<CapturedStep>(std::move(step))] { captured->run(); };
    }

    [[nodiscard]] GroupSum group_sum(Group& group) const override {
        ncclUniqueId id{};
        if (group.rank() == 0) check(ncclGetUniqueId(&id));
        std::string bytes(id.internal, sizeof id.internal);
        group.broadcast(bytes);
        std::memcpy(id.internal, bytes.data(), sizeof id.internal);
        ncclComm_t made = nullptr;
        check(ncclCommInitRank(&made, group.size(), id, group.rank()));
        // Aborting, unlike destroying, also ends a sum that waits for a failed member. Either
        // hangs while a graph holds one of its sums, so a step must die before its trainer.
        const std::shared_ptr<ncclComm> members(made, ncclCommAbort);
        return [members](const Tensor& tensor) {
            check(ncclAllReduce(floats(tensor), floats(tensor), tensor.numel(), ncclFloat, ncclSum,
                                members.get(), c10::cuda::getCurrentCUDAStream()));
        };
    }

private:
    template <class Work>
    static void run(const Work& work) {
        C10_CUDA_CHECK(enqueue(work, c10::cuda::getCurrentCUDAStream()));
    }

    // LibTorch allows a process one capture at a time, and its caches serve all threads.
    static inline std::mutex turn;
    std::scoped_lock<std::mutex> turn_{turn};
    c10::cuda::CUDAStreamGuard stream_;
    at::NoTF32Guard full_precision_;  // NVIDIA's containers switch TF32 on
};

}  // namespace

int gpu_count() {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

GpuDescription describe_gpu(int gpu) {
    initialised(gpu);
    cudaDeviceProp properties{};
    C10_CUDA_CHECK(cudaGetDeviceProperties(&properties, gpu));
    GpuDescription description{.name = properties.name};
    std::size_t total_bytes = 0;
    C10_CUDA_CHECK(cudaMemGetInfo(&description.free_bytes, &total_bytes));
    return description;
}

std::unique_ptr<Backend> make_cuda_backend(int gpu) try {
    return std::make_unique<CudaBackend>(gpu);
} catch (const c10::Error& error) {
    throw DeviceFault(first_line(error));
}

}  // namespace pathsweep::neural
