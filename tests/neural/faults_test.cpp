// A device that goes wrong must be told from a task that does.
#include "neural/engine/faults.hpp"

#include <gmock/gmock.h>

#include "neural/backends.hpp"
#include "pathsweep/synthetic/generator.hpp"

namespace pathsweep::neural {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Options kOneStep{
    .width = 24, .heads = 4, .encoder_layers = 1, .decoder_layers = 1, .batch = 4, .steps = 1};

void train_small(const Backend& backend, const Options& options = kOneStep,
                 Group* group = nullptr) {
    const EventLog events = synthetic::generate({.patients = 20}, 1).events;
    const Trainee trainee{&events, 1};
    ASSERT_EQ(train_guarded(backend, {&trainee, 1}, options, group).at(0).failure, "");
}

/// Passes each launch through `spoil`, which may change it, throw, or return false to drop it.
class Faulty : public WarpsOnHost {
public:
    explicit Faulty(std::function<bool(Kernel&)> spoil) : spoil_(std::move(spoil)) {}

    void launch(const Kernel& kernel) const override {
        if (Kernel spoilt = kernel; spoil_(spoilt)) WarpsOnHost::launch(spoilt);
    }

private:
    std::function<bool(Kernel&)> spoil_;
};

auto disagrees_on(const std::string& what) {
    return ThrowsMessage<DeviceFault>(HasSubstr("disagrees with the CPU on the " + what));
}

using SoundDevice = OnEachBackend;
INSTANTIATE_TEST_SUITE_P(Backends, SoundDevice, testing::ValuesIn(backend_names()),
                         name_of_backend);

TEST_P(SoundDevice, PassesTheComparisonWithEachObjective) {
    for (const Objective objective :
         {Objective::stlo, Objective::con, Objective::mse, Objective::simcse, Objective::barlow}) {
        Options options = kOneStep;
        options.objective = objective;
        train_small(backend(), options);
    }
}

TEST_P(SoundDevice, PassesTheComparisonWithEachPreset) {
    if (GetParam() != "cuda") GTEST_SKIP() << "too slow, or the CPU against itself";
    for (const Preset preset : {Preset::fast, Preset::paper, Preset::paper_mimic}) {
        Options options = preset_options(preset);
        options.steps = 1;
        train_small(backend(), options);
    }
}

TEST(Comparison, CatchesWrongGradients) {
    const Faulty device([](Kernel& it) { return !std::holds_alternative<ActivateBackward>(it); });
    EXPECT_THAT([&] { train_small(device); }, disagrees_on(""));
}

TEST(Comparison, CatchesAFaultThatOnlyTheTasksShapeMeets) {
    const Faulty device([](Kernel& kernel) {
        auto* attention = std::get_if<Attention>(&kernel);
        if (attention != nullptr && attention->heads == 3) attention->window = 1;
        return true;
    });
    train_small(device);
    Options three_heads = kOneStep;
    three_heads.heads = 3;
    EXPECT_THAT([&] { train_small(device, three_heads); }, disagrees_on("losses"));
}

TEST(Comparison, CatchesAWrongOptimiser) {
    const Faulty device([](Kernel& kernel) {
        if (auto* tick = std::get_if<Tick>(&kernel)) tick->schedule.learning_rate *= 1.03;
        return true;
    });
    EXPECT_THAT([&] { train_small(device); }, disagrees_on("updates"));
}

TEST(Comparison, CatchesAGraphThatDoesNotReplay) {
    struct Stuck : WarpsOnHost {
        [[nodiscard]] std::function<void()> repeating(std::function<void()> step) const override {
            return [step, calls = 0]() mutable {
                if (++calls <= 3) step();
            };
        }
    };
    EXPECT_THAT([] { train_small(Stuck()); }, disagrees_on("losses"));
}

/// Sound for the comparison's two models, but not for a bundle of one.
Faulty failing_with(const std::string& error) {
    return Faulty([error](Kernel& kernel) {
        const auto* adam = std::get_if<Adam>(&kernel);
        TORCH_CHECK(adam == nullptr || adam->models > 1, error);
        return true;
    });
}

TEST(Errors, OfTheDeviceAreItsFault) {
    EXPECT_THAT([] { train_small(failing_with("CUDA error: uncorrectable ECC error\nadvice")); },
                ThrowsMessage<DeviceFault>(testing::StrEq("CUDA error: uncorrectable ECC error")));
}

TEST(Errors, OfMemoryAreAFaultOnlyInAGroup) {
    const Faulty device = failing_with("CUDA out of memory. Tried to allocate 2 GiB");
    EXPECT_THAT([&] { train_small(device); },
                testing::AllOf(ThrowsMessage<std::runtime_error>(HasSubstr("models_per_pass")),
                               testing::Not(testing::Throws<DeviceFault>())));
    GroupOfOne alone;
    EXPECT_THROW(train_small(device, kOneStep, &alone), DeviceFault);
}

#ifdef PATHSWEEP_CUDA
/// Makes an illegal access among replayed steps, after which CUDA refuses all work.
void train_twice_on_a_breaking_gpu() {
    const EventLog events = synthetic::generate({.patients = 20}, 1).events;
    Options options = kOneStep;
    options.steps = 1000;
    for (int attempt = 0; attempt < 2; ++attempt) {
        try {
            const std::unique_ptr<Backend> gpu = make_cuda_backend(0);
            const Trainee trainee{&events, 1, nullptr, [&](double) { gpu->launch(Adam{1, 64}); }};
            (void)train_guarded(*gpu, {&trainee, 1}, options, nullptr);
        } catch (const DeviceFault& fault) {
            std::fprintf(stderr, "fault %d: %s\n", attempt, fault.what());
        }
    }
    std::_Exit(0);
}

TEST(RealGpu, ReportsAnIllegalAccessAsItsFault) {
    if (gpu_count() == 0) GTEST_SKIP() << "this machine lacks a GPU";
    GTEST_FLAG_SET(death_test_style, "threadsafe");  // a fork cannot use its parent's CUDA
    EXPECT_EXIT(train_twice_on_a_breaking_gpu(), testing::ExitedWithCode(0),
                "fault 0: .*illegal memory access.*fault 1: ");
}

TEST(RealGpu, TrainsOnAfterALackOfMemory) {
    if (gpu_count() == 0) GTEST_SKIP() << "this machine lacks a GPU";
    const EventLog events = synthetic::generate({.patients = 20}, 1).events;
    const std::vector<Trainee> bundle(64, {&events, 1});
    const Options too_large{.batch = 65'536, .steps = 3};  // 1,000 GB in all
    EXPECT_THAT([&] { (void)train_guarded(*make_cuda_backend(0), bundle, too_large, nullptr); },
                ThrowsMessage<std::runtime_error>(HasSubstr("out of memory")));
    train_small(*make_cuda_backend(0));
}
#endif

}  // namespace
}  // namespace pathsweep::neural
