#include "methods/counted_method.hpp"

#include <algorithm>
#include <limits>

#include "pathsweep/baselines/hmm.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/core/parallel.hpp"
#include "pathsweep/core/random.hpp"

namespace pathsweep::methods {
namespace {

constexpr int kMostStages = 1000;
constexpr int kCountsPastTheBest = 3;
constexpr std::size_t kSearchEvents = 100'000;

}  // namespace

Traits CountedMethod::declare(options::Binder& method) {
    Traits traits = declare_model(method);
    method.add("max_stages", max_stages_, "Without a stage count, the most stages to try")
        .at_least(2)
        .at_most(kMostStages);
    // A fit's time grows with its count, and estimates are for about five stages.
    constexpr int kUsualLastCount = 16;
    const int last = std::min(max_stages_, kUsualLastCount);
    traits.cost_of_unknown_count = (last * (last + 1) / 2.0 - 1) / 5;
    return traits;
}

Fit CountedMethod::fit(const EventLog& events, const Context& context) const {
    if (context.stage_count > kMostStages) {
        throw InputError("", std::to_string(*context.stage_count) + " stages are too many",
                         "ask for at most " + std::to_string(kMostStages));
    }
    Matrix codebook = codebook_of(events);
    const baselines::Sequences sequences = baselines::encode(events, codebook);
    Fit fit =
        context.stage_count ? fit_count(sequences, context) : fit_best_count(sequences, context);
    fit.model["codebook"] = std::move(codebook);
    return fit;
}

Fit CountedMethod::apply(const NamedMatrices& model, const EventLog& events,
                         const Context& /*context*/) const {
    return {label(model, baselines::encode(events, model.at("codebook")))};
}

Fit CountedMethod::fit_best_count(const baselines::Sequences& all, const Context& context) const {
    const baselines::Sequences sample =
        baselines::sample_records(all, kSearchEvents, derive_seed(context.seed, "count"));
    const bool is_whole = sample.event_count() == all.event_count();
    Fit best;
    int best_count = 1;
    double best_evidence = -std::numeric_limits<double>::infinity();
    const auto last_count = [&] { return std::min(best_count + kCountsPastTheBest, max_stages_); };
    // Each round fits the counts that will be tried whatever it finds, so threads change nothing.
    for (int next = 2; next <= last_count();) {
        std::vector<Fit> fits(last_count() - next + 1);
        std::vector<double> evidence(fits.size());
        const int threads_each = std::max<int>(context.threads / fits.size(), 1);
        parallel_for(fits.size(), context.threads, [&](std::size_t index) {
            const int count = next + index;
            const Fit& fit = fits[index] = fit_count(sample, {.seed = context.seed,
                                                              .stage_count = count,
                                                              .threads = threads_each,
                                                              .stop = context.stop});
            // The sample's own evidence would favour fewer stages than all the records bear out.
            const Labels labels = is_whole ? std::get<Labels>(fit.output) : label(fit.model, all);
            evidence[index] =
                baselines::log_evidence(all, baselines::count_labels(all, labels, count));
        });
        for (std::size_t index = 0; index < fits.size(); ++index) {
            if (evidence[index] > best_evidence) {
                best = std::move(fits[index]);
                best_count = next;
                best_evidence = evidence[index];
            }
            if (context.progress) context.progress(static_cast<double>(next) / max_stages_);
            ++next;
        }
    }
    if (is_whole) return best;
    return fit_count(all, {.seed = context.seed,
                           .stage_count = best_count,
                           .threads = context.threads,
                           .stop = context.stop});
}

}  // namespace pathsweep::methods
