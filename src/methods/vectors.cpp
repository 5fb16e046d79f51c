// The classical methods that return an embedding: pca and w2v.
#include "methods/clustering_keys.hpp"
#include "methods/makers.hpp"
#include "methods/window_keys.hpp"
#include "pathsweep/baselines/pca.hpp"
#include "pathsweep/baselines/word2vec.hpp"

namespace pathsweep::methods {
namespace {

using baselines::Bags;

constexpr int kMostDimensions = 512;

constexpr cluster::Options hierarchical(cluster::Selection selection) {
    return {.algorithm = cluster::Algorithm::ward, .selection = selection};
}

class PrincipalComponents final : public Method {
    Traits declare(options::Binder& method) override {
        declare_window(method, window_);
        method.add("dimensions", dimensions_, "Principal components kept")
            .at_least(1)
            .at_most(kMostDimensions);
        return {.seconds = seconds_per_event(1e-5),
                .clustering = declare_clustering(
                    method, hierarchical(cluster::Selection::calinski_harabasz))};
    }

    [[nodiscard]] Fit fit(const EventLog& events, const Context& context) const override {
        const Matrix codebook = baselines::make_codebook(events);
        const Bags documents = documents_of(events, codebook);
        const baselines::Pca pca = baselines::fit_pca(documents, dimensions_, context.seed);
        return {
            .output = points(documents, pca),
            .model = {{"codebook", codebook}, {"mean", pca.mean}, {"components", pca.components}}};
    }

    [[nodiscard]] Fit apply(const NamedMatrices& model, const EventLog& events,
                            const Context& /*context*/) const override {
        return {points(documents_of(events, model.at("codebook")),
                       {model.at("mean"), model.at("components")})};
    }

    [[nodiscard]] Bags documents_of(const EventLog& events, const Matrix& codebook) const {
        return baselines::make_documents(baselines::encode(events, codebook), window_);
    }

    static Matrix points(const Bags& documents, const baselines::Pca& pca) {
        return baselines::for_events(documents, baselines::project(documents, pca));
    }

    baselines::Window window_;
    int dimensions_ = 10;
};

class WordVectors final : public Method {
    Traits declare(options::Binder& method) override {
        declare_window(method, options_.document);
        method.add("dimensions", options_.dimensions, "Length of a code's vector")
            .at_least(1)
            .at_most(kMostDimensions);
        method.add("window", options_.window, "Codes on each side that predict a code")
            .at_least(1)
            .at_most(10'000);
        method.add("epochs", options_.epochs, "Passes over the documents").at_least(1);
        method.add("learning_rate", options_.learning_rate, "At the start; it falls linearly")
            .above(0)
            .at_most(1);
        method
            .add("subsample", options_.subsample, "Codes above this share are thinned; 0 for none")
            .at_least(0)
            .at_most(1);
        return {.seconds = seconds_per_event(2e-7 * options_.epochs),
                .clustering =
                    declare_clustering(method, hierarchical(cluster::Selection::davies_bouldin))};
    }

    [[nodiscard]] Fit fit(const EventLog& events, const Context& context) const override {
        const Matrix codebook = baselines::make_codebook(events);
        const baselines::Sequences sequences = baselines::encode(events, codebook);
        baselines::Word2VecOptions options = options_;
        options.stop = context.stop;
        const auto [vectors, output_vectors] =
            baselines::fit_word2vec(sequences, options, context.seed);
        return {
            .output = baselines::event_vectors(sequences, vectors, options_.document),
            .model = {
                {"codebook", codebook}, {"vectors", vectors}, {"output_vectors", output_vectors}}};
    }

    [[nodiscard]] Fit apply(const NamedMatrices& model, const EventLog& events,
                            const Context& /*context*/) const override {
        return {baselines::event_vectors(baselines::encode(events, model.at("codebook")),
                                         model.at("vectors"), options_.document)};
    }

    baselines::Word2VecOptions options_;
};

}  // namespace

std::unique_ptr<Method> make_pca() { return std::make_unique<PrincipalComponents>(); }
std::unique_ptr<Method> make_w2v() { return std::make_unique<WordVectors>(); }

}  // namespace pathsweep::methods
