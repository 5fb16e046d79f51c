#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pathsweep/core/level.hpp"
#include "pathsweep/graph/graph.hpp"
#include "pathsweep/publish/publication.hpp"
#include "pathsweep/publish/study.hpp"

/// What is shown of a pathway. Stages are numbered from 0.
namespace pathsweep::publish {

/// One of a stage's codes, or a pool of those that too few of its patients have.
struct Code {
    std::string code;  ///< empty for a pool
    std::string title;
    std::string group;
    std::size_t patients = 0;
    double patient_share = 0;
    std::optional<Gap>
        median_time;    ///< from a record's start to the code's first time in the stage
    double share = 0;   ///< of the stage's events
    double weight = 0;  ///< TF-IDF, as a share of the stage's total
};

/// A code, title or group, and the share of some patients who have it.
struct CodeShare {
    std::string text;
    Count patients;
    double share = 0;                ///< 0 where the count is withheld
    std::optional<Gap> median_time;  ///< as in a Code
};

struct Stage {
    std::string label;               ///< a name that was given to it, or its only code; or empty
    std::vector<CodeShare> typical;  ///< what names it otherwise, the commonest first
    std::string suffix;              ///< sets it apart from another stage with the same words
    Count patients;
    Count events;
    std::vector<Code> codes;          ///< the weightiest, heaviest first
    double entropy = 0;               ///< of the weights of all its codes and pools, in nats
    std::optional<double> certainty;  ///< the mean probability of its events' stage
    /// The overlap of its events with those of the closest stage of a further fit, on average.
    std::optional<double> firmness;

    /// False where it has too few patients for anything to be said.
    [[nodiscard]] bool is_described() const { return patients.value_or(0) > 0; }
    /// Most of its patients lack each of its typical codes.
    [[nodiscard]] bool is_mixed() const { return !typical.empty() && typical.front().share < 0.5; }
    /// "CRP (98%); IV Antibiotics (83%)", or the label. No two stages have the same.
    [[nodiscard]] std::string full_name() const;
    /// With each code cut to about `letters`. Codes are dropped only after one that nearly all
    /// have.
    [[nodiscard]] std::string short_name(std::size_t letters, bool may_drop_codes = true) const;
    /// "CRP; IV Antibiotics"
    [[nodiscard]] std::string bare_codes() const;
};

/// In a Move, they stand for the start and the end of a record.
inline constexpr int kStart = -1;
inline constexpr int kEnd = -2;

struct Move {
    int from = 0;
    int to = 0;
    std::size_t patients = 0;
    double share = 0;  ///< of the patients in `from`
    /// From the last event in the one stage to the first in the other, at a patient's first such
    /// move.
    std::optional<Gap> median_gap;
    std::optional<Gap> low_gap;  ///< the quartiles
    std::optional<Gap> high_gap;
    std::vector<CodeShare> codes_before;  ///< the commonest at those two times
    std::vector<CodeShare> codes_after;
    std::optional<double> weight;  ///< set for the edges of the pathway
    /// Of an edge: the share of resamples that keep it, times the firmness of its less firm stage.
    double firmness = 0;
};

/// Some patients' way through the stages, or through the joined stages of a coarser level.
struct Traffic {
    std::vector<Count> visitors;  ///< of each stage
    std::vector<Move> moves;      ///< those that enough patients make, by (from, to)
};

/// The stages that a patient enters, in order; those entered at one time form one step.
using Path = std::vector<std::vector<int>>;

/// The stages that a patient enters at one time, ascending.
using Step = std::vector<int>;

inline constexpr std::size_t kStepsOfRoutes = 8;

/// The patients whose path begins in one way.
struct Route {
    Path path;
    std::size_t patients = 0;
    double share = 0;
    Count endings;                   ///< those who enter no further stage
    std::optional<Gap> median_time;  ///< from a record's start to the route's last step
    std::optional<Gap> median_time_of_endings;
};

/// The patients whose n-th step, from 1, is into these stages. No stages stand for a pool of the
/// rarer ones, and kEnd for the patients whose step before was their last.
struct Stop {
    std::size_t step = 0;
    Step stages;
    std::size_t patients = 0;
};

/// The patients who go from a Stop at `step` to one at the next.
struct Link {
    std::size_t step = 0;
    Step from;
    Step to;
    std::size_t patients = 0;
};

/// The whole cohort, or one of the groups that are compared.
struct Population {
    std::size_t number = 0;  ///< 0 for the whole cohort
    std::string name;        ///< "all", or the group's
    std::size_t patients = 0;
    std::optional<Gap> median_span;               ///< from a record's first event to its last
    std::vector<Traffic> traffic;                 ///< for each of the summary's `joinings`
    std::vector<std::vector<CodeShare>> typical;  ///< each stage's, among these patients
    std::vector<Route> routes;  ///< each before its continuations, the commonest first
    std::vector<Stop> stops;
    std::vector<Link> links;
};

/// Where patients are at some time after their first event.
struct Snapshot {
    std::string time;
    /// By the stage of their latest event, for those with events still to come and for the others.
    /// A count that is withheld is 0 here.
    std::vector<std::size_t> going_on;
    std::vector<std::size_t> last_seen;
};

/// A further fit, compared with the one shown.
struct Agreement {
    int stages = 0;
    double ami = 0;
};

/// Events or rows of the input that have some flaw.
struct Flaw {
    std::string description;
    Count events;
};

struct DataQuality {
    std::size_t codes = 0;  ///< different main codes, of those that may be shown
    std::string years;      ///< "2013 to 2015"; empty without dates
    Count tied_events;
    Count duplicates;
    std::vector<Flaw> missing;   ///< by variable
    std::vector<Flaw> rejected;  ///< by reason
    std::vector<std::string> notes;
};

struct PathwaySummary {
    Edition edition;
    TimeScale time_scale = TimeScale::none;
    graph::Rule edge_rule = graph::Rule::thresholded;
    AttritionTable attrition;
    std::vector<std::string> notes;  ///< what a reader should know about the fit
    Count patients;                  ///< where this is withheld, all that follows is empty
    std::size_t events = 0;          ///< in the stages that are described
    std::vector<Stage> stages;
    std::vector<Move> moves;  ///< those that enough patients make, by (from, to)
    /// For each stage, the one that it is part of at some level. The first level joins nothing.
    std::vector<Labels> joinings;
    std::vector<Population> populations;  ///< everyone first
    std::vector<Snapshot> timeline;
    std::vector<Level> levels;
    std::vector<Agreement> checks;
    bool has_lines = false;      ///< the stages are lines of therapy, whose events are their starts
    bool without_order = false;  ///< the records show no more order than shuffled ones
    DataQuality quality;
    StudySummary study;
};

}  // namespace pathsweep::publish
