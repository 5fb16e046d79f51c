#include "segment/spans.hpp"

#include <algorithm>
#include <cmath>

namespace pathsweep::segment {
namespace {

constexpr int kPasses = 15;
constexpr float kFirstShare = 0.3F;
constexpr float kCodePrior = 0.02F;

using Lanes = Eigen::Array<float, 1, Eigen::Dynamic, Eigen::RowMajor, 1, kMostStages>;

/// Whether the step's events have more than one main code.
bool is_mixed(const EventLog& events, const Step& step) {
    if (step.end_event - step.first_event == step.visits || events.categorical.empty())
        return false;
    const auto codes = events.categorical[0].codes.begin();
    return std::adjacent_find(codes + step.first_event, codes + step.end_event,
                              std::not_equal_to()) != codes + step.end_event;
}

/// The mean of the posteriors before and after. At a record's end the step stands in for them.
Lanes around(const Steps& steps, const Matrix& chances, std::size_t step) {
    const auto rows = baselines::view(chances);
    const bool has_before = steps.about[step].gap > 0 && step > 0;
    const bool has_after = step + 1 < steps.size() && steps.about[step + 1].gap > 0;
    return (rows.row(has_before ? step - 1 : step) + rows.row(has_after ? step + 1 : step)) / 2;
}

Rows to_probabilities(const Rows& counts) {
    const Rows smoothed = counts + kCodePrior;
    return smoothed.rowwise() / smoothed.colwise().sum();
}

/// One pass of EM. Returns the log-likelihood of the main codes under the old values.
double refit(const EventLog& events, const Steps& steps, const Matrix& chances, Spans& spans) {
    const std::vector<std::int32_t>& codes = events.categorical[0].codes;
    Rows counts = Rows::Zero(spans.codes.rows(), spans.codes.cols());
    double log_likelihood = 0;
    double spilled = 0;
    double could_spill = 1;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const Step& step = steps.about[index];
        const bool mixed = is_mixed(events, step);
        const float share = mixed ? spans.to_neighbours : 0;
        const Lanes near = share * around(steps, chances, index);
        const Lanes prior = (1 - share) * baselines::view(chances).row(index) + near;
        // The same weight as the chain gives to the codes of one visit.
        const float size = step.end_event - step.first_event;
        const float weight = std::pow(size / step.visits, -0.75F) / step.visits;
        for (std::size_t event = step.first_event; event < step.end_event; ++event) {
            if (codes[event] == kMissingCode) continue;
            const auto of_code = spans.codes.row(codes[event]);
            const float total = (prior * of_code).sum();
            counts.row(codes[event]) += weight / total * prior * of_code;
            spilled += weight / total * (near * of_code).sum();
            could_spill += mixed ? weight : 0;
            log_likelihood += weight * std::log(total);
        }
    }
    spans.codes = to_probabilities(counts);
    spans.to_neighbours = spilled / could_spill;
    return log_likelihood;
}

bool has_mixed_steps(const EventLog& events, const Steps& steps) {
    return std::ranges::any_of(steps.about,
                               [&](const Step& step) { return is_mixed(events, step); });
}

}  // namespace

bool Spans::applies_to(const EventLog& events, const Step& step) const {
    return codes.size() > 0 && (to_any > 0 || is_mixed(events, step));
}

Spans learn_spans(const EventLog& events, const Steps& steps, const Counts& counts) {
    if (!has_mixed_steps(events, steps)) return {};
    const Matrix chances = posteriors(steps, counts);
    const Rows even = Rows::Zero(events.categorical[0].vocabulary.size(), counts.stages);
    Spans whole{.codes = to_probabilities(even)};
    refit(events, steps, chances, whole);
    Spans spans{.codes = whole.codes, .to_neighbours = kFirstShare};
    double gain = 0;
    double without = 0;
    for (int pass = 0; pass < kPasses; ++pass) {
        gain = refit(events, steps, chances, spans);
        if (pass < kPasses / 3) without = refit(events, steps, chances, whole);
    }
    return gain - without > least_gain(steps) ? spans : Spans();
}

Spans count_spans(const EventLog& events, const Steps& steps, const Labels& known, Index stages) {
    if (events.categorical.empty()) return {};
    const std::vector<std::int32_t>& codes = events.categorical[0].codes;
    Rows counts = Rows::Zero(events.categorical[0].vocabulary.size(), stages);
    double apart = 0;
    double in_mixed = 0;
    for (const Step& step : steps.about) {
        const bool mixed = is_mixed(events, step);
        for (std::size_t event = step.first_event; event < step.end_event; ++event) {
            if (known[event] == kUnknownStage || codes[event] == kMissingCode) continue;
            ++counts(codes[event], known[event]);
            in_mixed += mixed ? 1 : 0;
            apart += mixed && known[event] != step.known_stage ? 1 : 0;
        }
    }
    if (apart == 0) return {};
    // A few examples cannot tell the two ways to span apart, so each gets half.
    const float half = apart / in_mixed / 2;
    // Up to a factor for each code, so that one which no example has favours no stage.
    const Eigen::ArrayXf shares = (counts.colwise().sum().transpose() + 1) / counts.sum();
    return {.codes = counts.rowwise() / shares.transpose() + kCodePrior,
            .to_neighbours = half,
            .to_any = half};
}

Eigen::ArrayXf event_chances(const Spans& spans, const Steps& steps, const Matrix& chances,
                             std::size_t step, std::int32_t code) {
    Lanes shares = (1 - spans.to_neighbours - spans.to_any) * baselines::view(chances).row(step) +
                   spans.to_neighbours * around(steps, chances, step) +
                   spans.to_any / chances.columns;
    if (code != kMissingCode && code < spans.codes.rows()) shares *= spans.codes.row(code);
    return shares / shares.sum();
}

}  // namespace pathsweep::segment
