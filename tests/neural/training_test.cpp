// Bundles, groups and checkpoints must not change what a model learns.
#include "neural/engine/training.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/tensor.h>
#include <gmock/gmock.h>

#include <barrier>
#include <thread>

#include "neural/backends.hpp"
#include "neural/engine/trainer.hpp"
#include "pathsweep/synthetic/generator.hpp"

namespace pathsweep::neural {
namespace {

constexpr Options kSmall{.width = 32,
                         .heads = 8,
                         .feed_forward = 16,
                         .encoder_layers = 1,
                         .decoder_layers = 1,
                         .batch = 7,
                         .steps = 40,
                         .learning_rate = 1e-3,
                         .warm_up = 0.1,
                         .decay = true};
constexpr std::array kObjectives{Objective::stlo, Objective::mse, Objective::simcse,
                                 Objective::barlow};

/// Logs that differ in their variables and vocabularies, each with its own seed.
class Bundle {
public:
    Bundle() {
        for (const int vocabulary : {30, 100, 7, 50}) {
            const int variables = vocabulary == 7 ? 3 : 1 + vocabulary / 50 % 2;
            logs_.push_back(synthetic::generate({.patients = 40,
                                                 .vocabulary = vocabulary,
                                                 .zipf = 1,
                                                 .variables = variables,
                                                 .min_events = 1},
                                                1)
                                .events);
        }
        for (const EventLog& log : logs_) trainees.push_back({&log, trainees.size()});
    }

    [[nodiscard]] std::span<const Trainee> only(std::size_t model) const {
        return {&trainees[model], 1};
    }

    std::vector<Trainee> trainees;

private:
    std::vector<EventLog> logs_;
};

double relative_error(const Tensor& found, const Tensor& expected) {
    return found.cpu().sub(expected.cpu()).norm().div(expected.cpu().norm()).item<double>();
}

// Adam takes full steps along gradients that are pure rounding, such as those of the keys' bias
// and, with Barlow Twins, of the encodings' offset. So models are compared by centred encodings.
void expect_alike(const Trained& found, const Trained& expected, const EventLog& events,
                  const Options& options) {
    const auto centred = [&](const Trained& trained) {
        const Tensor rows =
            at::tensor(encode(events, options, trained.model, 1).values).view({-1, options.width});
        return rows.sub(rows.mean(0));
    };
    ASSERT_EQ(found.failure, "");
    EXPECT_LT(relative_error(at::tensor(found.loss_curve), at::tensor(expected.loss_curve)), 1e-4);
    EXPECT_LT(relative_error(centred(found), centred(expected)), 2e-4);
}

class MemoryCheckpoints : public Checkpoints {
public:
    NamedMatrices load() override { return saved_; }
    Request poll() override { return request; }
    void save(const NamedMatrices& state) override { saved_ = state; }

    Request request = Request::save_and_stop;

private:
    NamedMatrices saved_;
};

/// Runs `work` on each member of a group of threads.
void as_group(int size, const std::function<void(Group&)>& work) {
    struct Shared {
        std::barrier<> meeting;
        std::vector<std::vector<float>> offers;
        std::string message;
    } shared{std::barrier<>(size), std::vector<std::vector<float>>(size), {}};

    struct Member : Group {
        Member(Shared& all, int index) : shared(all), own(index) {}
        [[nodiscard]] int rank() const override { return own; }
        [[nodiscard]] int size() const override { return static_cast<int>(shared.offers.size()); }
        void sum(std::span<float> values) override {
            shared.offers[own].assign(values.begin(), values.end());
            shared.meeting.arrive_and_wait();
            std::ranges::fill(values, 0);
            for (const auto& offer : shared.offers)
                std::ranges::transform(values, offer, values.begin(), std::plus());
            shared.meeting.arrive_and_wait();
        }
        void broadcast(std::string& bytes) override {
            if (own == 0) shared.message = bytes;
            shared.meeting.arrive_and_wait();
            bytes = shared.message;
            shared.meeting.arrive_and_wait();
        }
        Shared& shared;
        int own;
    };
    std::vector<std::jthread> threads(size);
    for (int rank = 0; rank < size; ++rank) {
        threads[rank] = std::jthread([&, rank] {
            Member member(shared, rank);
            work(member);
        });
    }
}

using Steps = OnEachBackend;
INSTANTIATE_TEST_SUITE_P(Backends, Steps, testing::ValuesIn(backend_names()), name_of_backend);

// The single trainings have no padding, so this also shows that padding reaches no result.
TEST_P(Steps, FourModelsAPassMatchFourSingleTrainings) {
    const Bundle bundle;
    for (const Objective objective : kObjectives) {
        Options options = kSmall;
        options.objective = objective;
        options.steps = 8;
        const std::vector<Trained> together =
            train_on(backend(), bundle.trainees, options, nullptr);
        for (std::size_t model = 0; model < together.size(); ++model) {
            expect_alike(together[model], train(bundle.only(model), options, {}, nullptr)[0],
                         *bundle.trainees[model].events, options);
        }
    }
}

TEST_P(Steps, AModelThatDivergesHarmsNoOther) {
    Bundle bundle;
    const std::vector<Trained> expected = train_on(backend(), bundle.trainees, kSmall, nullptr);
    NamedMatrices poisoned{{"weights", expected[1].model.at("weights")}};
    std::ranges::fill(poisoned["weights"].values, NAN);
    poisoned["means"] = poisoned["squares"] = poisoned["weights"];
    MemoryCheckpoints checkpoints;
    checkpoints.save(poisoned);
    checkpoints.request = Checkpoints::Request::carry_on;
    bundle.trainees[1].checkpoints = &checkpoints;

    const std::vector<Trained> found = train_on(backend(), bundle.trainees, kSmall, nullptr);
    EXPECT_THAT(found[1].failure, testing::HasSubstr("diverged"));
    for (const int model : {0, 2, 3}) EXPECT_EQ(found[model].model, expected[model].model);
}

// Only one model resumes, so it also finishes before the others.
TEST_P(Steps, AResumedModelEndsWithTheSameBits) {
    Bundle bundle;
    const std::vector<Trained> expected = train_on(backend(), bundle.trainees, kSmall, nullptr);
    MemoryCheckpoints checkpoints;
    bundle.trainees[2].checkpoints = &checkpoints;
    EXPECT_THROW((void)train_on(backend(), bundle.trainees, kSmall, nullptr), Stopped);
    EXPECT_EQ(checkpoints.load().at("losses").columns, 16);

    checkpoints.request = Checkpoints::Request::save;
    const std::vector<Trained> found = train_on(backend(), bundle.trainees, kSmall, nullptr);
    for (std::size_t model = 0; model < found.size(); ++model) {
        EXPECT_EQ(found[model].model, expected[model].model);
        EXPECT_EQ(found[model].loss_curve, expected[model].loss_curve);
    }
}

// On a GPU this runs NCCL.
TEST_P(Steps, AGroupOfOneChangesNothing) {
    GroupOfOne alone;
    const Bundle bundle;
    EXPECT_EQ(train_on(backend(), bundle.only(0), kSmall, &alone)[0].model,
              train_on(backend(), bundle.only(0), kSmall, nullptr)[0].model);
}

/// Notes what one step of a preset would launch, and runs none of it.
struct CountedStep : WarpsOnHost {
    explicit CountedStep(Preset preset) {
        const Bundle bundle;
        Trainer(*this, preset_options(preset), bundle.only(0), std::vector<TrainingState>(1),
                nullptr)
            .take_step();
    }
    void launch(const Kernel& kernel) const override {
        ++launches;
        if (std::visit([](const auto& it) { return it.extent().columns > 1; }, kernel))
            narrowest_access = std::min(narrowest_access, bytes_in_access(kernel));
    }
    void multiply(const Product& /*product*/) const override { ++launches; }
    void add_weight_gradients(std::span<const WeightGradient> /*jobs*/) const override {
        ++launches;
    }

