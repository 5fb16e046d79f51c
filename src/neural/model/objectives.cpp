#include "neural/model/objectives.hpp"

#include <ATen/TensorOperators.h>

namespace pathsweep::neural {
namespace {

constexpr double kTemperature = 0.05;
constexpr double kRedundancyWeight = 0.005;

Tensor unit_rows(const Tensor& rows) {
    return rows * rows.square().sum(2, true).add(1e-12).rsqrt();
}

Tensor standard_columns(const Tensor& rows, const Tensor& present) {
    const Tensor count = present.sum(1, true);
    const Tensor centred = (rows - (rows * present).sum(1, true) / count) * present;
    return centred * (centred.square().sum(1, true) / count).add(1e-5).rsqrt();
}

Tensor present_rows(const Pass& pass) {
    return pass.batch.holds_event().to(at::kFloat).unsqueeze(2);
}

/// No kernel writes the padding, and whatever it holds must not reach LibTorch's operations.
Tensor with_zero_padding(const Pass& pass, const Tensor& rows) {
    return rows.masked_fill(pass.batch.holds_event().logical_not().unsqueeze(2), 0);
}

/// The rows of every member's shard. Gradients flow to this member's alone.
Tensor whole_batch(const Pass& pass, const Options& options, const Sharding& sharding,
                   const Tensor& rows) {
    if (sharding.members == 1) return rows;
    const Tensor own =
        pass.backend.zeros({rows.size(0), Index{options.batch} * options.segment, rows.size(2)})
            .scatter(1, pass.batch.slots().unsqueeze(2).expand_as(rows), rows);
    const Tensor all = own.detach().clone();
    sharding.sum(all);
    return all + (own - own.detach());
}

/// An objective that compares two dropout passes, by statistics of the whole batch.
Tensor two_view_loss(const Model& model, Pass& pass, const Options& options,
                     const Sharding& sharding, const Tensor& vectors) {
    const auto view = [&] {
        return whole_batch(pass, options, sharding,
                           with_zero_padding(pass, model.encode(pass, vectors)));
    };
    const Tensor first = view();
    const Tensor second = view();
    const Tensor present = whole_batch(pass, options, sharding, present_rows(pass));
    const Tensor loss =
        (options.objective == Objective::simcse ? simcse : barlow_twins)(first, second, present);
    // Each member holds the whole loss, but only its own part of the gradient.
    return loss - loss.detach() * (1 - 1.0 / sharding.members);
}

Tensor reconstruction_loss(const Pass& pass, const Sharding& sharding, const Tensor& decoded,
                           const Tensor& vectors) {
    const Tensor count = present_rows(pass).sum({1, 2});
    if (sharding.members > 1) sharding.sum(count);
    // A target that could move would be met by making all events alike.
    return with_zero_padding(pass, decoded - vectors.detach()).square().mean(2).sum(1) / count;
}

}  // namespace

Tensor stlo(const Pass& pass, const Tensor& rows, StloTerms terms) {
    const BatchView batch = pass.batch.view();
    const Tensor distances = pass.new_rows(1);
    const Tensor pulls = pass.new_rows(1);
    const Tensor losses = pass.backend.empty({batch.models, batch.segment_count});
    pass.backend.launch(StepDistances{batch, rows.size(2), values(rows), values(distances)});
    pass.backend.launch(Stlo{batch, terms, values(distances), values(losses), values(pulls)});
    return record(losses, {rows}, [=, &pass](const Tensor& gradient) -> std::vector<Tensor> {
        const Tensor for_rows = pass.new_rows(rows.size(2));
        pass.backend.launch(StloBackward{batch, rows.size(2), values(rows), values(pulls),
                                         values(gradient), values(for_rows)});
        return {for_rows};
    });
}

Tensor simcse(const Tensor& first, const Tensor& second, const Tensor& present) {
    const Tensor similarities =
        unit_rows(first).div(kTemperature).bmm(unit_rows(second).transpose(1, 2));
    const Tensor own_shares =
        (similarities + (present.transpose(1, 2) - 1) * 1e4).log_softmax(2).diagonal(0, 1, 2);
    return -(own_shares * present.squeeze(2)).sum(1) / present.sum({1, 2});
}

Tensor barlow_twins(const Tensor& first, const Tensor& second, const Tensor& present) {
    const Tensor correlations = standard_columns(first, present)
                                    .transpose(1, 2)
                                    .bmm(standard_columns(second, present) / present.sum(1, true));
    const Tensor diagonal = correlations.diagonal(0, 1, 2);
    const Tensor redundancy = correlations.square().sum({1, 2}) - diagonal.square().sum(1);
    return diagonal.sub(1).square().sum(1).add(redundancy, kRedundancyWeight);
}

Tensor batch_loss(const Model& model, Pass& pass, const Options& options,
                  const Sharding& sharding) {
    using enum Objective;
    const Objective objective = options.objective;
    const Tensor vectors = model.vectorise(pass);
    if (objective == simcse || objective == barlow)
        return two_view_loss(model, pass, options, sharding, vectors);

    const Tensor encoded = model.encode(pass, vectors);
    if (objective == con) return neural::stlo(pass, encoded, {.con = true}).sum(1) / options.batch;

    const Tensor decoded = model.decode(pass, vectors, encoded);
    if (objective == mse) return reconstruction_loss(pass, sharding, decoded, vectors);

    Tensor losses = neural::stlo(
        pass, decoded, {.clo = objective != sep, .sep = objective != clo, .eta = options.eta});
    if (objective == stlo) losses = losses + neural::stlo(pass, encoded, {.con = true});
    return losses.sum(1) / options.batch;
}

}  // namespace pathsweep::neural
