#include "segment/labelled.hpp"

#include <algorithm>
#include <array>

#include "segment/moves.hpp"

namespace pathsweep::segment {
namespace {

/// With the stages known, passes only share out the repeats and the background.
constexpr int kKnownPasses = 4;

using Votes = std::array<float, kMostStages>;

Votes votes_in(const Step& step, const Labels& of_events) {
    Votes votes{};
    for (std::size_t event = step.first_event; event < step.end_event; ++event) {
        if (of_events[event] != kUnknownStage) ++votes[of_events[event]];
    }
    return votes;
}

}  // namespace

Steps with_known_stages(Steps steps, const Labels& of_events) {
    for (Step& step : steps.about) {
        const Votes votes = votes_in(step, of_events);
        const auto* most = std::ranges::max_element(votes);
        step.known_stage = *most > 0 ? most - votes.begin() : kUnknownStage;
    }
    return steps;
}

Candidate from_labels(const Steps& steps, const Labels& of_events, Index stages,
                      const Parts& parts) {
    Matrix shares(steps.size(), stages);
    for (std::size_t step = 0; step < steps.size(); ++step) {
        auto row = baselines::view(shares).row(step);
        std::copy_n(votes_in(steps.about[step], of_events).begin(), stages, row.begin());
        row = (row + 1e-3F) / (row + 1e-3F).sum();
    }
    return from_posteriors(steps, shares, parts);
}

Candidate fit_known_stages(const Steps& steps, const Labels& of_events, Index stages,
                           const Parts& parts) {
    Candidate fit = from_labels(steps, of_events, stages, parts);
    improve(with_known_stages(steps, of_events), fit, kKnownPasses);
    return fit;
}

Labels event_stages(const EventLog& events, const Steps& steps, const Counts& counts) {
    const Labels of_steps = baselines::strongest(posteriors(steps, counts));
    Labels stages(events.event_count(), kUnknownStage);
    for (std::size_t index = 0; const Step& step : steps.about) {
        std::fill(stages.begin() + step.first_event, stages.begin() + step.end_event,
                  of_steps[index++]);
    }
    return stages;
}

}  // namespace pathsweep::segment
