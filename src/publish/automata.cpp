#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "pathsweep/core/parallel.hpp"
#include "pathsweep/core/text.hpp"
#include "pathsweep/publish/publish.hpp"

namespace pathsweep::publish {
namespace {

using automata::Part;
using automata::PartKind;
using automata::Pruned;
using automata::Study;

constexpr std::size_t kTypicalCodes = 6;
constexpr double kLeastTypicalShare = 0.1;

std::string name_of(const Part& part, const Study& study) {
    if (part.kind == PartKind::all) return "all";
    if (part.kind == PartKind::group) return std::to_string(part.number + 1);
    return "target:" + study.options.cohort.target[part.number];
}

/// Those that are most above their share in the whole cohort.
std::vector<TypicalCode> typical_codes(const Study& study, std::size_t group, const Rule& rule) {
    const automata::Groups& groups = study.groups;
    const auto share = [&](std::size_t patients, std::size_t total) {
        return rule.share(rule.count(patients).value_or(0), *rule.count(total));
    };
    std::vector<TypicalCode> codes;
    for (std::size_t column = 0; column < groups.features.size(); ++column) {
        std::size_t overall = 0;
        for (const auto& having : groups.having) overall += having[column];
        const TypicalCode code{groups.features[column],
                               share(groups.having[group][column], groups.sizes[group]),
                               share(overall, groups.labels.size())};
        if (code.share >= kLeastTypicalShare) codes.push_back(code);
    }
    std::ranges::stable_sort(codes, std::greater(), [](const TypicalCode& code) {
        return code.share - code.overall_share;
    });
    codes.resize(std::min(codes.size(), kTypicalCodes));
    return codes;
}

void round_counts(automata::Automaton& automaton, const Rule& rule) {
    const auto round = [&](auto& place) {
        place.visits = *rule.total(
            {static_cast<std::size_t>(place.visits), static_cast<std::size_t>(place.patients)});
        place.patients = *rule.count(place.patients);
    };
    for (automata::State& state : automaton.states) {
        round(state);
        state.endings = rule.count(state.endings).value_or(0);
    }
    for (automata::Transition& transition : automaton.transitions) {
        round(transition);
        transition.reordered = 0;
    }
}

/// From the counts as they are shown.
void add_probabilities(ShownAutomaton& shown, const Rule& rule) {
    const automata::Automaton& automaton = shown.automaton;
    shown.ending_probabilities.reserve(automaton.states.size());
    shown.undrawn_shares.reserve(automaton.states.size());
    shown.probabilities.reserve(automaton.transitions.size());
    for (std::size_t number = 0; number < automaton.states.size(); ++number) {
        const automata::State& state = automaton.states[number];
        shown.ending_probabilities.push_back(rule.share(state.endings, state.visits));
        Index rest = state.visits - state.endings;
        Index counts = state.endings > 0 ? 2 : 1;
        for (Index at = automaton.first_out[number]; at < automaton.first_out[number + 1]; ++at) {
            shown.probabilities.push_back(
                rule.share(automaton.transitions[at].visits, state.visits));
            rest -= automaton.transitions[at].visits;
            ++counts;
        }
        const bool is_real = rest > counts * (rule.min_cell / 2);
        shown.undrawn_shares.push_back(is_real ? 1.0 * rest / state.visits : 0);
    }
}

void add_coverage(const Pruned& pruned, const Rule& rule, ShownAutomaton& shown) {
    shown.coverage = rule.share(rule.count(pruned.covered_patients).value_or(0), shown.patients);
    double covered = 0;
    for (const automata::Transition& way : shown.automaton.transitions) covered += way.visits;
    const Tally uncovered{pruned.steps - pruned.covered_steps,
                          pruned.patients - pruned.covered_patients};
    shown.step_coverage = rule.share(covered, covered + rule.total(uncovered).value_or(0));
}

ShownAutomaton show(const Study& study, const Part& part, double tick, const Rule& rule) {
    Pruned pruned = prune(study, part, rule.min_cell);
    const auto is_allowed = [&](const auto& place) { return rule.allows(place.patients); };
    const auto reaches_target = [&](std::size_t member) {
        return study.cohort.trajectories[member].target != kNone;
    };
    const automata::Automaton& whole = part.learned.automaton;
    ShownAutomaton shown{
        .kind = part.kind,
        .number = part.number,
        .name = name_of(part, study),
        .patients = *rule.count(pruned.patients),
        .reaching = rule.count(std::ranges::count_if(part.members, reaches_target)),
        .reordered = rule.count(part.learned.changed_words),
        .automaton = std::move(pruned.automaton),
        .entered_by = std::move(pruned.entered_by),
        .learned_states = static_cast<std::size_t>(std::ranges::count_if(whole.states, is_allowed)),
        .learned_transitions =
            static_cast<std::size_t>(std::ranges::count_if(whole.transitions, is_allowed))};
    if (!rule.is_exact()) round_counts(shown.automaton, rule);
    for (std::size_t state = 0; state < shown.entered_by.size(); ++state) {
        shown.is_target.push_back(shown.automaton.states[state].endings > 0 &&
                                  study.cohort.target_symbols.contains(shown.entered_by[state]));
    }
    add_probabilities(shown, rule);
    add_coverage(pruned, rule, shown);
    shown.median_gaps.reserve(pruned.median_gaps.size());
    for (const float gap : pruned.median_gaps) {
        shown.median_gaps.push_back(rule.gap(gap, tick, study.time_scale));
    }
    if (part.kind == PartKind::group) shown.typical = typical_codes(study, part.number, rule);
    return shown;
}

/// The exact curve starts at a multiple of the patients, and its penalty has their logarithm.
std::vector<double> show_bic(const automata::Groups& groups, const Rule& rule) {
    const std::size_t patients = groups.labels.size();
    std::vector<double> curve;
    for (const double bic : groups.bic) {
        const auto penalty = [&](std::size_t count) {
            return (curve.size() + 1) * automata::bic_penalty(groups.features.size(), count);
        };
        curve.push_back(rule.sum(patients, bic - penalty(patients)) +
                        penalty(*rule.count(patients)));
    }
    return curve;
}

std::vector<std::string> notes_on(const Study& study, const AutomataSummary& summary) {
    const Edition& edition = summary.edition;
    std::vector<std::string> notes;
    if (const std::size_t unmapped = study.alphabet.unmapped_codes; unmapped > 0) {
        // A number of codes would include those that only a few patients have.
        notes.push_back(fmt::format(
            "The mapping lacks {} codes, and each of those is its own symbol.",
            edition.is_exact ? fmt::format("{} of the {}", unmapped, study.alphabet.codes)
                             : "some of the"));
    }
    notes.insert(notes.end(), study.notes.begin(), study.notes.end());
    if (summary.parts.empty()) {
        notes.push_back(
            fmt::format("The cohort is too small to show: it has {} patients. "
                        "private/report.html has its automaton.",
                        edition.too_few));
        return notes;
    }
    notes.insert(notes.end(), study.group_notes.begin(), study.group_notes.end());
    if (study.options.learning.reorder && study.options.learning.reorder_span > 0) {
        const Count changed = summary.parts.front().reordered;
        notes.push_back(fmt::format(
            "Events at different times were allowed to change places (method.reorder_span). "
            "Patients drawn in another order than that of their records: {}.",
            changed ? with_commas(*changed) : edition.too_few));
    }
    if (study.options.cohort.require_target && !study.options.cohort.target.empty()) {
        notes.emplace_back(
            "Only patients who reach a target are here (method.require_target), so no share or "
            "probability is a risk of reaching one.");
    }
    if (edition.is_exact) return notes;
    if (!study.options.pruning.enabled) {
        notes.push_back(fmt::format(
            "This is not the whole automaton if any transition or ending has {} patients. The "
            "whole is in private/states.csv and private/transitions.csv.",
            edition.too_few));
    }
    const std::size_t targets = study.options.cohort.target.size();
    if (summary.parts.size() < 1 + (targets > 1 ? targets : 0) + summary.groups) {
        notes.push_back(
            fmt::format("Targets and groups of {} patients are not shown.", edition.too_few));
    }
    return notes;
}

AutomataSummary summarise(const Study& study, std::vector<ShownAutomaton> parts, const Rule& rule) {
    AutomataSummary summary{
        .edition = rule.edition(),
        .options = study.options,
        .time_scale = study.time_scale,
        .attrition = rule.attrition(study.cohort.attrition),
        .fewest_patients = std::max(rule.min_cell, study.options.pruning.min_patients)};
    const cohort::Alphabet& alphabet = study.alphabet;
    for (std::size_t symbol = 0; symbol < alphabet.names.size(); ++symbol) {
        const bool is_shown = rule.allows(alphabet.patients[symbol]);
        const auto& [title, patients] = alphabet.titles[symbol];
        summary.names.push_back(is_shown ? alphabet.names[symbol] : "");
        summary.titles.push_back(is_shown && rule.allows(patients) ? title : summary.names.back());
    }

    std::erase_if(parts, [](const ShownAutomaton& part) { return part.patients == 0; });
    summary.parts = std::move(parts);
    if (!summary.parts.empty()) {
        summary.groups = study.groups.sizes.size();
        summary.bic = show_bic(study.groups, rule);
    }
    summary.notes = notes_on(study, summary);
    return summary;
}

}  // namespace

Publication<AutomataSummary> publish(const EventLog& events, const Study& study, const Rule& rule,
                                     const Control& control) {
    const double tick = clock_tick(events);
    std::vector<ShownAutomaton> shared(study.parts.size());
    std::vector<ShownAutomaton> exact(study.parts.size());
    parallel_for(study.parts.size(), control.threads, [&](std::size_t at) {
        control.throw_if_cancelled();
        const Part& part = study.parts[at];
        exact[at] = show(study, part, tick, kExact);
        if (!rule.allows(part.members.size())) return;
        shared[at] = rule.is_exact() ? exact[at] : show(study, part, tick, rule);
    });
    return {summarise(study, std::move(shared), rule), summarise(study, std::move(exact), kExact)};
}

}  // namespace pathsweep::publish
