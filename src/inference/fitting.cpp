#include "pathsweep/inference/fitting.hpp"

#include <algorithm>
#include <utility>

#include "pathsweep/methods/stages.hpp"

namespace pathsweep::inference {

Fitting::Fitting(const EventLog& events, std::vector<std::size_t> held_out)
    : events_(&events), held_out_(std::move(held_out)) {
    if (held_out_.empty()) return;
    std::vector<std::size_t> others;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        if (!std::ranges::binary_search(held_out_, patient)) others.push_back(patient);
    }
    fitted_events_ = subset(events, others);
}

void Fitting::fit(const methods::Method& method, const methods::Context& context) {
    fit_ = method.fit(fitted_events(), context);
    context_ = {
        .seed = context.seed, .stage_count = context.stage_count, .threads = context.threads};
    if (held_out_.empty() || !covers_everyone()) return;
    applied_ = method.apply(fit_.model, subset(*events_, held_out_), context_).output;
}

template <class T>
std::vector<T> Fitting::merge(const std::vector<T>& fitted, const std::vector<T>& applied,
                              std::size_t width) const {
    std::vector<T> merged;
    auto next_fitted = fitted.begin();
    auto next_applied = applied.begin();
    for (std::size_t patient = 0; patient < events_->patient_count(); ++patient) {
        auto& next = std::ranges::binary_search(held_out_, patient) ? next_applied : next_fitted;
        const std::size_t count = width * events_->record(patient).size();
        merged.insert(merged.end(), next, next + count);
        next += count;
    }
    return merged;
}

cluster::Clustering Fitting::stages(const methods::Method& variant) const {
    if (held_out_.empty()) return methods::find_stages(variant, fit_, *events_, context_);
    cluster::Clustering found = methods::find_stages(variant, fit_, fitted_events_, context_);
    Labels others(events_->event_count() - fitted_events_.event_count());
    if (covers_everyone()) {
        others = methods::make_stage_key(fit_.output, found.labels)
                     .stages_of(applied_, context_.threads);
    }
    found.labels = merge(found.labels, others, 1);
    return found;
}

Pathway Fitting::pathway(const methods::Method& variant, const Labels& stages,
                         const graph::Options& rule) const {
    return graph::infer_pathway(*events_, stages, rule.for_method(variant.traits().edge_rule));
}

Matrix Fitting::embedding() const {
    const auto* fitted = std::get_if<Matrix>(&fit_.output);
    if (fitted == nullptr) return {};
    if (held_out_.empty()) return *fitted;
    Matrix all(events_->event_count(), fitted->columns);
    all.values = merge(fitted->values, std::get<Matrix>(applied_).values, fitted->columns);
    return all;
}

}  // namespace pathsweep::inference
