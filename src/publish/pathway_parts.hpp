#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pathsweep/publish/publish.hpp"

// The parts of a pathway's summary. Each is counted exactly, once, and then shown under any rule.
namespace pathsweep::publish {

inline constexpr double kNearlyAll = 0.9;

/// The groups that are compared. Population 0 is everyone, and population g + 1 is group g.
struct Grouping {
    Labels of_patient;  ///< negative for a patient in no group; empty where there are no groups
    std::vector<std::string> names;

    [[nodiscard]] std::size_t populations() const { return 1 + names.size(); }

    template <class Visit>
    void for_each_population(std::size_t patient, const Visit& visit) const {
        visit(0);
        if (!of_patient.empty() && of_patient[patient] >= 0) visit(1 + of_patient[patient]);
    }
};

/// Calls visit(moment, the time since the record's start) for each patient's first record. With
/// later episodes too, what adds up over records would count a patient twice.
template <class Visit>
void for_each_first_record(const EventLog& events, const Labels& stages, const Visit& visit) {
    PatientCounter patients;
    bool is_first = false;
    double start = 0;
    graph::for_each_moment(events, stages, [&](const graph::Moment& moment) {
        if (moment.previous.empty()) {
            is_first = patients.add(moment.patient);
            start = moment.time;
        }
        if (is_first) visit(moment, moment.time - start);
    });
}

struct Clock {
    TimeScale scale = TimeScale::none;
    double tick = 0;

    /// A quantile of times, if the log has any.
    [[nodiscard]] std::optional<Gap> show(double time, const Rule& rule) const {
        return scale == TimeScale::none ? std::nullopt : std::optional(rule.gap(time, tick, scale));
    }
};

/// Of one or more values, which it reorders. It interpolates, as R and NumPy do by default.
[[nodiscard]] std::array<double, 3> quartiles_of(std::span<double> values);

/// To the nearest 5%, as a few further fits support no finer figure.
[[nodiscard]] inline double as_firmness(double share) { return std::round(20 * share) / 20; }

/// The patients who make one move. The starts and ends of records are moves too.
struct Flow {
    int from = 0;
    int to = 0;
    std::size_t patients = 0;
    std::array<double, 3> gaps{};  ///< their quartiles
};

struct Flows {
    std::vector<std::size_t> visitors;  ///< each stage's patients
    std::vector<Flow> moves;            ///< by (from, to)
};

/// What the edges of the pathway rest on.
struct EdgeEvidence {
    std::vector<graph::Balance> balances;
    std::vector<double> stability;  ///< of each edge
};

/// For each population.
[[nodiscard]] std::vector<Flows> count_flows(const EventLog& events, const Labels& stages,
                                             int stage_count, const Grouping& grouping);
/// `patients` is the population's size, as it is shown.
[[nodiscard]] Traffic show_traffic(const Flows& flows, std::size_t patients, const Clock& clock,
                                   const Rule& rule);
/// Gives their weight and firmness to those of the summary's moves that are edges.
void mark_edges(const EdgeEvidence& evidence, const inference::Result& result, const Rule& rule,
                PathwaySummary& summary);

/// The patients who have a code just before, or just after, their first move of one kind.
struct Crossing {
    int from = 0;
    int to = 0;
    bool is_after = false;
    std::int32_t code = 0;
    std::size_t patients = 0;
};

[[nodiscard]] std::vector<Crossing> count_crossings(const EventLog& events, const Labels& stages);
void show_crossings(std::vector<Crossing> crossings, const records::Records& records,
                    const Rule& rule, std::vector<Move>& moves);

/// The first steps of some patients' paths, as a prefix tree.
struct RouteTree {
    struct Node {
        std::uint32_t parent = 0;
        std::uint32_t depth = 0;
        std::uint32_t step = 0;  ///< an index into `steps`
        std::uint32_t patients = 0;
        std::uint32_t endings = 0;
        double median_time = 0;  ///< until this step; at the root, until the record's end
        double median_time_of_endings = 0;
    };
    std::vector<Step> steps;  ///< each one once, and first the root's, which is empty
    std::vector<Node> nodes;  ///< the root first
};

/// For each population.
[[nodiscard]] std::vector<RouteTree> count_routes(const EventLog& events, const Labels& stages,
                                                  const Grouping& grouping);
/// Fills in the population's span, routes, stops and links.
void show_routes(const RouteTree& tree, const Clock& clock, const Rule& rule,
                 Population& population);

struct Occupancy {
    std::string time;
    /// As in a Snapshot. A patient is split among tied stages.
    std::vector<double> going_on;
    std::vector<double> last_seen;
};

[[nodiscard]] std::vector<Occupancy> follow_over_time(const EventLog& events, const Labels& labels,
                                                      int stage_count);
[[nodiscard]] std::vector<Snapshot> show_timeline(const std::vector<Occupancy>& moments,
                                                  const Rule& rule);

/// The main codes of one stage.
struct StageCodes {
    /// The reader allows no more rows than 32 bits can count.
    struct Occurrence {
        std::uint32_t patient = 0;
        std::int32_t code = 0;
        float time = 0;  ///< since the record's start
    };
    std::size_t events = 0;
    std::vector<Occurrence> firsts;  ///< each patient's first of each code, by patient and time
    std::vector<std::pair<std::int32_t, Tally>> tallies;  ///< by code
};

[[nodiscard]] std::vector<StageCodes> count_codes(const EventLog& events,
                                                  const inference::Result& result);
/// Fills in the codes, events and entropy of each stage that is described, and gives their names.
[[nodiscard]] std::vector<StageName> show_codes(const std::vector<StageCodes>& counted,
                                                const records::Records& records, const Clock& clock,
                                                const Rule& rule, std::vector<Stage>& stages);
/// The code's title if that may be shown, or else the code.
[[nodiscard]] std::string_view title_of(std::int32_t code, const records::Records& records,
                                        const Rule& rule);

/// The patients who have any of some codes in a stage, and the median time until the first.
struct Reach {
    std::size_t patients = 0;
    double median_time = 0;
};

/// For each population. The codes are ascending.
[[nodiscard]] std::vector<Reach> count_reach(const StageCodes& stage,
                                             std::span<const std::int32_t> codes,
                                             const Grouping& grouping);

/// A name that came with the result stands if enough patients had its words then, or have them now.
void prefer_given_names(const inference::Result& result, const records::Records& records,
                        const std::vector<std::size_t>& code_patients, const Rule& rule,
                        std::vector<StageName>& names);

struct NameSources {
    const records::Records& records;
    const std::vector<StageCodes>& codes;
    const Grouping& grouping;
    Clock clock;
    bool are_lines = false;  ///< of therapy, whose drugs run on without further events
};

/// Names the summary's stages, and fills in each population's `typical`. `own` are the names that
/// show_codes gave, and `preferred` the same after prefer_given_names.
void show_names(const std::vector<StageName>& own, const std::vector<StageName>& preferred,
                const NameSources& sources, const Rule& rule, PathwaySummary& summary);
/// As a code, a title or a group stands in a stage's name.
[[nodiscard]] std::string as_part_of_name(std::string text);

/// Each main code's patients.
[[nodiscard]] std::vector<std::size_t> count_code_patients(const EventLog& events);
[[nodiscard]] DataQuality show_quality(const records::Records& records,
                                       const std::vector<std::size_t>& code_patients,
                                       const Rule& rule);

}  // namespace pathsweep::publish
