#include "segment/guides.hpp"

#include <algorithm>

#include "segment/labelled.hpp"

namespace pathsweep::segment {
namespace {

/// Patients x stages: 1 where the patient has an event in the stage.
Rows stages_reached(const EventLog& events, const Labels& stages, Index count) {
    Rows reached = Rows::Zero(events.patient_count(), count);
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        for (auto event = events.offsets[patient]; event < events.offsets[patient + 1]; ++event) {
            if (stages[event] != kUnknownStage) reached(patient, stages[event]) = 1;
        }
    }
    return reached;
}

/// For each found stage, the pinned stage that it already is, or kUnknownStage. It is one if it
/// holds most of that stage's pinned events and no other's, and most of its patients have one. So
/// pinning one drug names all of chemotherapy, but pinning intensive care does not name the ward.
Labels match_stages(const EventLog& events, const Labels& found, Index found_count,
                    const Labels& pinned, Index pinned_count) {
    Rows overlap = Rows::Zero(found_count, pinned_count);
    Labels pinned_here(found.size(), kUnknownStage);
    for (std::size_t event = 0; event < found.size(); ++event) {
        if (found[event] == kUnknownStage || pinned[event] == kUnknownStage) continue;
        ++overlap(found[event], pinned[event]);
        pinned_here[event] = found[event];
    }
    const Rows patients = stages_reached(events, found, found_count).colwise().sum();
    const Rows with_pin = stages_reached(events, pinned_here, found_count).colwise().sum();
    const Rows totals = overlap.colwise().sum();
    Labels matches(found_count, kUnknownStage);
    for (Index stage = 0; stage < found_count; ++stage) {
        const Eigen::Array<bool, 1, Eigen::Dynamic> holds_most = 2 * overlap.row(stage) > totals;
        if (holds_most.count() == 1 && 2 * with_pin(stage) > patients(stage))
            holds_most.maxCoeff(&matches[stage]);
    }
    return matches;
}

}  // namespace

void apply_pins(const EventLog& events, const Labels& pins, Choice& choice) {
    const Labels pinned = pinned_events(events, pins);
    const Index found_count = choice.fit.counts.stages;
    Labels stages = event_stages(events, choice.corpus.steps, choice.fit.counts);
    if (!choice.pins.empty()) {
        const Labels by_code = pinned_events(events, choice.pins);
        for (std::size_t event = 0; event < stages.size(); ++event) {
            if (stages[event] != kUnknownStage && by_code[event] != kUnknownStage)
                stages[event] = by_code[event];
        }
    }
    int count = stage_count(pins);
    Labels numbers = match_stages(events, stages, found_count, pinned, count);
    // A found stage lives on if the pins leave it over half of its events, and there is room.
    std::vector<std::ptrdiff_t> unpinned_lead(found_count);
    for (std::size_t event = 0; event < stages.size(); ++event) {
        if (stages[event] != kUnknownStage)
            unpinned_lead[stages[event]] += pinned[event] == kUnknownStage ? 1 : -1;
    }
    for (Index stage = 0; stage < found_count; ++stage) {
        if (numbers[stage] == kUnknownStage && unpinned_lead[stage] > 0 && count < kMostStages)
            numbers[stage] = count++;
    }
    const auto renumber = [&](Labels& labels, const Labels& overriding) {
        for (std::size_t index = 0; index < labels.size(); ++index) {
            if (labels[index] != kUnknownStage) labels[index] = numbers[labels[index]];
            if (overriding[index] != kUnknownStage) labels[index] = overriding[index];
        }
    };
    renumber(stages, pinned);
    choice.pins.resize(pins.size(), kUnknownStage);
    renumber(choice.pins, pins);

    choice.sample = choice.corpus.steps;
    choice.fit = fit_known_stages(choice.sample, stages, count, choice.fit.counts.parts);
    choice.scores.clear();
}

}  // namespace pathsweep::segment
