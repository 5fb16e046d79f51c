#pragma once

#include "pathsweep/cohort/lines.hpp"
#include "pathsweep/methods/method.hpp"

namespace pathsweep::methods {

/// Each main code is a stage. Where events have ends, each line of therapy's regimen is.
class CodesMethod final : public Method {
public:
    [[nodiscard]] const cohort::EraRules& era_rules() const { return rules_; }

    [[nodiscard]] Fit fit(const EventLog& events, const Context& context) const override;
    [[nodiscard]] Fit apply(const NamedMatrices& model, const EventLog& events,
                            const Context& context) const override;

private:
    Traits declare(options::Binder& method) override;

    cohort::EraRules rules_;
};

}  // namespace pathsweep::methods
