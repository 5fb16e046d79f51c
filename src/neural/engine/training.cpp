#include "neural/engine/training.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <string>

#include "neural/engine/trainer.hpp"

namespace pathsweep::neural {
namespace {

using Request = Checkpoints::Request;

constexpr std::size_t kMostCurvePoints = 1000;
constexpr int kStepsBetweenPolls = 16;

constexpr std::array<std::pair<const char*, std::vector<float> TrainingState::*>, 4> kStateParts{
    {{"weights", &TrainingState::weights},
     {"means", &TrainingState::means},
     {"squares", &TrainingState::squares},
     {"losses", &TrainingState::losses}}};

Matrix as_row(std::vector<float> values) {
    Matrix row;
    row.rows = 1;
    row.columns = values.size();
    row.values = std::move(values);
    return row;
}

void share(Group& group, std::vector<float>& values) {
    std::string bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
    group.broadcast(bytes);
    values.resize(bytes.size() / sizeof(float));
    std::ranges::copy(bytes, reinterpret_cast<char*>(values.data()));
}

TrainingState load_state(const Trainee& trainee, Group* group) {
    NamedMatrices saved =
        trainee.checkpoints != nullptr ? trainee.checkpoints->load() : NamedMatrices();
    TrainingState state;
    for (const auto& [name, part] : kStateParts) {
        state.*part = std::move(saved[name].values);
        if (group != nullptr) share(*group, state.*part);
    }
    return state;
}

void save_states(const Trainer& trainer, std::span<const Trainee> bundle) {
    std::vector<TrainingState> states = trainer.states();
    for (std::size_t model = 0; model < bundle.size(); ++model) {
        if (bundle[model].checkpoints == nullptr) continue;
        NamedMatrices saved;
        for (const auto& [name, part] : kStateParts)
            saved[name] = as_row(std::move(states[model].*part));
        bundle[model].checkpoints->save(saved);
    }
}

/// The most urgent request of any model, the same on every member.
Request poll(std::span<const Trainee> bundle, Group* group) {
    Request request = Request::carry_on;
    for (const Trainee& trainee : bundle) {
        if (trainee.checkpoints != nullptr)
            request = std::max(request, trainee.checkpoints->poll());
    }
    if (group == nullptr) return request;
    auto code = static_cast<float>(group->rank() == 0 ? request : Request::carry_on);
    group->sum({&code, 1});
    return static_cast<Request>(static_cast<int>(code));
}

bool all_finite(std::span<const float> values) {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

Trained finish(TrainingState state, const Matrix& scales) {
    if (!all_finite(state.losses) || !all_finite(state.weights)) {
        return {.failure =
                    "training diverged to values that are not finite; lower method.learning_rate"};
    }
    Trained trained;
    const std::size_t stride = (state.losses.size() - 1) / kMostCurvePoints + 1;
    for (std::size_t first = 0; first < state.losses.size(); first += stride) {
        const auto losses =
            std::span(state.losses).subspan(first, std::min(stride, state.losses.size() - first));
        trained.loss_curve.push_back(
            static_cast<float>(std::accumulate(losses.begin(), losses.end(), 0.0) / losses.size()));
    }
    trained.model["weights"] = as_row(std::move(state.weights));
    trained.model["numeric_scales"] = scales;
    return trained;
}

}  // namespace

std::vector<Trained> train_on(const Backend& backend, std::span<const Trainee> bundle,
                              const Options& options, Group* group) {
    std::vector<TrainingState> states;
    int step = options.steps;  // of the model that is furthest behind
    for (const Trainee& trainee : bundle) {
        states.push_back(load_state(trainee, group));
        step = std::min(step, static_cast<int>(states.back().losses.size()));
    }
    Trainer trainer(backend, options, bundle, states, group);
    const std::function<void()> take_step = backend.repeating([&] { trainer.take_step(); });
    while (step < options.steps) {
        const int end = std::min(step + kStepsBetweenPolls, options.steps);
        for (; step < end; ++step) take_step();
        for (const Trainee& trainee : bundle) {
            if (trainee.progress) trainee.progress(static_cast<double>(step) / options.steps);
        }
        // On a GPU or in a group, looking at the loss would cost a wait.
        const bool sees_loss = backend.device().is_cpu() && group == nullptr && bundle.size() == 1;
        if (step == options.steps ||
            (sees_loss && !std::isfinite(floats(trainer.losses())[step - 1])))
            break;
        const Request request = poll(bundle, group);
        if (request != Request::carry_on) save_states(trainer, bundle);
        if (request == Request::save_and_stop) throw Stopped();
    }
    states = trainer.states();
    std::vector<Trained> results;
    results.reserve(states.size());
    for (std::size_t model = 0; model < states.size(); ++model)
        results.push_back(finish(std::move(states[model]), trainer.scales(model)));
    return results;
}

}  // namespace pathsweep::neural
