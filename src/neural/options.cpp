#include "pathsweep/neural/options.hpp"

#include <fmt/format.h>

#include "neural/kernels/arguments.hpp"

namespace pathsweep::neural {
namespace {

constexpr double kMostStepBytes = 16e9;

void declare_model(options::Binder& method, Options& defrag) {
    method.add("width", defrag.width, "Values in an event's encoding").at_least(2).at_most(1024);
    method.add("heads", defrag.heads, "Attention heads; multiples of 16 are fastest").at_least(1);
    method.add("feed_forward", defrag.feed_forward, "Width of the feed-forward layers")
        .at_least(1)
        .at_most(4096);
    method.add("encoder_layers", defrag.encoder_layers, "Layers of the encoder")
        .at_least(1)
        .at_most(64);
    method.add("decoder_layers", defrag.decoder_layers, "Layers of the decoder")
        .at_least(1)
        .at_most(64);
    method.add("window", defrag.window, "Events on each side that an encoder layer attends to")
        .at_least(0)
        .at_most(1'000'000);
    method.add_choice("positions", defrag.positions,
                      {{"relative", Positions::relative},
                       {"absolute", Positions::absolute},
                       {"none", Positions::none}},
                      "How attention learns of the order of events");
    if (defrag.width % defrag.heads != 0) {
        method.reject(
            method.given("heads") != nullptr ? "heads" : "width",
            fmt::format("{} heads cannot share width {} equally", defrag.heads, defrag.width),
            fmt::format("choose a divisor of {} for method.heads, or change method.width",
                        defrag.width));
    } else if (defrag.width / defrag.heads > kMostHeadWidth) {
        method.reject(method.given("heads") != nullptr ? "heads" : "width",
                      fmt::format("{} heads at width {} would have more than {} values each",
                                  defrag.heads, defrag.width, kMostHeadWidth),
                      "raise method.heads, or lower method.width");
    }
}

void declare_training(options::Binder& method, Options& defrag) {
    method.add_choice("objective", defrag.objective,
                      {{"stlo", Objective::stlo},
                       {"clo", Objective::clo},
                       {"sep", Objective::sep},
                       {"con", Objective::con},
                       {"mse", Objective::mse},
                       {"simcse", Objective::simcse},
                       {"barlow", Objective::barlow}},
                      "What training minimises; clo, sep and con are STLO's terms alone");
    method.add("eta", defrag.eta, "The scale of STLO's sep term; higher weakens it").above(0);
    method.add("segment", defrag.segment, "Consecutive events in a training sample")
        .at_least(2)
        .at_most(1024);
    method.add("batch", defrag.batch, "Samples in a step").at_least(1).at_most(65'536);
    method.add("steps", defrag.steps, "Training steps").at_least(1).at_most(10'000'000);
    method.add("dropout", defrag.dropout, "Share of values dropped in training")
        .at_least(0)
        .at_most(0.9);
    method.add("learning_rate", defrag.learning_rate, "AdamW's highest step size").above(0);
    method.add("warm_up", defrag.warm_up, "Share of the steps over which the step size rises")
        .at_least(0)
        .below(1);
    method.add("decay", defrag.decay, "Whether the step size then falls linearly to zero");
    method.add("weight_decay", defrag.weight_decay, "AdamW's weight decay").at_least(0);
    method
        .add_choice("precision", defrag.precision,
                    {{"fp32", Precision::fp32}, {"bf16", Precision::bf16}},
                    "Of the factors in training's products; bf16 is faster on the newest CPUs")
        .neutral_at({"fp32"});

    const double bytes = sizeof(float) * activation_count(defrag);
    if (bytes > kMostStepBytes) {
        method.reject(
            "batch",
            fmt::format("a step of {} samples of {} events would need {:.0f} GB", defrag.batch,
                        defrag.segment, bytes / 1e9),
            fmt::format("lower method.batch or method.segment until it needs at most {} GB",
                        kMostStepBytes / 1e9));
    }
}

}  // namespace

Options preset_options(Preset preset) {
    if (preset == Preset::paper) return {};
    if (preset == Preset::paper_mimic) {
        return {
            .width = 128, .encoder_layers = 8, .decoder_layers = 8, .batch = 128, .steps = 50'000};
    }
    return {.width = 256,
            .heads = 32,
            .feed_forward = 16,
            .encoder_layers = 2,
            .decoder_layers = 1,
            .eta = 100,
            .segment = 4,
            .batch = 32,
            .steps = 500,
            .learning_rate = 1.5e-4,
            .warm_up = 0.1,
            .decay = true};
}

double weight_count(const Options& options) {
    const double attentions = options.encoder_layers + 2.0 * options.decoder_layers;
    const double layers = options.encoder_layers + options.decoder_layers;
    return (3 * attentions * options.width + 2 * layers * options.feed_forward) * options.width;
}

double activation_count(const Options& options) {
    const double attentions = options.encoder_layers + 2.0 * options.decoder_layers;
    const double layers = options.encoder_layers + options.decoder_layers;
    const double each_event =
        7 * attentions * options.width + layers * (2 * options.width + options.feed_forward);
    return each_event * options.batch * options.segment;
}

void declare(options::Binder& method, Options& defrag) {
    declare_model(method, defrag);
    declare_training(method, defrag);
}

}  // namespace pathsweep::neural
