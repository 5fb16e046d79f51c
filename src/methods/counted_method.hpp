#pragma once

#include "pathsweep/baselines/sequences.hpp"
#include "pathsweep/methods/method.hpp"

namespace pathsweep::methods {

/// A method that labels tokenised events, and needs a number of stages to do it. Where none is
/// given, it tries one count after another and keeps the labels with the greatest evidence.
/// In a large log the counts are fitted to a sample, and judged on all.
class CountedMethod : public Method {
public:
    [[nodiscard]] Fit fit(const EventLog& events, const Context& context) const final;
    [[nodiscard]] Fit apply(const NamedMatrices& model, const EventLog& events,
                            const Context& context) const final;

protected:
    [[nodiscard]] virtual Traits declare_model(options::Binder& method) = 0;
    [[nodiscard]] virtual Matrix codebook_of(const EventLog& events) const {
        return baselines::make_codebook(events);
    }
    /// The context's stage count is set, and the output is labels below it.
    [[nodiscard]] virtual Fit fit_count(const baselines::Sequences& sequences,
                                        const Context& context) const = 0;
    [[nodiscard]] virtual Labels label(const NamedMatrices& model,
                                       const baselines::Sequences& sequences) const = 0;

private:
    [[nodiscard]] Traits declare(options::Binder& method) final;
    [[nodiscard]] Fit fit_best_count(const baselines::Sequences& all, const Context& context) const;

    int max_stages_ = 20;
};

}  // namespace pathsweep::methods
