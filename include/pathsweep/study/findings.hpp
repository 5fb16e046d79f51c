#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pathsweep/statistics/survival.hpp"
#include "pathsweep/study/stays.hpp"

/// What a cohort and its stages show. All here is exact, and so not fit to share. Every count is of
/// distinct patients, and a list by group starts with everyone.
namespace pathsweep::study {

/// Stands for the value "all", which would be taken for everyone.
inline constexpr const char* kGroupNamedAll = "all (as a value)";

struct Groups {
    /// "all", then by name. Where they are by path, publish() fills in the paths' texts.
    std::vector<std::string> names{"all"};
    std::vector<Index> paths;  ///< by path: each group's, or kNone where it has a name of its own
    std::vector<std::size_t> sizes;
    Labels of_patient;  ///< 0 for a patient who is in no group
    Labels of_record;
};

/// The patients who have each of some items, such as stages, by group.
struct Tallies {
    std::size_t groups = 1;
    std::vector<std::pair<Index, Index>> items;  ///< as they first appear
    std::vector<std::uint32_t> counts;

    [[nodiscard]] std::size_t patients(std::size_t item, std::size_t group = 0) const {
        return counts[item * groups + group];
    }
};

/// What groups are compared in.
enum class Measure { reach, branch, path };

struct Feature {
    Measure measure = Measure::reach;
    std::size_t item = 0;  ///< a place in that measure's tallies
};

/// Later steps of a path are not counted as lines.
inline constexpr int kMostLines = 10;

/// Groups by path have no counts of their own here, as those would only repeat their names.
struct Routes {
    Labels path_of_record;
    /// For each path, a record that follows it; kNone for the path of those without a stay.
    std::vector<Index> examples;
    Tallies paths;       ///< (path, 0), in the order of the paths
    Tallies reach;       ///< (stage, 0), in the order of the stages
    Tallies branches;    ///< (from, to), between successive steps
    Tallies lines;       ///< (step from 0, stage)
    Tallies with_lines;  ///< (step from 0, 0), in the order of the steps
    /// For the overall test: the commonest features, and the grouped patients with each pair.
    std::vector<Feature> features;
    std::vector<std::vector<std::size_t>> together;

    [[nodiscard]] const Tallies& of(Measure measure) const {
        return measure == Measure::reach ? reach : measure == Measure::branch ? branches : paths;
    }
};

/// Of a time, on the log's clock. A quartile is empty where too many are censored to reach it.
struct Spread {
    std::size_t patients = 0;
    std::size_t censored = 0;
    std::optional<double> low_quartile;
    std::optional<double> median;
    std::optional<double> high_quartile;
    std::optional<double> within;  ///< of these patients, the share within the target
};

struct StageTimes {
    Spread to_reach;
    Spread in_stage;
};

struct WaitTimes {
    std::size_t with_first = 0;
    Spread spread;
};

/// A number's moments in one group, or with only `patients`, a level's count.
struct Moments {
    std::size_t patients = 0;
    double mean = 0;
    double variance = 0;
};

struct Characteristic {
    std::string variable;
    std::optional<std::string> level;  ///< empty for a number
    std::vector<Moments> groups;
};

struct CodeValues {
    int stage = 0;
    std::int32_t code = 0;
    std::size_t variable = 0;
    Spread spread;  ///< of each patient's median
};

struct Findings {
    Stays stays;
    Groups groups;
    Routes routes;
    std::vector<std::vector<StageTimes>> times;  ///< by stage and group; empty without times
    std::vector<std::vector<WaitTimes>> waits;   ///< by pair of codes and group
    std::vector<Characteristic> baseline;
    /// By group, of those at risk after the landmark, in days from time zero.
    std::vector<statistics::LifeTable> outcomes;
    std::vector<CodeValues> values;

    /// The stays of a record with that path.
    [[nodiscard]] std::span<const Stay> path(Index number) const {
        const Index record = routes.examples[number];
        return record == kNone ? std::span<const Stay>() : stays.of(record);
    }
};

/// `result` is of the cohort's events.
[[nodiscard]] Findings analyse(const cohort::Cohort& cohort, const inference::Result& result,
                               const Control& control = {});

}  // namespace pathsweep::study
