#pragma once

#include "pathsweep/options/binder.hpp"

namespace pathsweep::neural {

enum class Preset { paper, paper_mimic, fast };
enum class Positions { relative, absolute, none };
enum class Objective { stlo, clo, sep, con, mse, simcse, barlow };
enum class Precision { fp32, bf16 };

/// The defaults are the `paper` preset.
struct Options {
    int width = 64;
    int heads = 16;
    int feed_forward = 64;
    int encoder_layers = 4;
    int decoder_layers = 4;
    int window = 5;
    Positions positions = Positions::relative;

    Objective objective = Objective::stlo;
    double eta = 20;
    int segment = 8;
    int batch = 64;
    int steps = 30'000;
    double dropout = 0.2;
    double learning_rate = 1e-4;
    double warm_up = 0;
    bool decay = false;
    double weight_decay = 0.01;
    Precision precision = Precision::fp32;
};

[[nodiscard]] Options preset_options(Preset preset);

/// Roughly: the weights outside the vectoriser, and the values that a step keeps for its backward
/// pass.
[[nodiscard]] double weight_count(const Options& options);
[[nodiscard]] double activation_count(const Options& options);

void declare(options::Binder& method, Options& defrag);

}  // namespace pathsweep::neural
