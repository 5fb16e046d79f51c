#pragma once

#include <string>
#include <vector>

#include "pathsweep/publish/pathway.hpp"
#include "pathsweep/publish/rule.hpp"
#include "pathsweep/study/findings.hpp"

// A study's findings under a rule. Whatever is estimated from counts is estimated from the counts
// as they are shown, so that no interval or p-value gives an exact one back.
namespace pathsweep::publish {

struct StudyView {
    const cohort::Cohort& cohort;
    const study::Findings& findings;
    const Rule& rule;
    const std::vector<std::string>& stage_names;
    /// For each group of the summary, its place in the findings.
    std::vector<std::size_t> groups;

    [[nodiscard]] std::string path_text(Index path) const {
        return study::path_text(findings.path(path), stage_names);
    }
    [[nodiscard]] Steps steps(Index path) const;
    /// How many of the summary's groups have routes of their own.
    [[nodiscard]] int groups_with_routes() const {
        return findings.routes.reach.groups > 1 ? std::ssize(groups) : 1;
    }
};

/// Fills in the study of a summary whose stages have their names, and adds the cohort's notes.
void show_study(const cohort::Cohort& cohort, const study::Findings& findings, double tick,
                const Rule& rule, PathwaySummary& whole);

/// Groups by path are named as the exact copy names them.
void name_path_groups(const PathwaySummary& exact, study::Findings& findings);

/// These fill in their own parts of a summary that has its groups.
void show_comparisons(const StudyView& view, StudySummary& summary);
void show_baseline(const StudyView& view, StudySummary& summary);
void show_risks(const StudyView& view, StudySummary& summary);

/// What rounding adds to the variance of a count.
[[nodiscard]] inline double rounding_variance(const Rule& rule) {
    return (1.0 * rule.min_cell * rule.min_cell - 1) / 12;
}

[[nodiscard]] double shown_p(double p, const Rule& rule);
[[nodiscard]] GroupTest show_test(std::string of, std::string name, std::size_t groups,
                                  const statistics::Test& test, const Rule& rule);

}  // namespace pathsweep::publish
