#include "pathsweep/segment/segment.hpp"

#include <algorithm>
#include <utility>

#include "methods/makers.hpp"
#include "pathsweep/methods/stages.hpp"

namespace pathsweep::methods {
namespace {

constexpr const char* kVersion = "2";

/// A method whose model is segment's.
class Decoder : public Method {
public:
    [[nodiscard]] Fit apply(const NamedMatrices& model, const EventLog& events,
                            const Context& context) const final {
        return labelled({.model = model}, events, context);
    }

protected:
    /// `fit` with the output of its model.
    static Fit labelled(Fit fit, const EventLog& events, const Context& context) {
        segment::Decoding decoding = segment::decode(fit.model, events, context.threads);
        fit.output = std::move(decoding.labels);
        fit.probabilities = std::move(decoding.probabilities);
        return fit;
    }
};

class Segment final : public Decoder {
    Traits declare(options::Binder& method) override {
        method.add("coarsen", options_.coarsen,
                   "Prefer broad stages where the records have no natural number of them");
        segment::Breadth& breadth = options_.breadth;
        method
            .add("resolution", breadth.resolution,
                 "Higher values give smaller communities of codes")
            .at_least(0.01)
            .at_most(100);
        method
            .add("observations", breadth.observations,
                 "The most independent observations in a record")
            .at_least(1);
        method
            .add("return_penalty", breadth.return_penalty,
                 "The cost in nats of going back to a broad stage")
            .at_least(0.01)
            .at_most(20);
        method
            .add("least_share", breadth.least_share,
                 "The share of the whole gain that a broad stage must add")
            .at_least(0)
            .at_most(1);
        method
            .add("entropy_share", breadth.entropy_share,
                 "Higher values keep a large stage from being divided")
            .at_least(0)
            .at_most(1);
        method.add("search_steps", options_.search_steps, "Time steps sampled for the search")
            .at_least(100)
            .at_most(300'000);
        segment::Parts& parts = options_.parts;
        method.add("stays", parts.stays, "Learn each stage's law of stay lengths");
        method.add("repeats", parts.repeats, "Let an event copy the one before");
        method.add("background", parts.background, "Learn a law of codes that all stages share");
        method.add("gaps", parts.gaps, "Learn each stage's gaps between visits");
        method.add("leave_out", parts.leave_out, "Fit each record with the others' code counts");
        method.add("doubt", parts.doubt, "The cost in nats of an event with an uncertain stage")
            .at_least(0)
            .at_most(10);
        const auto seconds = [this](std::size_t events) {
            return 4e-5 * std::min<std::size_t>(events, options_.search_steps) + 5e-7 * events;
        };
        return {.seconds = seconds,
                .version = kVersion,
                .edge_rule = graph::Rule::evidence,
                .usual_checks = 2,
                .takes_guide = true};
    }

    [[nodiscard]] Fit fit(const EventLog& events, const Context& context) const override {
        segment::Fit found = segment::fit(events, options_,
                                          {.stages = context.stage_count,
                                           .seed = context.seed,
                                           .patient_share = context.patient_share,
                                           .threads = context.threads,
                                           .progress = context.progress},
                                          context.guide != nullptr ? *context.guide : Guide());
        return labelled({.loss_curve = std::move(found.loss_curve),
                         .model = std::move(found.model),
                         .levels = std::move(found.levels)},
                        events, context);
    }

    segment::Options options_;
};

class Decoded final : public Decoder {
public:
    explicit Decoded(std::unique_ptr<Method> first) : first_(std::move(first)) {}

private:
    Traits declare(options::Binder& method) override {
        Traits traits = first_->traits();
        traits.seconds = [first = traits.seconds](std::size_t events) {
            return first(events) + 2e-6 * events;
        };
        traits.takes_guide = false;
        traits.version += std::string(" decoded ") + kVersion;
        // Tasks that differ only in these keys usually share a fit, but this fit depends on them.
        for (const options::Declaration& setting : method.declarations()) {
            if (setting.key.starts_with("method.cluster."))
                traits.version += " " + to_toml(setting.value);
        }
        return traits;
    }

    [[nodiscard]] Fit fit(const EventLog& events, const Context& context) const override {
        Fit first = first_->fit(events, context);
        NamedMatrices model = segment::fit_from_labels(
            events, find_stages(*first_, first, events, context).labels, context.seed);
        return labelled({.loss_curve = std::move(first.loss_curve), .model = std::move(model)},
                        events, context);
    }

    std::unique_ptr<Method> first_;
};

}  // namespace

std::unique_ptr<Method> make_segment() { return std::make_unique<Segment>(); }

std::unique_ptr<Method> with_decoding(std::unique_ptr<Method> first, options::Binder& method) {
    auto decoded = std::make_unique<Decoded>(std::move(first));
    decoded->bind(method);
    return decoded;
}

}  // namespace pathsweep::methods
