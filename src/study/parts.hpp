#pragma once

#include "pathsweep/study/findings.hpp"

// The steps of analyse().
namespace pathsweep::study {

/// Fills in `path_of_record` and `examples`.
void number_paths(const cohort::People& people, const Stays& stays, Routes& routes);

/// Fills in the rest. Without `by_group`, everyone is counted together.
void count_routes(const cohort::People& people, const Stays& stays, const Groups& groups,
                  bool by_group, int stages, Routes& routes);

[[nodiscard]] std::vector<std::vector<StageTimes>> time_stages(const cohort::Cohort& cohort,
                                                               const inference::Result& result,
                                                               const Findings& findings,
                                                               int threads);
[[nodiscard]] std::vector<std::vector<WaitTimes>> time_waits(const cohort::Cohort& cohort,
                                                             const Groups& groups);
[[nodiscard]] std::vector<CodeValues> describe_values(const EventLog& events, const Labels& stages);

[[nodiscard]] std::vector<Characteristic> describe_baseline(const cohort::Cohort& cohort,
                                                            const Groups& groups);

}  // namespace pathsweep::study
