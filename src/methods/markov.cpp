// The hidden Markov methods: hmm and ghmm.
#include "methods/counted_method.hpp"
#include "methods/makers.hpp"
#include "pathsweep/baselines/gaussian_hmm.hpp"
#include "pathsweep/baselines/redundancy.hpp"

namespace pathsweep::methods {
namespace {

using baselines::Sequences;

NamedMatrices with_chain(const baselines::Chain& chain, NamedMatrices model) {
    model.insert({{"start", chain.start}, {"moves", chain.moves}});
    if (!chain.end.values.empty()) model["end"] = chain.end;
    return model;
}

baselines::Chain chain_of(const NamedMatrices& model) {
    return {model.at("start"), model.at("moves"),
            model.contains("end") ? model.at("end") : Matrix()};
}

void declare_search(options::Binder& method, int& restarts, int& iterations, double& tolerance) {
    method.add("restarts", restarts, "Starting points to try").at_least(1).at_most(1000);
    method.add("iterations", iterations, "The most iterations of EM").at_least(1);
    method
        .add("tolerance", tolerance, "EM stops at a smaller gain in log-likelihood for each event")
        .at_least(0);
}

class CategoricalHmm final : public CountedMethod {
    Traits declare_model(options::Binder& method) override {
        declare_search(method, options_.restarts, options_.em.iterations, options_.em.tolerance);
        method.add("pseudo_count", options_.em.pseudo_count, "Added to every count")
            .at_least(1e-6)
            .at_most(1e6);
        method.add("ends", options_.em.ends, "Learn in which stages records end");
        return {.seconds = seconds_per_event(3e-7 * options_.restarts), .version = "2"};
    }

    [[nodiscard]] Matrix codebook_of(const EventLog& events) const override {
        return baselines::codebook_without_redundancy(events);
    }

    [[nodiscard]] Fit fit_count(const Sequences& sequences, const Context& context) const override {
        baselines::HmmOptions options = options_;
        options.em.stop = context.stop;
        const baselines::HmmFit fit = baselines::fit_hmm(sequences, *context.stage_count, options,
                                                         context.seed, context.threads);
        const NamedMatrices model =
            with_chain(fit.model.chain, {{"emissions", fit.model.emissions}});
        return {label(model, sequences), fit.loss_curve, model};
    }

    [[nodiscard]] Labels label(const NamedMatrices& model,
                               const Sequences& sequences) const override {
        const baselines::Hmm hmm{chain_of(model), model.at("emissions")};
        return baselines::strongest(baselines::posteriors(sequences, hmm));
    }

    baselines::HmmOptions options_;
};

class GaussianHmm final : public CountedMethod {
    Traits declare_model(options::Binder& method) override {
        declare_search(method, options_.restarts, options_.iterations, options_.tolerance);
        return {.seconds = seconds_per_event(2e-7 * options_.restarts)};
    }

    [[nodiscard]] Fit fit_count(const Sequences& sequences, const Context& context) const override {
        baselines::GaussianHmmOptions options = options_;
        options.stop = context.stop;
        const auto [hmm, loss_curve] =
            baselines::fit_gaussian_hmm(sequences, *context.stage_count, options, context.seed);
        const NamedMatrices model =
            with_chain(hmm.chain, {{"means", hmm.means}, {"variances", hmm.variances}});
        return {label(model, sequences), loss_curve, model};
    }

    [[nodiscard]] Labels label(const NamedMatrices& model,
                               const Sequences& sequences) const override {
        const baselines::GaussianHmm hmm{chain_of(model), model.at("means"), model.at("variances")};
        return baselines::strongest(baselines::posteriors(sequences, hmm));
    }

    baselines::GaussianHmmOptions options_;
};

}  // namespace

std::unique_ptr<Method> make_hmm() { return std::make_unique<CategoricalHmm>(); }
std::unique_ptr<Method> make_ghmm() { return std::make_unique<GaussianHmm>(); }

}  // namespace pathsweep::methods
