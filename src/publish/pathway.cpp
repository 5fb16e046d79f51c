#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <set>

#include "pathsweep/core/parallel.hpp"
#include "pathsweep/core/text.hpp"
#include "publish/pathway_parts.hpp"

namespace pathsweep::publish {
namespace {

/// All that a summary is made from, exactly.
struct Counts {
    Flows flows;
    EdgeEvidence evidence;
    Followers followers;
    std::vector<Occupancy> timeline;
    std::vector<StageCodes> codes;
    std::vector<std::size_t> code_patients;
    std::vector<double> probability_sums;  ///< for each stage; empty where the method has none
    bool without_order = false;
};

std::vector<double> sum_probabilities(const inference::Result& result) {
    std::vector<double> sums(result.probabilities.empty() ? 0 : result.pathway.stage_count);
    for (std::size_t event = 0; event < result.probabilities.size(); ++event) {
        sums[result.stages[event]] += result.probabilities[event];
    }
    return sums;
}

Counts count_all(const EventLog& events, const inference::Result& result, const Control& control) {
    const Labels& stages = result.stages;
    const graph::Options& edge_rule = result.edge_rule;
    // An edge by evidence has passed the test of order already.
    const bool proven = edge_rule.rule == graph::Rule::evidence && !result.pathway.edges.empty();
    Counts counts;
    const std::vector<std::function<void()>> jobs{
        [&] {
            counts.evidence.stability =
                graph::edge_stability(events, stages, edge_rule, result.pathway);
        },
        [&] { counts.without_order = !proven && !graph::has_order(events); },
        [&] { counts.flows = count_flows(events, result); },
        [&] { counts.followers = count_followers(events, stages); },
        [&] { counts.timeline = follow_over_time(events, result); },
        [&] { counts.evidence.balances = graph::count_balances(events, stages, edge_rule.rule); },
        [&] { counts.codes = count_codes(events, result); },
        [&] { counts.code_patients = count_code_patients(events); },
        [&] { counts.probability_sums = sum_probabilities(result); }};
    parallel_for(jobs.size(), control.threads, [&](std::size_t job) {
        control.throw_if_cancelled();
        jobs[job]();
    });
    return counts;
}

/// The codes, titles and groups that enough of these patients have, as they would stand in a name.
std::set<std::string> common_texts(const records::Records& records, const Counts& counts,
                                   const Rule& rule) {
    std::set<std::string> texts;
    for (std::size_t code = 0; code < records.labels.size(); ++code) {
        const records::Text own{records.events.categorical.front().vocabulary[code],
                                counts.code_patients[code]};
        for (const records::Text* text :
             {&own, &records.labels[code].title, &records.labels[code].group}) {
            if (rule.allows(text->patients)) texts.insert(as_part_of_name(text->words));
        }
    }
    return texts;
}

/// A name that came with the result stands if enough patients had its words then, or have them now.
void prefer_given_names(const std::vector<StageName>& given, const records::Records& records,
                        const Counts& counts, const Rule& rule, std::vector<StageName>& names) {
    std::optional<std::set<std::string>> common;
    const auto is_common = [&](const std::string& text) {
        if (!common) common = common_texts(records, counts, rule);
        return common->contains(text);
    };
    for (std::size_t stage = 0; stage < std::min(given.size(), names.size()); ++stage) {
        const StageName& name = given[stage];
        if (name.codes.empty()) continue;
        if (rule.is_exact() || rule.allows(name.patients) ||
            std::ranges::all_of(name.codes, is_common)) {
            names[stage] = name;
        }
    }
}

std::vector<std::string> notes_on(const cohort::Cohort& cohort, const inference::Result& result,
                                  const Rule& rule) {
    std::vector<std::string> notes = cohort.notes;
    for (const auto& [variable, events, patients] : result.unseen) {
        if (events == 0) continue;
        const Count shown = rule.total({events, patients});
        notes.push_back(fmt::format(
            "Events with a code in {:?} that the model never saw, read as missing: {}.", variable,
            shown ? with_commas(*shown)
                  : fmt::format("those of {} patients", rule.edition().too_few)));
    }
    notes.insert(notes.end(), result.notes.begin(), result.notes.end());
    return notes;
}

/// Gives the stages' names too.
std::pair<PathwaySummary, std::vector<StageName>> summarise(const cohort::Cohort& cohort,
                                                            const inference::Result& result,
                                                            const Counts& counts,
                                                            const Rule& rule) {
    const records::Records& records = cohort.records;
    PathwaySummary summary{.edition = rule.edition(),
                           .time_scale = records.events.time_scale,
                           .edge_rule = result.edge_rule.rule,
                           .attrition = rule.attrition(cohort.attrition),
                           .notes = notes_on(cohort, result, rule),
                           .patients = rule.count(records.events.patient_count())};
    if (!summary.patients) return {summary, std::vector<StageName>(result.pathway.stage_count)};

    for (const std::size_t patients : counts.flows.visitors) {
        summary.stages.push_back({.patients = rule.count(patients), .events = rule.count(0)});
    }
    std::vector<StageName> names = show_codes(counts.codes, records, rule, summary.stages);
    prefer_given_names(result.names, records, counts, rule, names);
    for (std::size_t number = 0; number < names.size(); ++number) {
        Stage& stage = summary.stages[number];
        stage.name = names[number].codes;
        summary.events += stage.events.value_or(0);
        if (!stage.is_described() || counts.probability_sums.empty()) continue;
        stage.certainty =
            rule.figure(counts.probability_sums[number] / counts.codes[number].occurrences.size());
    }
    summary.moves = show_moves(counts.flows, counts.evidence, result, summary, rule);
    show_paths(counts.followers, rule, summary);
    summary.timeline = show_timeline(counts.timeline, rule);
    summary.levels = result.levels;
    for (Level& level : summary.levels) level.gain = rule.figure(level.gain);
    for (const auto& [stages, ami] : result.checks)
        summary.checks.push_back({stages, rule.figure(ami)});
    summary.without_order = counts.without_order;
    summary.quality = show_quality(records, counts.code_patients, rule);
    return {std::move(summary), std::move(names)};
}

}  // namespace

std::string Stage::full_name() const {
    return name.empty() ? "Too few patients to describe" : fmt::format("{}", fmt::join(name, "; "));
}

PathwayPublication publish(const cohort::Cohort& cohort, const inference::Result& result,
                           const Rule& rule, const Control& control) {
    const Counts counts = count_all(cohort.records.events, result, control);
    auto [shared, names] = summarise(cohort, result, counts, rule);
    return {{std::move(shared), summarise(cohort, result, counts, kExact).first}, std::move(names)};
}

}  // namespace pathsweep::publish
