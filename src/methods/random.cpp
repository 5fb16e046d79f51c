#include "pathsweep/core/random.hpp"

#include "methods/makers.hpp"

namespace pathsweep::methods {
namespace {

/// The floor of every table: each event gets any stage, all equally likely.
class RandomLabels final : public Method {
public:
    Traits declare(options::Binder& method) override {
        method.add("max_stages", max_stages_, "Without a stage count, draws one from 2 to this")
            .at_least(2)
            .at_most(1000);
        return {.seconds = seconds_per_event(1e-8)};
    }

    [[nodiscard]] Fit fit(const EventLog& events, const Context& context) const override {
        Random random(derive_seed(context.seed, "stage count"));
        Matrix count(1, 1);
        count(0, 0) = context.stage_count.value_or(2 + random.below(max_stages_ - 1));
        const NamedMatrices model{{"stage_count", count}};
        return {.output = apply(model, events, context).output, .model = model};
    }

    [[nodiscard]] Fit apply(const NamedMatrices& model, const EventLog& events,
                            const Context& context) const override {
        const auto count = static_cast<std::size_t>(model.at("stage_count")(0, 0));
        Random random(derive_seed(context.seed, "random labels"));
        Labels labels(events.event_count());
        for (std::int32_t& label : labels) label = static_cast<std::int32_t>(random.below(count));
        return {std::move(labels)};
    }

private:
    int max_stages_ = 12;
};

}  // namespace

std::unique_ptr<Method> make_random() { return std::make_unique<RandomLabels>(); }

}  // namespace pathsweep::methods
