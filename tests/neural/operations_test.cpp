// Each fused operation against its plain reference, in values and gradients, on each back end.
#include <gtest/gtest.h>

#include "neural/backends.hpp"
#include "neural/cpu/vector_form.hpp"
#include "neural/reference.hpp"
#include "pathsweep/core/random.hpp"

namespace pathsweep::neural {
namespace {

/// Written so that a NaN fails.
void expect_close(const Tensor& actual, const Tensor& expected, const char* what) {
    ASSERT_EQ(actual.numel(), expected.numel()) << what;
    const double error =
        (actual.cpu().to(at::kDouble).flatten() - expected.flatten()).abs().max().item<double>();
    EXPECT_LE(error, 1e-4 * expected.abs().max().item<double>() + 1e-7) << what;
}

/// Records of 1 to 12 events, with two codes and a number, each of them sometimes missing.
EventLog mixed_log() {
    Random random(3);
    EventLog log{
        .categorical = {{.vocabulary = {"a", "b", "c", "d", "e"}}, {.vocabulary = {"x", "y"}}},
        .numeric = {{}}};
    for (const std::size_t length : {8, 1, 3, 12, 2, 4, 1, 8, 6})
        log.offsets.push_back(log.offsets.back() + length);
    for (std::size_t event = 0; event < log.event_count(); ++event) {
        for (CategoricalVariable& variable : log.categorical) {
            variable.codes.push_back(
                static_cast<int>(random.below(variable.vocabulary.size() + 1)) - 1);
        }
        log.numeric[0].values.push_back(
            random.chance(0.3) ? NAN : static_cast<float>(70 + 9 * random.normal()));
    }
    return log;
}

// The presets' shapes, and others that take the narrow lanes and the remainders.
const std::vector<Options> kShapes{
    {.encoder_layers = 2, .decoder_layers = 2},
    {.width = 128, .encoder_layers = 1, .decoder_layers = 1, .window = 2},
    {.width = 256,
     .heads = 32,
     .feed_forward = 16,
     .encoder_layers = 1,
     .decoder_layers = 1,
     .segment = 4},
    {.width = 24,
     .heads = 4,
     .feed_forward = 144,
     .encoder_layers = 1,
     .decoder_layers = 1,
     .window = 20,
     .positions = Positions::absolute},
    {.width = 21,
     .heads = 3,
     .feed_forward = 7,
     .encoder_layers = 1,
     .decoder_layers = 1,
     .window = 20,
     .segment = 4},
    {.width = 48, .heads = 12, .encoder_layers = 1, .decoder_layers = 1},
    {.width = 32,
     .heads = 32,
     .encoder_layers = 1,
     .decoder_layers = 1,
     .window = 0,
     .positions = Positions::none}};

/// A model whose weights are all away from their starting values, with one batch.
struct Trial {
    const Backend& backend;
    Options options;
    EventLog events = mixed_log();
    ScaledLog log{&events, numeric_scales(events)};
    Corpus corpus{backend, {&log, 1}};
    Model model{backend, options, corpus.tables};
    Tensor weights =
        (at::tensor(model.layout.starting_values(1)) + 0.1 * at::randn({model.layout.count()}))
            .unsqueeze(0)
            .to(backend.device());
    Tensor gradients = backend.zeros(weights.sizes());
    Array<Clock> clock = backend.upload(std::vector<Clock>{{.dropout_seed = 5}});
    Pass pass{.backend = backend,
              .corpus = corpus,
              .batch = piece_with_context(backend, events, 0, events.event_count(), 0).batch,
              .weights = values(weights),
              .gradients = values(gradients),
              .dropout = {.clocks = clock.data(), .rate = 0.2F}};
    Reference reference{pass, events, weights};
    std::vector<std::pair<Tensor, Tensor>> inputs;

    /// The same values as packed floats and as padded doubles.
    std::pair<Tensor, Tensor> input(double deviation = 1) {
        const Tensor drawn = deviation * at::randn({pass.batch.row_count, options.width});
        inputs.emplace_back(drawn.unsqueeze(0).to(backend.device()).clone().requires_grad_(),
                            drawn.to(at::kDouble).requires_grad_());
        return {inputs.back().first, reference.pad(inputs.back().second)};
    }

