#include "pathsweep/methods/stages.hpp"

#include <algorithm>

#include "pathsweep/core/random.hpp"

namespace pathsweep::methods {
namespace {

constexpr std::size_t kExamples = 10000;
/// Enough to win a vote among neighbours, however rare the stage.
constexpr std::size_t kFewestExamplesOfStage = 50;

/// Ties go to the stage that appears first, so the order does not depend on the old numbers.
void renumber_by_position(Labels& labels, const EventLog& events) {
    struct Tally {
        double positions = 0;
        double events = 0;
    };
    std::vector<Tally> tallies(stage_count(labels));
    Labels order;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        const EventRange record = events.record(patient);
        for (const auto [first, last] : events.visits(record)) {
            // Tied events share their middle position, so that their order changes nothing.
            const double position = (0.5 * (first + last) - record.begin) / record.size();
            for (std::size_t event = first; event < last; ++event) {
                if (tallies[labels[event]].events++ == 0) order.push_back(labels[event]);
                tallies[labels[event]].positions += position;
            }
        }
    }
    std::ranges::stable_sort(order, {}, [&](std::int32_t label) {
        return tallies[label].positions / tallies[label].events;
    });
    Labels rank_of(tallies.size());
    for (int rank = 0; rank < std::ssize(order); ++rank) rank_of[order[rank]] = rank;
    for (std::int32_t& label : labels) label = rank_of[label];
}

cluster::Clustering discretise(const Method& method, const Fit& fit, const Context& context) {
    if (const auto* labels = std::get_if<Labels>(&fit.output)) return {.labels = *labels};
    return cluster::cluster_points(std::get<Matrix>(fit.output), method.traits().clustering,
                                   {.stage_count = context.stage_count,
                                    .seed = derive_seed(context.seed, "clustering"),
                                    .threads = context.threads});
}

void keep_examples(const Matrix& points, const Labels& stages, StageKey& key) {
    std::vector<std::vector<std::size_t>> members(key.stage_count);
    for (std::size_t event = 0; event < stages.size(); ++event) {
        members[stages[event]].push_back(event);
    }
    Random random(derive_seed(0, "examples"));
    key.examples.columns = points.columns;
    for (const std::vector<std::size_t>& events : members) {
        const std::size_t wanted =
            std::max(kFewestExamplesOfStage, kExamples * events.size() / stages.size());
        for (const std::size_t member : random.sample(events.size(), wanted)) {
            const auto point = points.row(events[member]);
            key.examples.values.insert(key.examples.values.end(), point.begin(), point.end());
            key.stages.push_back(stages[events[member]]);
        }
    }
    key.examples.rows = key.stages.size();
}

}  // namespace

cluster::Clustering find_stages(const Method& method, const Fit& fit, const EventLog& events,
                                const Context& context) {
    cluster::Clustering stages = discretise(method, fit, context);
    renumber_by_position(stages.labels, events);
    return stages;
}

StageKey make_stage_key(const Output& output, const Labels& stages) {
    StageKey key{.stage_count = stage_count(stages)};
    if (const auto* own = std::get_if<Labels>(&output)) {
        key.stages.assign(stage_count(*own), key.stage_count);
        for (std::size_t event = 0; event < own->size(); ++event) {
            key.stages[(*own)[event]] = stages[event];
        }
    } else {
        keep_examples(std::get<Matrix>(output), stages, key);
    }
    return key;
}

Labels StageKey::stages_of(const Output& output, int threads) const {
    if (const auto* points = std::get_if<Matrix>(&output)) {
        return cluster::label_by_neighbours(*points, examples, stages, threads);
    }
    Labels labels = std::get<Labels>(output);
    for (std::int32_t& label : labels) {
        label = label < std::ssize(stages) ? stages[label] : stage_count;
    }
    return labels;
}

}  // namespace pathsweep::methods
