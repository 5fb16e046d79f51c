#pragma once

#include <vector>

#include "pathsweep/cohort/cohort.hpp"
#include "pathsweep/inference/inference.hpp"
#include "pathsweep/mimic/cohort.hpp"
#include "pathsweep/publish/automata.hpp"
#include "pathsweep/publish/mimic.hpp"
#include "pathsweep/publish/pathway.hpp"
#include "pathsweep/publish/rule.hpp"
#include "pathsweep/study/findings.hpp"

/// From an exact result to what is shown of it. This is the only module that knows the privacy
/// rule.
namespace pathsweep::publish {

struct PathwayPublication : Publication<PathwaySummary> {
    /// The shared copy's names of the stages, for a model to keep. They hold exact counts.
    std::vector<StageName> names;
    study::Findings findings;  ///< exact, for the tables of single patients
};

/// `result` is of the cohort's events. The time taken is linear in those.
[[nodiscard]] PathwayPublication publish(const cohort::Cohort& cohort,
                                         const inference::Result& result, const Rule& rule = {},
                                         const Control& control = {});

/// The study alone, exactly. A stage that came without a name is called by its number.
[[nodiscard]] StudySummary exact_study(const cohort::Cohort& cohort,
                                       const inference::Result& result);

/// `events` are those that the study was made from.
[[nodiscard]] Publication<AutomataSummary> publish(const EventLog& events,
                                                   const automata::Study& study,
                                                   const Rule& rule = {},
                                                   const Control& control = {});

[[nodiscard]] Publication<MimicSummary> publish(const mimic::Cohort& cohort, const Rule& rule = {});

/// The same error, with the closest or the commonest of the codes that may be shown.
[[nodiscard]] InputError with_hint(const cohort::UnknownCode& error, const Rule& rule = {});

}  // namespace pathsweep::publish
