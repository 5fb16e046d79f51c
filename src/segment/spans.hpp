#pragma once

#include <span>

#include "segment/model.hpp"

namespace pathsweep::segment {

/// How the events of one visit divide among stages. The chain gives a visit one stage. Each of its
/// events is in that stage, in that of the visit before or after, or in any stage, and its main
/// code says which.
struct Spans {
    Rows codes;  ///< main codes x stages, in proportion to P(code | stage). Empty if no visit spans
    float to_neighbours = 0;  ///< the share of events in the stage before or after
    float to_any = 0;

    /// Without `to_any`, a step with only one main code is left whole.
    [[nodiscard]] bool applies_to(const EventLog& events, const Step& step) const;
};

/// Estimates by EM, with the visits' stages held fixed. A code is taken to spill over only if it
/// turns up in a stage mainly at that stage's edges.
[[nodiscard]] Spans learn_spans(const EventLog& events, const Steps& steps, const Counts& counts);

/// From events whose stage is known; the others have kUnknownStage.
[[nodiscard]] Spans count_spans(const EventLog& events, const Steps& steps, const Labels& known,
                                Index stages);

/// The probability of each stage for one event. `chances` are the steps' posteriors.
[[nodiscard]] Eigen::ArrayXf event_chances(const Spans& spans, const Steps& steps,
                                           const Matrix& chances, std::size_t step,
                                           std::int32_t code);

}  // namespace pathsweep::segment
