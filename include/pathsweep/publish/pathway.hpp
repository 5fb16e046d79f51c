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
    double share = 0;   ///< of the stage's events
    double weight = 0;  ///< TF-IDF, as a share of the stage's total
};

struct Stage {
    std::vector<std::string> name;  ///< its parts, the most typical first; may be empty
    Count patients;
    Count events;
    std::vector<Code> codes;          ///< the weightiest, heaviest first
    double entropy = 0;               ///< of the weights of all its codes and pools, in nats
    std::optional<double> certainty;  ///< the mean probability of its events' stage

    /// False where it has too few patients for anything to be said.
    [[nodiscard]] bool is_described() const { return patients.value_or(0) > 0; }
    [[nodiscard]] std::string full_name() const;
};

/// In a Move, they stand for the start and the end of a record.
inline constexpr int kStart = -1;
inline constexpr int kEnd = -2;

struct Move {
    int from = 0;
    int to = 0;
    std::size_t patients = 0;
    std::optional<Gap> median_gap;  ///< over patients' first such moves
    std::optional<double> weight;   ///< set for the edges of the pathway
    double stability = 0;  ///< of an edge: the share of resamples that keep it, to the nearest 5%
};

/// The stages that a patient enters, in order; those entered at one time form one step.
using Path = std::vector<std::vector<int>>;

struct CommonPath {
    Path path;
    std::size_t patients = 0;
};

/// Where patients are at some time after their first event.
struct Snapshot {
    std::string time;
    /// In each stage, then past their last event. A count that is withheld is 0 here.
    std::vector<std::size_t> patients;
};

/// A further fit with another seed, compared with the one shown.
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
    std::vector<CommonPath> paths;
    Count on_other_paths;
    std::vector<Snapshot> timeline;
    std::vector<Level> levels;
    std::vector<Agreement> checks;
    bool without_order = false;  ///< the records show no more order than shuffled ones
    DataQuality quality;
    StudySummary study;
};

}  // namespace pathsweep::publish
