#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "pathsweep/core/text.hpp"
#include "pathsweep/publish/publish.hpp"
#include "publish/study_parts.hpp"

namespace pathsweep::publish {
namespace {

std::vector<std::string> names_of(const std::vector<Stage>& stages) {
    std::vector<std::string> names(stages.size());
    std::ranges::transform(stages, names.begin(),
                           [](const Stage& stage) { return stage.full_name(); });
    return names;
}

void show_groups(StudyView& view, StudySummary& summary) {
    const study::Groups& groups = view.findings.groups;
    std::vector<std::pair<std::string, std::size_t>> named;
    for (std::size_t group = 1; group < groups.sizes.size(); ++group) {
        if (!view.rule.allows(groups.sizes[group])) continue;
        const Index path = groups.paths.empty() ? kNone : groups.paths[group];
        named.emplace_back(path == kNone ? groups.names[group] : view.path_text(path), group);
    }
    std::ranges::sort(named);
    named.insert(named.begin(), {groups.names[0], 0});
    for (auto& [name, group] : named) {
        summary.groups.push_back({std::move(name), *view.rule.count(groups.sizes[group])});
        view.groups.push_back(group);
    }
}

// Rows are ordered by the counts as they are shown, or the order would tell equal ones apart.

void show_paths(const StudyView& view, StudySummary& summary) {
    const study::Tallies& paths = view.findings.routes.paths;
    for (int group = 0; group < view.groups_with_routes(); ++group) {
        std::vector<std::pair<GroupPath, Index>> rows;
        for (Index path = 0; path < std::ssize(paths.items); ++path) {
            const std::size_t patients = paths.patients(path, view.groups[group]);
            if (!view.rule.allows(patients)) continue;
            rows.push_back({{group, view.path_text(path), *view.rule.count(patients)}, path});
        }
        std::ranges::sort(rows, [](const auto& one, const auto& other) {
            return std::tie(other.first.patients, one.first.path) <
                   std::tie(one.first.patients, other.first.path);
        });
        for (std::size_t rank = 0; rank < rows.size(); ++rank) {
            auto& [row, path] = rows[rank];
            if (rank < kPathsWithSteps) row.steps = view.steps(path);
            summary.paths.push_back(std::move(row));
        }
    }
}

void show_lines(const StudyView& view, StudySummary& summary) {
    const study::Routes& routes = view.findings.routes;
    for (int group = 0; group < view.groups_with_routes(); ++group) {
        for (std::size_t item = 0; item < routes.lines.items.size(); ++item) {
            const auto [step, stage] = routes.lines.items[item];
            const std::size_t patients = routes.lines.patients(item, view.groups[group]);
            if (!view.rule.allows(patients)) continue;
            Line line{group, step + 1, stage, *view.rule.count(patients),
                      *view.rule.count(routes.with_lines.patients(step, view.groups[group]))};
            line.share = view.rule.share(line.patients, line.with_line);
            summary.lines.push_back(line);
        }
    }
    std::ranges::sort(summary.lines, [](const Line& one, const Line& other) {
        return std::tie(one.group, one.line, other.patients, one.stage) <
               std::tie(other.group, other.line, one.patients, other.stage);
    });
}

class TimeShower {
public:
    TimeShower(const StudyView& view, double tick)
        : rule_(view.rule), tick_(tick), scale_(view.cohort.records.events.time_scale) {}

    [[nodiscard]] Times quartiles(const study::Spread& spread) const {
        Times times{.patients = rule_.count(spread.patients).value_or(0)};
        // Censored stays alone would let one patient's time stand as a quartile.
        if (!rule_.allows(spread.patients - spread.censored)) return times;
        times.low_quartile = gap(spread.low_quartile);
        times.median = gap(spread.median);
        times.high_quartile = gap(spread.high_quartile);
        return times;
    }

    /// The share of `among` who meet the target; whoever never gets there does not.
    [[nodiscard]] Times with_share_of(const study::Spread& spread, std::size_t among) const {
        Times times = quartiles(spread);
        const Count meeting = rule_.count(in_time(spread));
        if (spread.within && meeting) times.within = rule_.share(*meeting, *rule_.count(among));
        return times;
    }

    [[nodiscard]] Times with_censoring(const study::Spread& spread) const {
        Times times = quartiles(spread);
        if (!spread.within) return times;
        if (rule_.is_exact()) {
            times.within = spread.within;
        } else if (rule_.allows(std::min(in_time(spread), spread.patients - spread.censored))) {
            times.within = rule_.share(*rule_.count(in_time(spread)), times.patients);
        }
        return times;
    }

private:
    static std::size_t in_time(const study::Spread& spread) {
        return std::llround(spread.within.value_or(0) * spread.patients);
    }

    [[nodiscard]] std::optional<Gap> gap(std::optional<double> time) const {
        if (!time) return std::nullopt;
        const Gap size = rule_.gap(std::abs(*time), tick_, scale_);
        return *time < 0 ? Gap{-size.time, -size.days} : size;
    }

