#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "pathsweep/core/parallel.hpp"
#include "pathsweep/core/text.hpp"
#include "publish/pathway_parts.hpp"
#include "publish/study_parts.hpp"

namespace pathsweep::publish {
namespace {

/// All that a summary is made from, exactly.
struct Counts {
    Clock clock;
    Grouping grouping;
    std::vector<Labels> joinings;
    std::vector<std::vector<Flows>> flows;  ///< for each joining, for each population
    std::vector<Crossing> crossings;
    std::vector<RouteTree> routes;  ///< for each population
    EdgeEvidence evidence;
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

/// The stages as they are, then up to two coarser levels: with about two thirds and a third as
/// many.
std::vector<Labels> choose_joinings(const inference::Result& result) {
    const int stages = result.pathway.stage_count;
    std::vector<Labels> joinings{Labels(stages)};
    std::iota(joinings.front().begin(), joinings.front().end(), 0);
    for (const int wanted : {std::min(2 * stages / 3, 12), std::clamp(stages / 3, 2, 6)}) {
        if (wanted < 2 || wanted > std::ssize(result.levels)) continue;
        // Joined stages are numbered by their first members, and so in their usual order too.
        std::map<int, int> numbers;
        Labels joined;
        for (const int group : result.levels[wanted - 1].groups) {
            joined.push_back(numbers.try_emplace(group, numbers.size()).first->second);
        }
        if (numbers.size() > 1 && std::ssize(numbers) < stage_count(joinings.back())) {
            joinings.push_back(std::move(joined));
        }
    }
    return joinings;
}

std::vector<Flows> count_joined_flows(const EventLog& events, const Labels& stages,
                                      const Labels& joining, const Grouping& grouping) {
    const int count = stage_count(joining);
    if (count == std::ssize(joining)) return count_flows(events, stages, count, grouping);
    Labels joined(stages.size());
    std::ranges::transform(stages, joined.begin(), [&](int stage) { return joining[stage]; });
    return count_flows(events, joined, count, grouping);
}

/// Groups by path get no pathway of their own, as it would only repeat their name.
Grouping grouping_of(const cohort::People& people) {
    Grouping grouping{.names = people.groups.vocabulary};
    std::ranges::replace(grouping.names, std::string("all"), std::string(study::kGroupNamedAll));
    for (std::size_t member = 0; member < people.groups.codes.size(); ++member) {
        if (people.records[member] == people.records[member + 1]) continue;
        grouping.of_patient.push_back(people.groups.codes[member]);
    }
    return grouping;
}

Counts count_all(const cohort::Cohort& cohort, const inference::Result& result,
                 const Control& control) {
    const EventLog& coded = cohort.records.events;
    // Patients move from one line of therapy to the next, where there are lines.
    const EventLog& events = result.lines ? result.lines->log : coded;
    const Labels& stages = result.lines ? result.lines->stages : result.stages;
    const graph::Options& edge_rule = result.edge_rule;
    // An edge by evidence has passed the test of order already.
    const bool proven = edge_rule.rule == graph::Rule::evidence && !result.pathway.edges.empty();
    Counts counts{.grouping = grouping_of(cohort.people), .joinings = choose_joinings(result)};
    counts.flows.resize(counts.joinings.size());
    std::vector<std::function<void()>> jobs{
        [&] {
            counts.evidence.stability =
                graph::edge_stability(events, stages, edge_rule, result.pathway);
        },
        [&] { counts.without_order = !proven && !graph::has_order(coded); },
        [&] { counts.clock = {events.time_scale, clock_tick(events)}; },
        [&] {
            if (!result.lines) counts.crossings = count_crossings(events, stages);
        },
        [&] { counts.routes = count_routes(events, stages, counts.grouping); },
        [&] { counts.timeline = follow_over_time(events, stages, result.pathway.stage_count); },
        [&] { counts.evidence.balances = graph::count_balances(events, stages, edge_rule.rule); },
        [&] { counts.codes = count_codes(coded, result); },
        [&] { counts.code_patients = count_code_patients(coded); },
        [&] { counts.probability_sums = sum_probabilities(result); }};
    for (std::size_t level = 0; level < counts.joinings.size(); ++level) {
        jobs.emplace_back([&, level] {
            counts.flows[level] =
                count_joined_flows(events, stages, counts.joinings[level], counts.grouping);
        });
    }
    parallel_for(jobs.size(), control.threads, [&](std::size_t job) {
        control.throw_if_cancelled();
        jobs[job]();
    });
    return counts;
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

std::vector<Population> show_populations(const Counts& counts, const Rule& rule) {
    std::vector<Population> populations;
    for (std::size_t number = 0; number < counts.routes.size(); ++number) {
        const Count patients = rule.count(counts.routes[number].nodes.front().patients);
        if (patients.value_or(0) == 0) continue;
        Population& population = populations.emplace_back(
            Population{number, number == 0 ? "all" : counts.grouping.names[number - 1], *patients});
        for (const std::vector<Flows>& level : counts.flows) {
            population.traffic.push_back(
                show_traffic(level[number], *patients, counts.clock, rule));
        }
        show_routes(counts.routes[number], counts.clock, rule, population);
    }
    return populations;
}

std::optional<double> firmness_of(std::size_t stage, const std::vector<inference::Check>& checks) {
    if (checks.empty()) return std::nullopt;
    double sum = 0;
    for (const inference::Check& check : checks) {
        if (stage < check.overlaps.size()) sum += check.overlaps[stage];
    }
    return as_firmness(sum / checks.size());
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
                           .patients = rule.count(counts.routes.front().nodes.front().patients)};
    if (!summary.patients) return {summary, std::vector<StageName>(result.pathway.stage_count)};

    if (!cohort.attrition.episode_name.empty()) {
        summary.notes.emplace_back(
            "The pathway and the stages count a patient once for all their episodes. The routes, "
            "and where patients are as time passes, are of each patient’s first episode.");
    }
    summary.joinings = counts.joinings;
    summary.populations = show_populations(counts, rule);
    Traffic& everyone = summary.populations.front().traffic.front();
    for (const Count& patients : everyone.visitors) {
        summary.stages.push_back({.patients = patients, .events = rule.count(0)});
    }
    const std::vector<StageName> own_names =
        show_codes(counts.codes, records, counts.clock, rule, summary.stages);
    std::vector<StageName> names = own_names;
    prefer_given_names(result, records, counts.code_patients, rule, names);
    show_names(own_names, names,
               {records, counts.codes, counts.grouping, counts.clock, result.lines.has_value()},
               rule, summary);
    for (std::size_t number = 0; number < names.size(); ++number) {
        Stage& stage = summary.stages[number];
        summary.events += stage.events.value_or(0);
        if (!stage.is_described()) continue;
        stage.firmness = firmness_of(number, result.checks);
        if (counts.probability_sums.empty()) continue;
        stage.certainty =
            rule.figure(counts.probability_sums[number] / counts.codes[number].events);
    }
    summary.moves = everyone.moves;
    mark_edges(counts.evidence, result, rule, summary);
    show_crossings(counts.crossings, records, rule, summary.moves);
    everyone.moves = summary.moves;
    summary.timeline = show_timeline(counts.timeline, rule);
    summary.levels = result.levels;
    for (Level& level : summary.levels) level.gain = rule.figure(level.gain);
    for (const inference::Check& check : result.checks)
        summary.checks.push_back({check.stages, rule.figure(check.ami)});
    summary.has_lines = result.lines.has_value();
    summary.without_order = counts.without_order;
    summary.quality = show_quality(records, counts.code_patients, rule);
    return {std::move(summary), std::move(names)};
}

}  // namespace

PathwayPublication publish(const cohort::Cohort& cohort, const inference::Result& result,
                           const Rule& rule, const Control& control) {
    study::Findings findings = study::analyse(cohort, result, control);
    const Counts counts = count_all(cohort, result, control);
    auto [shared, names] = summarise(cohort, result, counts, rule);
    PathwaySummary exact = summarise(cohort, result, counts, kExact).first;
    const double tick = counts.clock.tick;
    if (shared.patients) show_study(cohort, findings, tick, rule, shared);
    show_study(cohort, findings, tick, kExact, exact);
    name_path_groups(exact, findings);
    return {{std::move(shared), std::move(exact)}, std::move(names), std::move(findings)};
}

}  // namespace pathsweep::publish
