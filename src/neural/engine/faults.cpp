#include "neural/engine/faults.hpp"

#include <ATen/ops/tensor.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "neural/cpu/cpu_backend.hpp"
#include "neural/engine/trainer.hpp"
#include "neural/engine/training.hpp"
#include "pathsweep/core/error.hpp"

namespace pathsweep::neural {
namespace {

/// Records of 1 to 12 events, and one that fills a segment. Every event has a code of its own, so
/// that the distances between them do not tie.
EventLog trial_records(std::size_t longest) {
    EventLog log;
    for (std::size_t length = 1; length <= 12; ++length)
        log.offsets.push_back(log.offsets.back() + length);
    log.offsets.push_back(log.offsets.back() + longest);
    CategoricalVariable& codes = log.categorical.emplace_back();
    codes.vocabulary.resize(log.offsets.back());
    codes.codes.resize(log.offsets.back());
    std::iota(codes.codes.begin(), codes.codes.end(), 0);
    return log;
}

/// The task's own model and objective, on a schedule that is short and cannot diverge.
Options trial_options(Options options) {
    constexpr int kMostRows = 1024;  // the CPU has to take the same steps
    options.batch = std::min(options.batch, kMostRows / options.segment);
    options.steps = 4;  // a GPU runs two plainly, and replays the others from a graph
    options.learning_rate = 1e-5;
    options.warm_up = 0;
    options.decay = false;
    return options;
}

struct Outcome {
    std::vector<float> losses;
    std::vector<float> gradients;  ///< AdamW's running means
    /// Each weight's change times its gradient. AdamW takes full steps even where a gradient is
    /// only rounding, and those would differ between sound devices.
    std::vector<float> updates;
};

Outcome take_trial_steps(const Backend& backend, const Options& options, std::uint64_t seed) {
    const EventLog events = trial_records(options.segment);
    const std::array<Trainee, 2> bundle{{{&events, seed}, {&events, seed + 1}}};
    Trainer trainer(backend, options, bundle, std::array<TrainingState, 2>(), nullptr);
    const std::vector<TrainingState> before = trainer.states();
    const std::function<void()> take_step = backend.repeating([&] { trainer.take_step(); });
    for (int step = 0; step < options.steps; ++step) take_step();
    const std::vector<TrainingState> after = trainer.states();

    Outcome outcome;
    for (std::size_t model = 0; model < bundle.size(); ++model) {
        const TrainingState& state = after[model];
        std::ranges::copy(state.losses, std::back_inserter(outcome.losses));
        std::ranges::copy(state.means, std::back_inserter(outcome.gradients));
        for (std::size_t at = 0; at < state.weights.size(); ++at)
            outcome.updates.push_back((state.weights[at] - before[model].weights[at]) *
                                      state.means[at]);
    }
    return outcome;
}

/// NaN is close to nothing.
bool are_close(const std::vector<float>& found, const std::vector<float>& expected,
               double tolerance) {
    return found.size() == expected.size() &&
           at::tensor(found).dist(at::tensor(expected)).item<double>() <=
               tolerance * at::tensor(expected).norm().item<double>();
}

/// What differs from the CPU's by more than rounding, if anything.
std::optional<std::string> disagreement(const Backend& backend, const Options& options,
                                        std::uint64_t seed) {
    const Outcome found = take_trial_steps(backend, options, seed);
    const Outcome expected = take_trial_steps(CpuBackend(), options, seed);
    if (!are_close(found.losses, expected.losses, 1e-4)) return "losses";
    // Rounding can move one value across a ReLU's kink, so gradients get more room.
    if (!are_close(found.gradients, expected.gradients, 1e-2)) return "gradients";
    if (!are_close(found.updates, expected.updates, 1e-2)) return "updates of the weights";
    return std::nullopt;
}

void compare_with_cpu(const Backend& backend, const Options& options) {
    // Rarely, rounding decides which of a segment's distances is the longest, and so changes its
    // whole gradient. That would not happen again with other seeds, but a fault would.
    if (!disagreement(backend, trial_options(options), 1)) return;
    if (const auto what = disagreement(backend, trial_options(options), 3))
        throw DeviceFault("it disagrees with the CPU on the " + *what + " of four training steps");
}

/// Graphs and kernels' stacks take memory that LibTorch's allocator does not see. Only the text of
/// such an error is the same as the allocator's.
bool is_lack_of_memory(const std::exception& error) {
    return first_line(error).find("out of memory") != std::string::npos;
}

}  // namespace

std::string first_line(const std::exception& error) {
    const std::string text = error.what();
    return text.substr(0, text.find('\n'));
}

std::vector<Trained> train_guarded(const Backend& backend, std::span<const Trainee> bundle,
                                   const Options& options, Group* group) {
    if (options.precision != Precision::fp32) {
        throw InputError("method.precision", "a GPU trains in fp32 only",
                         "leave this key out, or use --device cpu");
    }
    try {
        compare_with_cpu(backend, options);
        return train_on(backend, bundle, options, group);
    } catch (const c10::Error& error) {
        if (!is_lack_of_memory(error)) throw DeviceFault(first_line(error));
        const char* const full =
            "the GPU is out of memory; lower method.batch or run.models_per_pass";
        if (group != nullptr) throw DeviceFault(full);
        throw std::runtime_error(full);
    }
}

}  // namespace pathsweep::neural
