#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "pathsweep/baselines/sequences.hpp"

namespace pathsweep::baselines {

struct Word2VecOptions {
    Window document{.before = 2, .after = 1};
    int dimensions = 10;
    int window = 5;  ///< tokens on each side that predict a token, within its document
    int epochs = 20;
    double learning_rate = 0.025;  ///< falls linearly to almost zero
    double subsample = 1e-3;       ///< tokens above about this share are thinned; 0 keeps all
    std::stop_token stop;
};

struct Word2Vec {
    Matrix vectors;         ///< tokens x dimensions
    Matrix output_vectors;  ///< tokens x dimensions: what a context is scored against
};

/// CBOW with five negative samples (Mikolov et al. 2013), on each event's document in turn.
[[nodiscard]] Word2Vec fit_word2vec(const Sequences& sequences, const Word2VecOptions& options,
                                    std::uint64_t seed);

/// Events x dimensions: the vector of each event's first variable. Where that is missing, the mean
/// vector of the event's document.
[[nodiscard]] Matrix event_vectors(const Sequences& sequences, const Matrix& vectors,
                                   Window document);

}  // namespace pathsweep::baselines