    const Rule& rule_;
    double tick_;
    TimeScale scale_;
};

void show_times(const StudyView& view, double tick, StudySummary& summary) {
    const study::Findings& findings = view.findings;
    const TimeShower shower(view, tick);
    for (int group = 0; group < view.groups_with_routes(); ++group) {
        const std::size_t place = view.groups[group];
        for (int stage = 0; stage < std::ssize(findings.times); ++stage) {
            const auto& [to_reach, in_stage] = findings.times[stage][place];
            if (!view.rule.allows(to_reach.patients)) continue;
            summary.times.push_back(
                {group, stage, shower.with_share_of(to_reach, findings.groups.sizes[place]),
                 shower.with_censoring(in_stage), view.rule.count(in_stage.censored)});
        }
    }
    for (std::size_t pair = 0; pair < findings.waits.size(); ++pair) {
        const cohort::Waits& codes = view.cohort.people.waits[pair];
        for (int group = 0; group < std::ssize(view.groups); ++group) {
            const auto& [with_first, spread] = findings.waits[pair][view.groups[group]];
            summary.between.push_back({group, codes.from, codes.to, view.rule.count(with_first),
                                       shower.with_share_of(spread, with_first)});
        }
    }
}

void show_values(const StudyView& view, StudySummary& summary) {
    const EventLog& events = view.cohort.records.events;
    const Rule& rule = view.rule;
    for (const auto& [stage, code, variable, spread] : view.findings.values) {
        if (!rule.allows(spread.patients)) continue;
        summary.values.push_back({stage, events.categorical.front().vocabulary[code],
                                  events.numeric[variable].name, *rule.count(spread.patients),
                                  rule.figure(*spread.low_quartile), rule.figure(*spread.median),
                                  rule.figure(*spread.high_quartile)});
    }
}

StudySummary summarise(const cohort::Cohort& cohort, const study::Findings& findings,
                       const std::vector<std::string>& stage_names, double tick, const Rule& rule) {
    const cohort::Questions& asked = cohort.questions;
    StudyView view{cohort, findings, rule, stage_names};
    StudySummary summary{.by = asked.by};
    if (asked.within > 0) summary.within = asked.within;
    if (asked.landmark > 0) summary.landmark = asked.landmark;
    show_groups(view, summary);
    show_paths(view, summary);
    show_lines(view, summary);
    show_times(view, tick, summary);
    show_baseline(view, summary);
    show_comparisons(view, summary);
    show_risks(view, summary);
    show_values(view, summary);
    return summary;
}

}  // namespace

Steps StudyView::steps(Index path) const {
    Steps steps;
    for (const study::Stay& stay : findings.path(path)) {
        if (stay.is_resumed) continue;
        if (!stay.is_tied) steps.emplace_back();
        steps.back().push_back(stay.stage);
    }
    return steps;
}

GroupTest show_test(std::string of, std::string name, std::size_t groups,
                    const statistics::Test& test, const Rule& rule) {
    return {std::move(of),
            std::move(name),
            groups,
            rule.figure(test.statistic),
            rule.figure(test.degrees_of_freedom),
            shown_p(test.p, rule)};
}

double shown_p(double p, const Rule& rule) {
    constexpr double kSmallest = 1e-300;  // below it, powers of ten overflow
    return p < kSmallest ? 0 : rule.figure(p);
}

void show_study(const cohort::Cohort& cohort, const study::Findings& findings, double tick,
                const Rule& rule, PathwaySummary& whole) {
    for (const auto& [text, patients] : cohort.counted_notes) {
        const Count count = rule.count(patients);
        whole.notes.push_back(text + ": " + (count ? with_commas(*count) : whole.edition.too_few) +
                              ".");
    }
    whole.study = summarise(cohort, findings, names_of(whole.stages), tick, rule);
}

StudySummary exact_study(const cohort::Cohort& cohort, const inference::Result& result) {
    std::vector<std::string> names;
    for (std::size_t stage = 0; std::cmp_less(stage, result.pathway.stage_count); ++stage) {
        const bool is_named = stage < result.names.size() && !result.names[stage].codes.empty();
        names.push_back(is_named ? result.names[stage].codes.front() : std::to_string(stage + 1));
    }
    return summarise(cohort, study::analyse(cohort, result), names, 0, kExact);
}

void name_path_groups(const PathwaySummary& exact, study::Findings& findings) {
    const std::vector<std::string> stage_names = names_of(exact.stages);
    study::Groups& groups = findings.groups;
    for (std::size_t group = 0; group < groups.paths.size(); ++group) {
        if (groups.paths[group] == kNone) continue;
        groups.names[group] = study::path_text(findings.path(groups.paths[group]), stage_names);
    }
}

}  // namespace pathsweep::publish
