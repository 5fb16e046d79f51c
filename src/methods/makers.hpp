#pragma once

#include <memory>

#include "pathsweep/methods/method.hpp"

namespace pathsweep::methods {

[[nodiscard]] std::unique_ptr<Method> make_codes();
[[nodiscard]] std::unique_ptr<Method> make_command();
[[nodiscard]] std::unique_ptr<Method> make_defrag();
[[nodiscard]] std::unique_ptr<Method> make_ghmm();
[[nodiscard]] std::unique_ptr<Method> make_hmm();
[[nodiscard]] std::unique_ptr<Method> make_lda();
[[nodiscard]] std::unique_ptr<Method> make_nmf();
[[nodiscard]] std::unique_ptr<Method> make_oracle();
[[nodiscard]] std::unique_ptr<Method> make_pca();
[[nodiscard]] std::unique_ptr<Method> make_random();
[[nodiscard]] std::unique_ptr<Method> make_segment();
[[nodiscard]] std::unique_ptr<Method> make_slices();
[[nodiscard]] std::unique_ptr<Method> make_w2v();

/// `first`, whose keys `method` has read, followed by segment's decoding of its stages.
[[nodiscard]] std::unique_ptr<Method> with_decoding(std::unique_ptr<Method> first,
                                                    options::Binder& method);

}  // namespace pathsweep::methods