    void expect_same(const Tensor& fused, Tensor plain) {
        if (plain.dim() == 3) plain = reference.unpad(plain);
        expect_close(fused, plain, "values");
        const Tensor pull = at::randn(fused.sizes());
        fused.backward(pull.to(backend.device()));
        pass.weight_gradients.finish();
        plain.backward(pull.to(at::kDouble).view_as(plain));
        for (const auto& [packed, precise] : inputs)
            expect_close(packed.grad(), precise.grad(), "input gradients");
        expect_close(gradients, reference.weight_gradients(), "weight gradients");
    }
};

class Fused : public OnEachBackend {
protected:
    void for_each_shape(const std::function<void(Trial&)>& check) {
        at::manual_seed(1);
        for (const Options& shape : kShapes) {
            SCOPED_TRACE(testing::Message() << "width " << shape.width);
            Trial trial{backend(), shape};
            check(trial);
        }
    }
};

INSTANTIATE_TEST_SUITE_P(Backends, Fused, testing::ValuesIn(backend_names()), name_of_backend);

TEST_P(Fused, RunsOnTheChosenInstructionSet) {
    EXPECT_TRUE(backend().has_warps() || GetParam() == hwy::TargetName(vector_form().target));
}

TEST_P(Fused, Vectoriser) {
    for_each_shape([](Trial& trial) {
        trial.expect_same(trial.model.vectorise(trial.pass),
                          trial.reference.vectorise(trial.model.vectorise, trial.events));
    });
}

TEST_P(Fused, WindowedAttention) {
    for_each_shape([](Trial& trial) {
        const AttentionBlock& block = trial.model.encoder[0].attention;
        const auto [packed, padded] = trial.input();
        trial.expect_same(block(trial.pass, packed, packed),
                          trial.reference.attention(block, padded, padded));
    });
}

TEST_P(Fused, CrossAttentionWithoutTheDiagonal) {
    for_each_shape([](Trial& trial) {
        const AttentionBlock& block = trial.model.decoder[0].cross_attention;
        const auto [packed, padded] = trial.input();
        const auto [packed_memory, padded_memory] = trial.input(4);
        trial.expect_same(block(trial.pass, packed, packed_memory),
                          trial.reference.attention(block, padded, padded_memory));
    });
}

TEST_P(Fused, FeedForward) {
    for_each_shape([](Trial& trial) {
        const FeedForwardBlock& block = trial.model.encoder[0].feed_forward;
        const auto [packed, padded] = trial.input();
        trial.expect_same(block(trial.pass, packed), trial.reference.feed_forward(block, padded));
    });
}

// The widths put the longest distance on both sides of zeta.
TEST_P(Fused, EachStloTerm) {
    for (const StloTerms terms : {StloTerms{.clo = true}, StloTerms{.sep = true},
                                  StloTerms{.sep = true, .eta = 3}, StloTerms{.con = true}}) {
        for_each_shape([&](Trial& trial) {
            const auto [packed, padded] = trial.input();
            trial.expect_same(stlo(trial.pass, packed, terms).mean(),
                              trial.reference.stlo(padded, terms));
        });
    }
}

TEST_P(Fused, StloOfEqualVectorsHasNoGradient) {
    for_each_shape([](Trial& trial) {
        const Tensor rows = trial.pass.new_rows(trial.options.width).fill_(1).requires_grad_();
        const Tensor loss = stlo(trial.pass, rows, {.clo = true, .sep = true, .con = true}).mean();
        loss.backward();
        EXPECT_FLOAT_EQ(loss.item<float>(), 7.0F / 9);  // sep is 1 for the 7 records with a step
        EXPECT_TRUE(rows.grad().eq(0).all().item<bool>());
    });
}

TEST_P(Fused, WholeLoss) {
    for_each_shape([](Trial& trial) {
        trial.options.batch = static_cast<int>(trial.events.patient_count());
        trial.expect_same(batch_loss(trial.model, trial.pass, trial.options, {}),
                          trial.reference.stlo_loss(trial.model, trial.events));
    });
}

// Depths and row counts beyond one tile, which the small batches above do not reach. The second
// model's padding holds NaN, which must reach no result.
void check_linear_maps(const Backend& backend, bool in_bf16) {
    const std::vector<std::int32_t> used_rows{515, 77};
    for (const auto& [inputs, outputs] :
         {std::pair(300, 80), std::pair(67, 129), std::pair(16, 48), std::pair(320, 80)}) {
        Layout layout;
        const Linear map(layout, inputs, outputs);
        const Tensor weights = at::randn({2, layout.count()}, backend.device());
        const Tensor gradients = backend.zeros(weights.sizes());
        const Corpus none(backend, {});
        Batch batch = padded_batch(backend, 2, 1, 515);
        batch.starts = backend.upload<std::int32_t>({0, used_rows[0], 0, used_rows[1]});
        Pass pass{backend, none, batch, values(weights), values(gradients), {}, in_bf16};
        const Tensor input = pass.new_rows(inputs).normal_();
        const Tensor pull = pass.new_rows(outputs).normal_();
        for (const Tensor& rows : {input, pull}) rows[1].slice(0, used_rows[1]).fill_(NAN);
        const Tensor output = map.forward(pass, input);
        const Tensor for_input = map.backward(pass, input, pull);
        pass.weight_gradients.finish();
        for (const int model : {0, 1}) {
            const auto used = [&](const Tensor& rows) {
                return rows[model].slice(0, 0, used_rows[model]).cpu().to(at::kDouble);
            };
            const auto part = [&](const Tensor& buffer, Weight weight) {
                return buffer[model]
                    .narrow(0, weight.offset, weight.rows * weight.columns)
                    .view({weight.rows, weight.columns})
                    .cpu()
                    .to(at::kDouble);
            };
            const auto factor = [&](const Tensor& exact) {
                return in_bf16 ? exact.to(at::kBFloat16).to(at::kDouble) : exact;
            };
            const Tensor matrix = factor(part(weights, map.matrix));
            const Tensor left = factor(used(input));
            expect_close(used(output), left.mm(matrix) + part(weights, map.bias), "values");
            expect_close(used(for_input), factor(used(pull)).mm(matrix.t()), "input gradients");
            expect_close(part(gradients, map.matrix), left.t().mm(factor(used(pull))), "matrix");
            expect_close(part(gradients, map.bias), used(pull).sum(0), "bias");
        }
    }
}

TEST_P(Fused, LinearMapOfManyRows) { check_linear_maps(backend(), false); }

TEST_P(Fused, LinearMapInBf16) {
    if (backend().has_warps()) GTEST_SKIP() << "only a CPU has this";
    check_linear_maps(backend(), true);
}

// The sixth step is past the end, where a model must stand still.
TEST_P(Fused, AdamWFollowsItsSchedule) {
    const Schedule schedule{
        .steps = 5, .learning_rate = 0.06, .warm_up = 0.4, .decay = true, .weight_decay = 0.1};
    const Tensor buffers = backend().zeros({6, 1, 48});
    const Tensor weights = buffers[0].normal_();
    const Tensor gradients = buffers[1];
    const Array<Clock> clock = backend().upload(std::vector<Clock>(1));
    const Array<AdamRates> rates = backend().upload(std::vector<AdamRates>(1));
    Tensor expected = weights.cpu().to(at::kDouble);
    Tensor mean = at::zeros_like(expected);
    Tensor square = at::zeros_like(expected);
    int step = 0;
    for (const double rate : {0.03, 0.06, 0.06, 0.04, 0.02, 0.0}) {
        gradients.normal_()[0][0] = 0;
        mean = 0.9 * mean + 0.1 * gradients.cpu();
        square = 0.98 * square + 0.02 * gradients.cpu().square();
        const Tensor spread = (square / (1 - std::pow(0.98, ++step))).sqrt() + 1e-9;
        expected = expected * (1 - rate * 0.1) - rate * mean / (1 - std::pow(0.9, step)) / spread;
        backend().launch(
            Tick{1, schedule, values(buffers[4]), values(buffers[5]), clock.data(), rates.data()});
        backend().launch(Adam{1, 48, rates.data(), values(weights), values(gradients),
                              values(buffers[2]), values(buffers[3])});
        expect_close(weights, expected, "weights");
        EXPECT_FALSE(gradients.any().item<bool>());
    }
}

// The bounds are five standard errors.
TEST_P(Fused, DropoutIsIndependentAndTheSameOnEveryBackend) {
    const auto mask = [](const Backend& where, Clock clock, std::uint32_t site, float rate) {
        return kept_by(where, {where.upload(std::vector{clock}).data(), site, rate}, 4096, 64)
            .flatten();
    };
    const Tensor kept = mask(backend(), {}, 0, 0.2F);
    EXPECT_NEAR(kept.mean().item<double>(), 0.8, 0.004);
    for (const Tensor& other :
         {kept.roll(1), kept.roll(16), kept.roll(64), mask(backend(), {}, 1, 0.2F),
          mask(backend(), {.step = 1}, 0, 0.2F), mask(backend(), {.dropout_seed = 77}, 0, 0.2F)}) {
        EXPECT_NEAR((kept * other).mean().item<double>(), 0.64, 0.007);
    }
    EXPECT_TRUE(mask(backend(), {}, 0, 0).all().item<bool>());
    EXPECT_TRUE(kept.equal(mask(WarpsOnHost(), {}, 0, 0.2F)));
}

/// Two views of 40 rows, and the same with 3 rows of padding.
struct Views {
    Tensor first = at::randn({40, 6}, at::kDouble);
    Tensor second = first + at::randn({40, 6});
    Tensor present = (at::arange(43) < 40).to(at::kFloat).view({1, 43, 1});

    static Tensor padded(const Tensor& rows) {
        return at::cat({rows.to(at::kFloat), at::randn({3, 6})}).unsqueeze(0);
    }
};

TEST(Objectives, SimCseIsCrossEntropyOverCosines) {
    at::manual_seed(1);
    const auto [first, second, present] = Views();
    const Tensor cosines = at::cosine_similarity(first.unsqueeze(1), second.unsqueeze(0), 2);
    expect_close(simcse(Views::padded(first), Views::padded(second), present),
                 at::cross_entropy_loss(cosines / 0.05, at::arange(40)), "loss");
}

TEST(Objectives, BarlowTwinsWeighsPearsonCorrelations) {
    at::manual_seed(1);
    const auto [first, second, present] = Views();
    const Tensor correlations =
        at::cat({first, second}, 1).t().corrcoef().slice(0, 0, 6).slice(1, 6);
    const Tensor weights = at::full({6, 6}, 0.005).fill_diagonal_(1);
    expect_close(barlow_twins(Views::padded(first), Views::padded(second), present),
                 ((correlations - at::eye(6)).square() * weights).sum(), "loss");
}

}  // namespace
}  // namespace pathsweep::neural
