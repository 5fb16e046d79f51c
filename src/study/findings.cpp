#include <algorithm>
#include <functional>
#include <numeric>

#include "pathsweep/core/parallel.hpp"
#include "study/parts.hpp"

namespace pathsweep::study {
namespace {

/// Rarer paths form one group.
constexpr std::size_t kMostPathGroups = 500;

/// By the path of each patient's first episode.
void group_by_path(const cohort::People& people, const Routes& routes, Groups& groups) {
    Labels paths;
    std::vector<std::size_t> followers(routes.examples.size());
    for (std::size_t patient = 0; patient < people.ids.size(); ++patient) {
        const std::size_t record = people.records[patient];
        paths.push_back(record < people.records[patient + 1] ? routes.path_of_record[record]
                                                             : routes.examples.size() - 1);
        ++followers[paths.back()];
    }
    Labels order(followers.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](Index path) { return followers[path] == 0; });
    std::ranges::stable_sort(order, std::greater(), [&](Index path) { return followers[path]; });
    const std::size_t named = std::min(order.size(), kMostPathGroups);
    Labels group_of(followers.size(), named + 1);
    groups.paths = {kNone};
    for (std::size_t rank = 0; rank < named; ++rank) {
        group_of[order[rank]] = rank + 1;
        groups.paths.push_back(order[rank]);
        groups.names.emplace_back();
    }
    if (named < order.size()) {
        groups.paths.push_back(kNone);
        groups.names.emplace_back("(other paths)");
    }
    for (const Index path : paths) groups.of_patient.push_back(group_of[path]);
}

Groups find_groups(const cohort::Cohort& cohort, const Routes& routes) {
    const cohort::People& people = cohort.people;
    Groups groups;
    if (cohort.questions.by_path()) {
        group_by_path(people, routes, groups);
    } else {
        for (const std::string& word : people.groups.vocabulary) {
            groups.names.push_back(word == "all" ? kGroupNamedAll : word);
        }
        for (const std::int32_t code : people.groups.codes) groups.of_patient.push_back(code + 1);
        groups.of_patient.resize(people.ids.size());
    }
    groups.sizes.resize(groups.names.size());
    for (std::size_t patient = 0; patient < people.ids.size(); ++patient) {
        ++groups.sizes[groups.of_patient[patient]];
        groups.of_record.resize(people.records[patient + 1], groups.of_patient[patient]);
    }
    groups.sizes[0] = people.ids.size();
    return groups;
}

std::vector<statistics::LifeTable> tabulate_outcomes(const cohort::Cohort& cohort,
                                                     const Groups& groups) {
    const std::vector<statistics::Exit>& exits = cohort.people.exits;
    const double landmark = cohort.questions.landmark;
    std::vector<std::vector<statistics::Exit>> by_group(exits.empty() ? 0 : groups.sizes.size());
    for (std::size_t patient = 0; patient < exits.size(); ++patient) {
        if (landmark > 0 ? exits[patient].time <= landmark : exits[patient].time < 0) continue;
        by_group[0].push_back(exits[patient]);
        if (const Index group = groups.of_patient[patient])
            by_group[group].push_back(exits[patient]);
    }
    std::vector<statistics::LifeTable> tables;
    tables.reserve(by_group.size());
    for (const auto& group : by_group) tables.push_back(statistics::life_table(group));
    return tables;
}

}  // namespace

Findings analyse(const cohort::Cohort& cohort, const inference::Result& result,
                 const Control& control) {
    Findings found{.stays = find_stays(cohort, result)};
    number_paths(cohort.people, found.stays, found.routes);
    found.groups = find_groups(cohort, found.routes);
    const std::vector<std::function<void()>> jobs{
        [&] {
            count_routes(cohort.people, found.stays, found.groups, !cohort.questions.by_path(),
                         result.pathway.stage_count, found.routes);
        },
        [&] { found.values = describe_values(cohort.records.events, result.stages); },
        [&] { found.outcomes = tabulate_outcomes(cohort, found.groups); },
        [&] { found.baseline = describe_baseline(cohort, found.groups); },
        [&] { found.waits = time_waits(cohort, found.groups); }};
    parallel_for(jobs.size(), control.threads, [&](std::size_t job) {
        control.throw_if_cancelled();
        jobs[job]();
    });
    found.times = time_stages(cohort, result, found, control.threads);
    return found;
}

}  // namespace pathsweep::study
