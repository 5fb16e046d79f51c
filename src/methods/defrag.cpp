#include <fmt/format.h>

#include <stdexcept>

#include "methods/clustering_keys.hpp"
#include "methods/makers.hpp"
#include "pathsweep/neural/transformer.hpp"

namespace pathsweep::methods {
namespace {

using neural::Preset;

class Defrag final : public Method, public Training {
public:
    Traits declare(options::Binder& method) override {
        method.add_choice("preset", preset_,
                          {{"fast", Preset::fast},
                           {"paper", Preset::paper},
                           {"paper-mimic", Preset::paper_mimic}},
                          "The defaults of all other keys");
        options_ = neural::preset_options(preset_);
        const std::size_t first_key = method.declarations().size();
        neural::declare(method, options_);
        for (const auto& key : std::span(method.declarations()).subspan(first_key))
            bundle_key_ += to_toml(key.value) + " ";
        return {
            .seconds = [this](std::size_t events) { return estimated_seconds(events); },
            .clustering = declare_clustering(
                method, preset_ == Preset::paper_mimic
                            ? cluster::Options{.algorithm = cluster::Algorithm::ward, .count = 5}
                            : cluster::Options{}),
            .training = this,
            .reduced_budget = reduced_budget()};
    }

    [[nodiscard]] Fit fit(const EventLog& events, const Context& context) const override {
        const Trainee alone{&events, context};
        TrainingOutcome trained =
            context.trained != nullptr ? *context.trained : train({&alone, 1}).front();
        if (!trained.failure.empty()) throw std::runtime_error(trained.failure);
        return {.output = apply(trained.model, events, context).output,
                .loss_curve = std::move(trained.loss_curve),
                .model = std::move(trained.model)};
    }

    [[nodiscard]] Fit apply(const NamedMatrices& model, const EventLog& events,
                            const Context& context) const override {
        return {neural::encode(events, options_, model, context.threads)};
    }

    [[nodiscard]] double estimated_seconds(std::size_t events) const {
        constexpr double kSecondsPerWeightAndEvent = 3.2e-11;
        constexpr double kClusteringSecondsPerEvent = 5e-5;
        const double weights = neural::weight_count(options_);
        const double trained_events =
            static_cast<double>(options_.steps) * options_.batch * options_.segment;
        return kSecondsPerWeightAndEvent * weights * trained_events +
               kClusteringSecondsPerEvent * events;
    }

    [[nodiscard]] std::string reduced_budget() const {
        const int published =
            neural::preset_options(preset_ == Preset::fast ? Preset::paper : preset_).steps;
        if (preset_ != Preset::fast && options_.steps >= published) return {};
        return fmt::format("{}{} steps, where the paper has {}",
                           preset_ == Preset::fast ? "preset fast with " : "", options_.steps,
                           published);
    }

    [[nodiscard]] std::string bundle_key() const override { return bundle_key_; }

    [[nodiscard]] int bundle_capacity(Device device) const override {
        return neural::bundle_capacity(options_, device);
    }

    [[nodiscard]] std::vector<TrainingOutcome> train(
        std::span<const Trainee> bundle) const override {
        std::vector<neural::Trainee> trainees;
        for (const auto& [events, context] : bundle)
            trainees.push_back({events, context.seed, context.checkpoints, context.progress});
        const Context& shared = bundle.front().context;
        std::vector<TrainingOutcome> outcomes;
        for (neural::Trained& trained :
             neural::train(trainees, options_, shared.device, shared.group)) {
            outcomes.push_back({std::move(trained.model), std::move(trained.loss_curve),
                                std::move(trained.failure)});
        }
        return outcomes;
    }

private:
    std::string bundle_key_ = "defrag ";
    Preset preset_ = Preset::fast;
    neural::Options options_;
};

}  // namespace

std::unique_ptr<Method> make_defrag() { return std::make_unique<Defrag>(); }

}  // namespace pathsweep::methods