    mutable int launches = 0;
    mutable Index narrowest_access = 1024;
};

// Launching costs a GPU more than running one model's kernels does. LibTorch adds about 15 more.
TEST(Launches, OfAPaperStepAreFew) { EXPECT_EQ(CountedStep(Preset::paper).launches, 175); }

// A GPU's memory moves 64 bytes at a time, so less would waste some of them.
TEST(Launches, ReadAndWriteRowsInCoalescedPieces) {
    for (const Preset preset : {Preset::fast, Preset::paper, Preset::paper_mimic})
        EXPECT_EQ(CountedStep(preset).narrowest_access, 64);
}

TEST(Backends, UseOneThreadAndLeaveTheCallersSettingAlone) {
    at::set_num_threads(3);
    {
        const CpuBackend backend;
        EXPECT_EQ(at::get_num_threads(), 1);
        std::jthread([] { EXPECT_EQ(at::get_num_threads(), 3); }).join();
    }
    EXPECT_EQ(at::get_num_threads(), 3);
    at::set_num_threads(1);
}

// Neither 2 nor 3 divides the batch of 7.
TEST(Groups, FindTheGradientsOfOneRank) {
    const Bundle bundle;
    for (const Objective objective : kObjectives) {
        for (const std::size_t models : {1, 4}) {
            Options options = kSmall;
            options.objective = objective;
            const auto gradients = [&](Group* group) {
                const CpuBackend backend;
                Trainer trainer(backend, options, std::span(bundle.trainees).first(models),
                                std::vector<TrainingState>(models), group);
                const Tensor losses = trainer.find_gradients().clone();
                if (group != nullptr) backend.group_sum (*group)(losses);
                return std::pair(losses, trainer.gradients());
            };
            const auto expected = gradients(nullptr);
            for (const int size : {2, 3}) {
                as_group(size, [&](Group& group) {
                    const auto found = gradients(&group);
                    EXPECT_LT(relative_error(found.first, expected.first), 1e-5);
                    EXPECT_LT(relative_error(found.second, expected.second), 1e-4);
                });
            }
        }
    }
}

TEST(Groups, StopTogetherAndResumeWithTheSameBits) {
    const Bundle bundle;
    MemoryCheckpoints checkpoints;
    as_group(2, [&](Group& group) {
        Trainee trainee = bundle.trainees[0];
        const Trained expected = train({&trainee, 1}, kSmall, {}, &group)[0];
        if (group.rank() == 0) trainee.checkpoints = &checkpoints;
        for (int stop = 0; stop < 2; ++stop)
            EXPECT_THROW((void)train({&trainee, 1}, kSmall, {}, &group), Stopped);
        const Trained found = train({&trainee, 1}, kSmall, {}, &group)[0];
        EXPECT_EQ(found.model, expected.model);
        EXPECT_EQ(found.loss_curve, expected.loss_curve);
    });
}

}  // namespace
}  // namespace pathsweep::neural
