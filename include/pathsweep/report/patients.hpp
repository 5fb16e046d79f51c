#pragma once

#include <cstddef>
#include <vector>

#include "pathsweep/publish/automata.hpp"
#include "pathsweep/publish/pathway.hpp"
#include "pathsweep/report/output_folder.hpp"
#include "pathsweep/study/findings.hpp"

/// Files about single patients. They are made from the records, and go under private/ alone.
namespace pathsweep::report {

/// Each event's stage, with its probability if there are any, in the input's order.
void write_labels(OutputFolder& folder, const EventLog& events, const Labels& stages,
                  const std::vector<float>& probabilities, int threads = 1);

/// A sequence index plot of a sample of the records, some records' timelines, and a page with both.
/// `exact` is the exact summary of the same stages.
void write_sequences(OutputFolder& folder, const EventLog& events, const Labels& stages,
                     const publish::PathwaySummary& exact);

/// Each patient's group and target, or why they were left out; and one trajectory of the cohort as
/// an NFA and as a DFA. `exact` is the study's exact summary.
void write_patients(OutputFolder& folder, const EventLog& events, const automata::Study& study,
                    const publish::AutomataSummary& exact, std::size_t trajectory);

/// private/stays.csv and private/patients.csv.
void write_stays_and_patients(OutputFolder& folder, const cohort::Cohort& cohort,
                              const Labels& stages, const study::Findings& findings,
                              const publish::PathwaySummary& exact, int threads = 1);

}  // namespace pathsweep::report
