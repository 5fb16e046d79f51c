#include <algorithm>
#include <cmath>
#include <tuple>

#include "publish/study_parts.hpp"

namespace pathsweep::publish {
namespace {

using study::Measure;

constexpr std::size_t kComparedBranches = 200;
constexpr std::size_t kComparedPaths = 20;
/// A path is common from this share of the cohort on.
constexpr double kCommonPath = 0.01;

struct Item {
    std::size_t place = 0;  ///< in its tallies
    std::size_t patients = 0;
    std::string text;
    Steps steps;
};

/// Every stage, and the commonest branches and paths. The choice does not look at the groups.
std::vector<Item> choose_items(const StudyView& view, Measure measure) {
    const study::Tallies& tallies = view.findings.routes.of(measure);
    const double everyone = *view.rule.count(view.findings.groups.sizes[0]);
    std::vector<Item> items;
    for (std::size_t place = 0; place < tallies.items.size(); ++place) {
        if (!view.rule.allows(tallies.patients(place))) continue;
        const std::size_t patients = *view.rule.count(tallies.patients(place));
        if (measure == Measure::path && patients < kCommonPath * everyone) continue;
        const auto [first, second] = tallies.items[place];
        if (measure == Measure::path) {
            items.push_back({place, patients, view.path_text(first), view.steps(first)});
        } else if (measure == Measure::branch) {
            items.push_back({place, patients,
                             view.stage_names[first] + " > " + view.stage_names[second],
                             Steps{std::vector{first}, std::vector{second}}});
        } else {
            items.push_back({place, patients, view.stage_names[first], Steps(1, {first})});
        }
    }
    if (measure == Measure::reach) return items;
    std::ranges::sort(items, [](const Item& one, const Item& other) {
        return std::tie(other.patients, one.text) < std::tie(one.patients, other.text);
    });
    items.resize(
        std::min(items.size(), measure == Measure::path ? kComparedPaths : kComparedBranches));
    return items;
}

/// The same share of fewer patients: so few that chance alone would move it as much as chance and
/// rounding together do. Intervals from rounded counts would otherwise be too narrow.
statistics::Share allowing_for_rounding(statistics::Share share, const Rule& rule) {
    const double chance = (share.part + 1) * (share.whole - share.part + 1) / (share.whole + 2);
    const double kept = chance / (chance + rounding_variance(rule));
    return {kept * share.part, kept * share.whole};
}

/// Adds a row for each group. Its p-value is not rounded yet.
void compare(const StudyView& view, Measure measure, const char* measure_name, const Item& item,
             std::vector<Comparison>& rows) {
    const Rule& rule = view.rule;
    const study::Routes& routes = view.findings.routes;
    const study::Tallies& tallies = routes.of(measure);
    std::optional<statistics::Share> reference;
    for (int group = 0; group < view.groups_with_routes(); ++group) {
        const std::size_t place = view.groups[group];
        const std::size_t among =
            measure == Measure::branch
                ? routes.reach.patients(tallies.items[item.place].first, place)
                : view.findings.groups.sizes[place];
        Comparison& row = rows.emplace_back(
            Comparison{group, measure_name, item.text,
                       rule.count(tallies.patients(item.place, place)), rule.count(among)});
        row.steps = item.steps;
        if (!row.patients || among == 0) continue;
        row.value = rule.share(*row.patients, *row.among);
        const statistics::Share share =
            allowing_for_rounding({1.0 * *row.patients, 1.0 * *row.among}, rule);
        if (group == 1) reference = share;
        if (group < 2 || !reference) continue;
        const statistics::Difference difference = statistics::difference(share, *reference);
        // Not from the scaled counts, whose equal shares may differ in their last bits.
        const Comparison& first = (&row)[1 - group];
        row.difference =
            rule.figure(1.0 * *row.patients / *row.among - 1.0 * *first.patients / *first.among);
        row.low = rule.figure(difference.interval.low);
        row.high = rule.figure(difference.interval.high);
        row.p = difference.p;
    }
}

std::optional<statistics::Test> test_pathways(const StudyView& view) {
    const Rule& rule = view.rule;
    const study::Routes& routes = view.findings.routes;
    // A count that is withheld stands in the middle of what it can be.
    const auto shown = [&](std::size_t patients) {
        const Count count = rule.count(patients);
        return count ? 1.0 * *count : (rule.min_cell - 1) / 2.0;
    };
    statistics::FeatureCounts counts{.rounding_variance = rounding_variance(rule)};
    counts.by_group.resize(routes.features.size());
    for (int group = 1; group < view.groups_with_routes(); ++group) {
        const std::size_t place = view.groups[group];
        counts.group_sizes.push_back(shown(view.findings.groups.sizes[place]));
        for (std::size_t at = 0; at < routes.features.size(); ++at) {
            const auto [measure, item] = routes.features[at];
            counts.by_group[at].push_back(shown(routes.of(measure).patients(item, place)));
        }
    }
    for (const std::vector<std::size_t>& row : routes.together) {
        std::ranges::transform(row, std::back_inserter(counts.together.emplace_back()),
                               [&](std::size_t both) { return rule.count(both).value_or(0); });
    }
    // Features that are withheld for the whole cohort would be nothing but stand-ins.
    for (std::size_t at = 0; at < routes.features.size(); ++at) {
        if (!rule.allows(routes.together[at][at])) std::ranges::fill(counts.by_group[at], 0);
    }
    return statistics::overall_test(counts);
}

}  // namespace

void show_comparisons(const StudyView& view, StudySummary& summary) {
    std::vector<Comparison>& rows = summary.comparisons;
    for (const auto& [measure, name] : {std::pair{Measure::reach, "reach"},
                                        {Measure::branch, "branch"},
                                        {Measure::path, "path"}}) {
        for (const Item& item : choose_items(view, measure))
            compare(view, measure, name, item, rows);
    }
    std::vector<double> p_values;
    for (const Comparison& row : rows) {
        if (row.p) p_values.push_back(*row.p);
    }
    const std::vector<double> adjusted = statistics::adjust_for_false_discoveries(p_values);
    auto next = adjusted.begin();
    for (Comparison& row : rows) {
        if (!row.p) continue;
        row.p = shown_p(*row.p, view.rule);
        row.q = shown_p(*next++, view.rule);
    }
    if (const auto test = test_pathways(view)) {
        summary.tests.push_back(
            show_test("pathways", "sum of chi-squares", view.groups.size() - 1, *test, view.rule));
    }
}

void show_baseline(const StudyView& view, StudySummary& summary) {
    const Rule& rule = view.rule;
    for (const auto& [variable, level, groups] : view.findings.baseline) {
        if (!rule.allows(groups[0].patients)) continue;
        std::optional<std::pair<double, double>> reference;
        for (int group = 0; group < std::ssize(view.groups); ++group) {
            const study::Moments& own = groups[view.groups[group]];
            Characteristic& row = summary.baseline.emplace_back(
                Characteristic{group, variable, level.value_or(""), rule.count(own.patients)});
            if (!row.patients || (!level && own.patients == 0)) continue;
            double mean = own.mean;
            double variance = own.variance;
            if (level) {
                mean = 1.0 * *row.patients / summary.groups[group].patients;
                variance = mean * (1 - mean);
                row.value = rule.share(*row.patients, summary.groups[group].patients);
            } else {
                row.value = rule.figure(mean);
                row.deviation = rule.figure(std::sqrt(variance));
            }
            if (group == 1) reference = {mean, variance};
            if (group < 2 || !reference) continue;
            if (const auto size = statistics::standardised_difference(
                    mean, variance, reference->first, reference->second)) {
                row.standardised_difference = rule.figure(*size);
            }
        }
    }
}

}  // namespace pathsweep::publish
