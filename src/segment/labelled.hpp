#pragma once

#include "segment/model.hpp"

// Between the stages of events and those of steps.
namespace pathsweep::segment {

/// `steps`, in which a step's stage is known if that of any of its events is: the commonest.
[[nodiscard]] Steps with_known_stages(Steps steps, const Labels& of_events);

/// A start for improve() from the stages of some events. It leaves the other steps open.
[[nodiscard]] Candidate from_labels(const Steps& steps, const Labels& of_events, Index stages,
                                    const Parts& parts);

/// The model that explains the known stages best, with the others filled in around them.
[[nodiscard]] Candidate fit_known_stages(const Steps& steps, const Labels& of_events, Index stages,
                                         const Parts& parts);

/// Each event's likeliest stage; kUnknownStage for one outside the steps.
[[nodiscard]] Labels event_stages(const EventLog& events, const Steps& steps, const Counts& counts);

}  // namespace pathsweep::segment
