#pragma once

#include <cstddef>
#include <vector>

#include "pathsweep/methods/method.hpp"

namespace pathsweep::inference {

/// The steps of fit() one by one: a method's own fit, its stages, and their pathway. A sweep takes
/// them singly, since tasks that differ only in a later step share the earlier ones.
/// The method is fitted on all patients but the held-out ones, and applied to those.
class Fitting {
public:
    /// `held_out` lists patients, ascending, and may be empty. `events` must outlive this.
    Fitting(const EventLog& events, std::vector<std::size_t> held_out);

    [[nodiscard]] const EventLog& fitted_events() const {
        return held_out_.empty() ? *events_ : fitted_events_;
    }

    /// This comes before all that follows.
    void fit(const methods::Method& method, const methods::Context& context);

    /// A method that leaves no model cannot be applied. Its held-out events are all in stage 0.
    [[nodiscard]] bool covers_everyone() const { return held_out_.empty() || !fit_.model.empty(); }

    /// Every event's stage. `variant` may differ from the fitted method in its clustering.
    [[nodiscard]] cluster::Clustering stages(const methods::Method& variant) const;
    /// The edges between those stages, by the variant's own rule unless `rule` names one.
    [[nodiscard]] Pathway pathway(const methods::Method& variant, const Labels& stages,
                                  const graph::Options& rule) const;
    /// A row for every event; no rows if the method gives labels.
    [[nodiscard]] Matrix embedding() const;

    /// Of the fitted events.
    [[nodiscard]] const methods::Fit& method_fit() const& { return fit_; }
    [[nodiscard]] methods::Fit method_fit() && { return std::move(fit_); }
    [[nodiscard]] const std::vector<std::size_t>& held_out() const { return held_out_; }

private:
    /// Interleaves `width` values an event back into the order of all events.
    template <class T>
    [[nodiscard]] std::vector<T> merge(const std::vector<T>& fitted, const std::vector<T>& applied,
                                       std::size_t width) const;

    const EventLog* events_;
    std::vector<std::size_t> held_out_;
    methods::Context context_;  ///< without what was lent for the fit alone
    EventLog fitted_events_;    ///< empty where nobody is held out
    methods::Fit fit_;
    methods::Output applied_;
};

}  // namespace pathsweep::inference
