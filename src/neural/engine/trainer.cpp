#include "neural/engine/trainer.hpp"

#include <ATen/ops/zeros.h>

#include <algorithm>
#include <stdexcept>

#include "pathsweep/core/random.hpp"

namespace pathsweep::neural {
namespace {

std::vector<ScaledLog> scaled_logs(std::span<const Trainee> bundle) {
    std::vector<ScaledLog> logs;
    for (const Trainee& trainee : bundle)
        logs.push_back({trainee.events, numeric_scales(*trainee.events)});
    return logs;
}

std::span<float> model_row(const Tensor& on_host, std::size_t model) {
    return {values(on_host)[static_cast<Index>(model)], static_cast<std::size_t>(on_host.size(1))};
}

}  // namespace

Trainer::Trainer(const Backend& backend, const Options& options, std::span<const Trainee> bundle,
                 std::span<const TrainingState> states, Group* group)
    : backend_(backend),
      options_(options),
      group_(group),
      models_(std::ssize(bundle)),
      logs_(scaled_logs(bundle)),
      corpus_(backend, logs_),
      model_(backend, options, corpus_.tables),
      rates_(backend.upload(std::vector<AdamRates>(models_))),
      gradients_(backend.zeros({models_, model_.layout.count()})) {
    Index last_segment = options.batch;
    if (group != nullptr) {
        if (group->size() > options.batch) {
            throw std::runtime_error(
                "a batch has fewer samples than there are ranks to share it; "
                "lower run.ranks_per_task or raise method.batch");
        }
        sharding_ = {group->size(), backend.group_sum(*group)};
        first_segment_ = Index{options.batch} * group->rank() / group->size();
        last_segment = Index{options.batch} * (group->rank() + 1) / group->size();
    }
    batch_ = padded_batch(backend, models_, last_segment - first_segment_, options.segment);
    segments_ = backend.upload(std::vector<Segment>(models_ * batch_.segment_count));
    restore(bundle, states);
}

void Trainer::restore(std::span<const Trainee> bundle, std::span<const TrainingState> states) {
    for (Tensor* buffer : {&weights_, &means_, &squares_}) *buffer = at::zeros(gradients_.sizes());
    history_ = at::zeros({models_, options_.steps});
    std::vector<Clock> clocks;
    for (std::size_t model = 0; model < bundle.size(); ++model) {
        const Trainee& trainee = bundle[model];
        const TrainingState& state = states[model];
        const Layout& own = own_layouts_.emplace_back(
            Model(backend_, options_, table_sizes(*trainee.events)).layout);
        const auto place = [&](const std::vector<float>& source, const Tensor& buffer) {
            if (std::ssize(source) != own.count() || std::ssize(state.losses) > options_.steps) {
                throw std::runtime_error("the checkpoint is of another model");
            }
            Layout::copy(own, source, model_.layout, model_row(buffer, model));
        };
        if (state.weights.empty()) {
            place(own.starting_values(derive_seed(trainee.seed, "weights")), weights_);
        } else {
            place(state.weights, weights_);
            place(state.means, means_);
            place(state.squares, squares_);
        }
        // A group's histories are summed, so only one member keeps the past.
        if (first_segment_ == 0)
            std::ranges::copy(state.losses, model_row(history_, model).begin());
        clocks.push_back(
            {.batch_seed = derive_seed(trainee.seed, "batches"),
             .dropout_seed = derive_seed(trainee.seed, "dropout"),
             .first_patient = corpus_.first_patients[model],
             .patient_count = static_cast<std::int64_t>(trainee.events->patient_count()),
             .step = static_cast<std::int32_t>(state.losses.size())});
    }
    for (Tensor* buffer : {&weights_, &means_, &squares_, &history_})
        *buffer = buffer->to(backend_.device());
    clocks_ = backend_.upload(clocks);
}

Tensor Trainer::find_gradients() {
    const Sample sample{.batch = batch_.view(),
                        .segments = {segments_.data(), batch_.segment_count},
                        .clocks = clocks_.data(),
                        .offsets = corpus_.offsets.data(),
                        .first_segment = first_segment_,
                        .room = options_.segment};
    backend_.launch(sample);
    backend_.launch(Pack{sample});
    Batch batch = batch_;
    // One model on a CPU needs no fixed shape, so LibTorch's operations are spared the padding too.
    if (models_ == 1 && !backend_.has_warps()) batch.row_count = *sample.batch.used_rows()[0];
    Pass pass{.backend = backend_,
              .corpus = corpus_,
              .batch = batch,
              .weights = values(weights_),
              .gradients = values(gradients_),
              .dropout = {.clocks = clocks_.data(), .rate = static_cast<float>(options_.dropout)},
              .in_bf16 = options_.precision == Precision::bf16};
    const Tensor losses = batch_loss(model_, pass, options_, sharding_);
    losses.sum().backward();
    pass.weight_gradients.finish();
    if (sharding_.sum) sharding_.sum(gradients_);
    return losses.detach();
}

void Trainer::take_step() {
    const Tensor losses = find_gradients();
    const Schedule schedule{options_.steps, options_.learning_rate, options_.warm_up,
                            options_.decay, options_.weight_decay};
    backend_.launch(
        Tick{models_, schedule, values(losses), values(history_), clocks_.data(), rates_.data()});
    backend_.launch(Adam{models_, weights_.size(1), rates_.data(), values(weights_),
                         values(gradients_), values(means_), values(squares_)});
}

std::vector<TrainingState> Trainer::states() const {
    const Tensor weights = weights_.cpu();
    const Tensor means = means_.cpu();
    const Tensor squares = squares_.cpu();
    const Tensor history = history_.cpu().clone();
    const Array<Clock> clocks{clocks_.bytes.cpu()};
    if (group_ != nullptr)
        group_->sum({floats(history), static_cast<std::size_t>(history.numel())});

    std::vector<TrainingState> states;
    for (std::size_t model = 0; model < own_layouts_.size(); ++model) {
        const auto own = [&](const Tensor& buffer) {
            std::vector<float> target(own_layouts_[model].count());
            Layout::copy(model_.layout, model_row(buffer, model), own_layouts_[model], target);
            return target;
        };
        const std::span<float> losses = model_row(history, model).first(clocks.data()[model].step);
        states.push_back({own(weights), own(means), own(squares), {losses.begin(), losses.end()}});
    }
    return states;
}

}  // namespace pathsweep::neural
