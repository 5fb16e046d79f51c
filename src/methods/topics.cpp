// The topic methods, lda and nmf: an event's stage is the strongest topic of its document.
#include "pathsweep/baselines/topics.hpp"

#include "methods/counted_method.hpp"
#include "methods/makers.hpp"
#include "methods/window_keys.hpp"

namespace pathsweep::methods {
namespace {

using baselines::Bags;
using baselines::Sequences;

void declare_keys(options::Binder& method, baselines::LdaOptions& lda) {
    method.add("passes", lda.passes, "Passes over the documents").at_least(1);
}

void declare_keys(options::Binder& method, baselines::NmfOptions& nmf) {
    method.add("iterations", nmf.iterations, "The most rounds of coordinate descent").at_least(1);
    method.add("tolerance", nmf.tolerance, "Stops at a smaller fall in the share unexplained")
        .at_least(0);
}

template <class Options, auto fit_topics, auto mixtures>
class TopicMethod final : public CountedMethod {
    Traits declare_model(options::Binder& method) override {
        declare_window(method, window_);
        declare_keys(method, options_);
        return {.seconds = seconds_per_event(1e-6)};
    }

    [[nodiscard]] Fit fit_count(const Sequences& sequences, const Context& context) const override {
        const Bags documents = baselines::make_documents(sequences, window_);
        Options options = options_;
        options.stop = context.stop;
        const baselines::Topics topics =
            fit_topics(documents, *context.stage_count, options, context.seed);
        return {strongest_topics(documents, topics.weights),
                topics.loss_curve,
                {{"topics", topics.weights}}};
    }

    [[nodiscard]] Labels label(const NamedMatrices& model,
                               const Sequences& sequences) const override {
        return strongest_topics(baselines::make_documents(sequences, window_), model.at("topics"));
    }

    static Labels strongest_topics(const Bags& documents, const Matrix& topics) {
        return baselines::for_events(documents, baselines::strongest(mixtures(documents, topics)));
    }

    baselines::Window window_;
    Options options_;
};

}  // namespace

std::unique_ptr<Method> make_lda() {
    return std::make_unique<
        TopicMethod<baselines::LdaOptions, baselines::fit_lda, baselines::lda_mixtures>>();
}

std::unique_ptr<Method> make_nmf() {
    return std::make_unique<
        TopicMethod<baselines::NmfOptions, baselines::fit_nmf, baselines::nmf_mixtures>>();
}

}  // namespace pathsweep::methods
