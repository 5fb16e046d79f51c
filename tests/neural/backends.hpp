#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <memory>

#include "neural/cpu/cpu_backend.hpp"
#include "neural/host_warps.hpp"

#ifdef PATHSWEEP_CUDA
#include "neural/cuda/cuda_backend.hpp"
#endif

namespace pathsweep::neural {

/// What a GPU does, on the host. New memory holds NaN.
class WarpsOnHost : public Backend {
public:
    WarpsOnHost() : Backend(at::kCPU) {}

    void launch(const Kernel& kernel) const override { run_warps_on_host(kernel); }
    void multiply(const Product& product) const override { run_warps_on_host(product); }
    void add_weight_gradients(std::span<const WeightGradient> jobs) const override {
        run_warps_on_host(jobs);
    }
    [[nodiscard]] Tensor empty(at::IntArrayRef shape) const override {
        return Backend::empty(shape).fill_(NAN);
    }
};

struct GroupOfOne : Group {
    [[nodiscard]] int rank() const override { return 0; }
    [[nodiscard]] int size() const override { return 1; }
    void sum(std::span<float> /*values*/) override {}
    void broadcast(std::string& /*bytes*/) override {}
};

inline std::vector<std::string> backend_names() {
    return {"AVX3", "AVX2", "SCALAR", "warps_on_host", "cuda"};
}

inline std::string name_of_backend(const testing::TestParamInfo<std::string>& info) {
    return info.param;
}

class OnEachBackend : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SCALAR}) {
            if (GetParam() != hwy::TargetName(target) || (hwy::SupportedTargets() & target) == 0)
                continue;
            hwy::SetSupportedTargetsForTest(target);
            backend_ = std::make_unique<CpuBackend>();
        }
        if (GetParam() == "warps_on_host") backend_ = std::make_unique<WarpsOnHost>();
#ifdef PATHSWEEP_CUDA
        if (GetParam() == "cuda" && gpu_count() > 0) backend_ = make_cuda_backend(0);
#endif
        if (!backend_) GTEST_SKIP() << "this build or machine lacks " << GetParam();
    }

    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

    [[nodiscard]] const Backend& backend() const { return *backend_; }

private:
    std::unique_ptr<Backend> backend_;
};

}  // namespace pathsweep::neural
