#include <algorithm>

#include "methods/makers.hpp"

namespace pathsweep::methods {
namespace {

/// A floor that reads no code: each record is cut into parts with equal numbers of events.
class EqualSlices final : public Method {
public:
    Traits declare(options::Binder& method) override {
        method.add("slices", slices_, "The parts of each record, where no stage count is known")
            .at_least(1)
            .at_most(1000);
        return {.seconds = seconds_per_event(1e-8), .always_told_stage_count = true};
    }

    [[nodiscard]] Fit fit(const EventLog& events, const Context& context) const override {
        Matrix count(1, 1);
        count(0, 0) = context.stage_count.value_or(slices_);
        const NamedMatrices model{{"stage_count", count}};
        return {.output = apply(model, events, context).output, .model = model};
    }

    [[nodiscard]] Fit apply(const NamedMatrices& model, const EventLog& events,
                            const Context& /*context*/) const override {
        const auto count = static_cast<std::size_t>(model.at("stage_count")(0, 0));
        Labels labels(events.event_count());
        for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
            const EventRange record = events.record(patient);
            // Events that tie on time have no order, so a visit goes whole to its middle's slice.
            for (const auto [first, end] : events.visits(record)) {
                const std::size_t slice =
                    count * (first + end - 2 * record.begin) / (2 * record.size());
                std::fill(labels.begin() + first, labels.begin() + end, slice);
            }
        }
        return {std::move(labels)};
    }

private:
    int slices_ = 4;
};

}  // namespace

std::unique_ptr<Method> make_slices() { return std::make_unique<EqualSlices>(); }

}  // namespace pathsweep::methods
