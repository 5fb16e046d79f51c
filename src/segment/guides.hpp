#pragma once

#include "segment/choice.hpp"

namespace pathsweep::segment {

/// Makes the pins' stages the first of `choice`, and fits the others around them.
void apply_pins(const EventLog& events, const Labels& pins, Choice& choice);

/// Learns the examples' stages from them and from the other patients together.
[[nodiscard]] Choice learn_from_examples(const EventLog& events,
                                         std::span<const std::size_t> patients, const Guide& guide,
                                         const Options& options, const Run& run);

}  // namespace pathsweep::segment
