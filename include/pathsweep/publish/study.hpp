#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pathsweep/publish/publication.hpp"

/// What is shown of a study. A `group` is a place in StudySummary::groups, where 0 is everyone.
/// Stages are numbered from 0. A figure that is withheld, or cannot be estimated, is empty.
namespace pathsweep::publish {

using Figure = std::optional<double>;

/// Stages in the order entered; those entered at one time form one step.
using Steps = std::vector<std::vector<int>>;

struct Group {
    std::string name;
    std::size_t patients = 0;
};

inline constexpr std::size_t kPathsWithSteps = 100;

/// The patients of a group who follow one whole path.
struct GroupPath {
    int group = 0;
    std::string path;  ///< stages' names joined by " > "
    std::size_t patients = 0;
    Steps steps;  ///< only for a group's first kPathsWithSteps
};

/// The patients whose first, second or later stay is in one stage.
struct Line {
    int group = 0;
    int line = 1;
    int stage = 0;
    std::size_t patients = 0;
    std::size_t with_line = 0;  ///< the patients who have so many lines: the denominator
    double share = 0;
};

/// The spread of a time over patients.
struct Times {
    std::size_t patients = 0;
    std::optional<Gap> low_quartile;
    std::optional<Gap> median;
    std::optional<Gap> high_quartile;
    Figure within;  ///< the share within StudySummary::within
};

struct StageTimes {
    int group = 0;
    int stage = 0;
    Times to_reach;  ///< from time zero, among those who reach it
    Times in_stage;  ///< the first stay, by Kaplan-Meier
    Count censored;  ///< first stays that the record cuts off
};

struct Between {
    int group = 0;
    std::string from;
    std::string to;
    Count with_first;  ///< the patients who have `from`: the denominator of `times.within`
    Times times;       ///< of those who have both; no patients where they are too few
};

/// A level's share, or a number's mean, in one group.
struct Characteristic {
    int group = 0;
    std::string variable;
    std::string level;  ///< empty for a number
    Count patients;
    Figure value;
    Figure deviation;                ///< of a number
    Figure standardised_difference;  ///< from group 1
};

/// A share of one group. Groups from 2 on have its difference from that of group 1.
struct Comparison {
    int group = 0;
    std::string measure;  ///< "reach", "branch" or "path"
    std::string item;     ///< a stage's name, "from > to", or a path
    Count patients;
    Count among;  ///< the group, or for a branch those of it who reach its first stage
    Figure value;
    Figure difference;
    Figure low;
    Figure high;
    Figure p;
    Figure q;     ///< adjusted for false discoveries over all comparisons
    Steps steps;  ///< of the item
};

/// A test of whether the groups differ.
struct GroupTest {
    std::string of;    ///< "pathways" or "outcome"
    std::string name;  ///< "sum of chi-squares", "Gray" or "log-rank"
    std::size_t groups = 0;
    double statistic = 0;
    double degrees_of_freedom = 0;
    double p = 1;
};

/// Cumulative incidence with its 95% interval.
struct Risk {
    double time = 0;  ///< after time zero, in days or in the unit of plain times
    Count at_risk;
    Figure risk;
    Figure low;
    Figure high;
    Figure standard_error;
};

struct RiskCurve {
    int group = 0;
    std::size_t patients = 0;  ///< at risk at the start
    Count outcomes;
    Count competing;
    std::vector<Risk> steps;   ///< where the curve rises
    double end = 0;            ///< the time up to which it may be drawn
    std::vector<Risk> listed;  ///< at --at, or else at round times; the same for every group
};

/// The quartiles of patients' own medians of one number, for one code in one stage.
struct Values {
    int stage = 0;
    std::string code;
    std::string variable;
    std::size_t patients = 0;
    double low_quartile = 0;
    double median = 0;
    double high_quartile = 0;
};

struct StudySummary {
    std::string by;                ///< what the groups are of; empty without groups
    std::vector<Group> groups;     ///< "all", then those that may be shown, by name
    std::vector<GroupPath> paths;  ///< by group, the commonest first. There may be very many
    std::vector<Line> lines;
    std::optional<double> within;  ///< the target time, in days
    std::vector<StageTimes> times;
    std::vector<Between> between;
    std::vector<Characteristic> baseline;
    std::vector<Comparison> comparisons;  ///< an item's groups stand together
    std::vector<GroupTest> tests;
    std::string outcome;    ///< in words; empty without one
    std::string competing;  ///< likewise
    std::optional<double> landmark;
    std::vector<RiskCurve> risks;
    std::vector<Values> values;
};

}  // namespace pathsweep::publish
