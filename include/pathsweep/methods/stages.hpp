#pragma once

#include "pathsweep/cluster/cluster.hpp"
#include "pathsweep/methods/method.hpp"

namespace pathsweep::methods {

/// Each event's stage: a fit's own labels, or its embedding clustered as the method says.
/// Stages are numbered from 0 without gaps, by the mean relative position of their events in the
/// records.
[[nodiscard]] cluster::Clustering find_stages(const Method& method, const Fit& fit,
                                              const EventLog& events, const Context& context);

/// Turns a method's output for other patients into the stages of its fit.
struct StageKey {
    int stage_count = 0;
    /// For a method that gives points, those of some of the fit's events. Otherwise it has no rows.
    Matrix examples;
    /// The stage of each example, or of each of the method's own labels.
    Labels stages;

    /// A point takes the stage of the nearest examples. Labels that no event of the fit had form
    /// one further stage.
    [[nodiscard]] Labels stages_of(const Output& output, int threads) const;
};

/// `stages` are what find_stages made of `output`.
[[nodiscard]] StageKey make_stage_key(const Output& output, const Labels& stages);

}  // namespace pathsweep::methods
