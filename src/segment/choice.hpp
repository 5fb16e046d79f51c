#pragma once

#include "segment/reading.hpp"
#include "segment/spans.hpp"

namespace pathsweep::segment {

/// The stages that a fit has settled on.
struct Choice {
    Corpus corpus;
    Steps sample;  ///< the part of the corpus that `fit` is of
    Candidate fit;
    Spans spans;
    Labels pins;                 ///< as in Guide
    std::vector<double> scores;  ///< of the best fits found with 1, 2, ... stages; may be empty
};

/// Finds stages without a guide (docs/segment.md).
[[nodiscard]] Choice choose_stages(const EventLog& events, std::span<const std::size_t> patients,
                                   const Options& options, const Run& run);

/// The part of the steps that a search reads.
[[nodiscard]] Steps search_sample(const Steps& steps, const Options& options, const Run& run);

/// Each event's stage by its main code.
[[nodiscard]] Labels pinned_events(const EventLog& events, const Labels& pins);

}  // namespace pathsweep::segment
