#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "pathsweep/publish/publish.hpp"

// The parts of a pathway's summary. Each is counted exactly, once, and then shown under any rule.
namespace pathsweep::publish {

/// The patients who make one move. The starts and ends of records are moves too.
struct Flow {
    int from = 0;
    int to = 0;
    std::size_t patients = 0;
    double median_gap = 0;
};

struct Flows {
    std::vector<std::size_t> visitors;  ///< each stage's patients
    std::vector<Flow> moves;            ///< by (from, to)
    double clock_tick = 0;
};

/// What the edges of the pathway rest on.
struct EdgeEvidence {
    std::vector<graph::Balance> balances;
    std::vector<double> stability;  ///< of each edge
};

[[nodiscard]] Flows count_flows(const EventLog& events, const inference::Result& result);
[[nodiscard]] std::vector<Move> show_moves(const Flows& flows, const EdgeEvidence& evidence,
                                           const inference::Result& result,
                                           const PathwaySummary& summary, const Rule& rule);

/// Each path's patients. A path is written as its stages, with a mark after each step.
using Followers = std::vector<std::pair<std::vector<int>, std::size_t>>;

[[nodiscard]] Followers count_followers(const EventLog& events, const Labels& labels);
/// Fills in the summary's `paths` and `on_other_paths`.
void show_paths(const Followers& followers, const Rule& rule, PathwaySummary& summary);

struct Occupancy {
    std::string time;
    /// In each stage, then past their last event. A patient is split among tied stages.
    std::vector<double> patients;
};

[[nodiscard]] std::vector<Occupancy> follow_over_time(const EventLog& events,
                                                      const inference::Result& result);
[[nodiscard]] std::vector<Snapshot> show_timeline(const std::vector<Occupancy>& moments,
                                                  const Rule& rule);

/// The main codes of one stage.
struct StageCodes {
    /// The reader allows no more rows than 32 bits can count.
    struct Occurrence {
        std::uint32_t patient = 0;
        std::int32_t code = 0;
    };
    std::vector<Occurrence> occurrences;                  ///< by patient
    std::vector<std::pair<std::int32_t, Tally>> tallies;  ///< by code
};

[[nodiscard]] std::vector<StageCodes> count_codes(const EventLog& events,
                                                  const inference::Result& result);
/// Fills in the codes, events and entropy of each stage that is described, and gives their names.
[[nodiscard]] std::vector<StageName> show_codes(const std::vector<StageCodes>& counted,
                                                const records::Records& records, const Rule& rule,
                                                std::vector<Stage>& stages);
/// As a code, a title or a group stands in a stage's name.
[[nodiscard]] std::string as_part_of_name(std::string text);

/// Each main code's patients.
[[nodiscard]] std::vector<std::size_t> count_code_patients(const EventLog& events);
[[nodiscard]] DataQuality show_quality(const records::Records& records,
                                       const std::vector<std::size_t>& code_patients,
                                       const Rule& rule);

}  // namespace pathsweep::publish
