// A training step beside stock LibTorch, on one thread or, with the argument "cuda", on a GPU.
// The two take turns, so that both meet the same machine.
#include <ATen/ops/zeros.h>
#include <malloc.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <exception>
#include <stdexcept>
#include <string_view>

#include "benchmarks/training/stock_transformer.hpp"
#include "neural/cpu/cpu_backend.hpp"
#include "neural/engine/trainer.hpp"
#include "pathsweep/core/stopwatch.hpp"
#include "pathsweep/neural/device.hpp"
#include "pathsweep/synthetic/generator.hpp"

#ifdef PATHSWEEP_CUDA
#include "neural/cuda/cuda_backend.hpp"
#endif

namespace pathsweep::neural {
namespace {

/// CPU time on a CPU; on a GPU, wall time until it has finished.
double milliseconds_each(const Backend& backend, int count, const std::function<void()>& step) {
    const auto wait = [&] { (void)backend.zeros({1}).item<float>(); };
    wait();
    const Stopwatch wall;
    const std::clock_t start = std::clock();
    for (int taken = 0; taken < count; ++taken) step();
    wait();
    const double cpu_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    return 1000 * (backend.device().is_cpu() ? cpu_seconds : wall.seconds()) / count;
}

double median(std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
}

// Records this long give full segments, so that leaving out padding gains nothing.
const synthetic::Options kLongRecords{.patients = 20, .advance = 1e-9, .max_events = 5000};

void compare(const Backend& backend, const char* name, const Options& options, int models,
             int stock_steps, const synthetic::Options& data = kLongRecords) {
    const EventLog events = synthetic::generate(data, 1).events;

    std::vector<Trainee> bundle;
    bundle.reserve(models);
    for (int model = 0; model < models; ++model) bundle.push_back({&events, bundle.size() + 1});
    Trainer trainer(backend, options, bundle, std::vector<TrainingState>(models), nullptr);
    const std::function<void()> ours = backend.repeating([&] { trainer.take_step(); });
    const std::function<void()> stock =
        stock_training_step(options, data.vocabulary, backend.device());
    const int our_steps = models == 1 ? 10 * stock_steps : stock_steps;
    std::vector<double> our_times;
    std::vector<double> stock_times;
    for (int round = 0; round < 7; ++round) {  // the median leaves out the first, with its set-up
        our_times.push_back(milliseconds_each(backend, our_steps, ours));
        stock_times.push_back(milliseconds_each(backend, stock_steps, stock));
    }
    std::printf("%-20s %6d %9.2f %9.1f %7.1fx\n", name, models, median(our_times),
                median(stock_times), models * median(stock_times) / median(our_times));
}

void print_header(Device device) {
    std::printf("%s; the speed-up is in model-steps a second\n", device_name(device).c_str());
    std::printf("%-20s %6s %9s %9s %8s\n", "shape", "models", "ours, ms", "stock, ms", "speed-up");
}

void compare_on_cpu() {
    // The stock model is at its best when freed memory is not handed back to the system.
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    mallopt(M_MMAP_THRESHOLD, 1 << 25);
    print_header({});
    Options paper = preset_options(Preset::paper);
    Options mimic = preset_options(Preset::paper_mimic);
    compare(CpuBackend(), "paper", paper, 1, 5);
    compare(CpuBackend(), "paper-mimic", mimic, 1, 1);
    paper.precision = mimic.precision = Precision::bf16;
    compare(CpuBackend(), "paper, bf16", paper, 1, 5);
    compare(CpuBackend(), "paper-mimic, bf16", mimic, 1, 1);
}

void compare_on_gpu() {
    const Device device = choose_device(DeviceChoice::cuda, 0);
    print_header(device);
#ifdef PATHSWEEP_CUDA
    constexpr int kTable2Trainings = 192;
    const Options paper = preset_options(Preset::paper);
    const int bundle = std::min(kTable2Trainings, bundle_capacity(paper, device));
    const std::unique_ptr<Backend> gpu = make_cuda_backend(*device.gpu);
    compare(*gpu, "paper", paper, 1, 20);
    compare(*gpu, "paper", paper, bundle, 20);
    compare(*gpu, "paper, short records", paper, bundle, 20, {.vocabulary = 1000, .variables = 2});
    compare(*gpu, "paper-mimic", preset_options(Preset::paper_mimic), 1, 10);
#endif
}

}  // namespace
}  // namespace pathsweep::neural

int main(int count, char** words) try {
    const std::string_view device = count > 1 ? words[1] : "cpu";
    if (device == "cpu") {
        pathsweep::neural::compare_on_cpu();
    } else if (device == "cuda") {
        pathsweep::neural::compare_on_gpu();
    } else {
        throw std::runtime_error("usage: training_benchmark [cpu|cuda]");
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
