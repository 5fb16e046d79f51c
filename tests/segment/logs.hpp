#pragma once

#include <numeric>

#include "baselines/logs.hpp"
#include "pathsweep/graph/graph.hpp"
#include "pathsweep/segment/segment.hpp"
#include "segment/steps.hpp"

namespace pathsweep::segment {

/// Builds timed records, event by event, with their true stages.
class Cohort {
public:
    Labels truth;

    void next_patient() { records_.emplace_back(); }

    void add(int stage, int code, double gap = 1) {
        times_.push_back(records_.back().empty() ? 0 : times_.back() + gap);
        records_.back().push_back(code);
        truth.push_back(stage);
    }

    [[nodiscard]] EventLog events() const {
        EventLog log = log_of(records_);
        log.times = times_;
        log.time_scale = TimeScale::number;
        return log;
    }

private:
    std::vector<std::vector<std::int32_t>> records_;
    std::vector<double> times_;
};

/// Adds a column that has one code for each `size` main codes.
inline void add_groups_of_codes(EventLog& events, int size) {
    CategoricalVariable groups = events.categorical[0];
    for (std::int32_t& code : groups.codes) code /= size;
    events.categorical.push_back(groups);
}

/// Every patient's, visit by visit, with a token for each code.
inline Steps steps_of(const EventLog& events, float usual_gap = 0) {
    std::vector<std::size_t> patients(events.patient_count());
    std::iota(patients.begin(), patients.end(), 0);
    Reading reading{.usual_gap = usual_gap};
    for (std::size_t code = 0; code < events.categorical[0].vocabulary.size(); ++code)
        reading.codebook.push_back({.value = static_cast<float>(code)});
    return make_steps(events, reading, patients);
}

inline Labels stages_of(const EventLog& events, const Run& run = {}, const Options& options = {},
                        const Guide& guide = {}) {
    return decode(fit(events, options, run, guide).model, events).labels;
}

inline Pathway pathway_of(const EventLog& events, const Labels& stages) {
    return graph::infer_pathway(events, stages, {.rule = graph::Rule::evidence});
}

}  // namespace pathsweep::segment
