#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "pathsweep/cohort/cohort.hpp"
#include "pathsweep/core/say.hpp"
#include "pathsweep/mimic/cohort.hpp"
#include "pathsweep/records/events.hpp"
#include "pathsweep/synthetic/encounters.hpp"
#include "pathsweep/synthetic/generator.hpp"

// Where a task's records come from.
namespace pathsweep {

// For store/bytes.hpp, which finds them in the namespace of their types.
void fields(auto& visit, CategoricalVariable& codes) {
    visit(codes.name, codes.vocabulary, codes.codes);
}
void fields(auto& visit, NumericVariable& numbers) { visit(numbers.name, numbers.values); }
void fields(auto& visit, PatientColumn& column) {
    visit(column.text, column.values, column.holds_dates);
}
/// The parts that every log has.
void required_fields(auto& visit, EventLog& log) {
    visit(log.patient_ids, log.offsets, log.categorical, log.numeric, log.times, log.time_scale,
          log.rows);
}
void fields(auto& visit, EventLog& log) {
    required_fields(visit, log);
    visit(log.ends, log.patient_table);
}
void fields(auto& visit, Edge& edge) { visit(edge.from, edge.to, edge.weight); }
void fields(auto& visit, Truth& truth) {
    visit(truth.stages, truth.pathway.stage_count, truth.pathway.edges);
}

namespace statistics {
void fields(auto& visit, Exit& exit) { visit(exit.time, exit.status); }
}  // namespace statistics

namespace cohort {
void fields(auto& visit, Waits& waits) { visit(waits.from, waits.to, waits.times); }
void fields(auto& visit, People& people) {
    visit(people.ids, people.records, people.zeros, people.followed_until, people.exits,
          people.groups, people.waits);
}
}  // namespace cohort

}  // namespace pathsweep

namespace pathsweep::sweep {

enum class SourceKind { synthetic, table, mimic, encounters };

struct SourceOptions {
    SourceKind kind = SourceKind::synthetic;
    synthetic::Options generator;
    std::filesystem::path path;
    std::filesystem::path truth;
    std::string truth_column;
    records::Options columns;
    mimic::Options cohort;
    synthetic::EncounterOptions encounters;
    std::int64_t encounters_seed = 1;
    /// Set where the job gives a key of a cohort or a study a value other than its default.
    std::optional<cohort::Design> design;
};

/// Declares `source`, and then the keys of that source.
void declare(options::Binder& section, SourceOptions& source);

/// Declares the sections "cohort" and "study", if the source is of real records.
void declare_design(options::Binder& root, SourceOptions& source);

/// Real records. Rank 0 reads each once, and the other ranks get them from it.
struct Input {
    EventLog events;
    Truth truth;         ///< without stages where there is none
    Labels groups;       ///< each patient's, where they were planted
    std::string digest;  ///< of these, so that a file may move or be saved in another form
    std::vector<std::string> titles;  ///< of the main codes, if any. They change no result
    cohort::People people;            ///< empty without a design

    // For a task's report. They stay on the rank that read them.
    std::vector<records::CodeLabel> labels;
    records::Quality quality;
    cohort::Cohort cohort;  ///< with a design; without its records
};

void fields(auto& visit, Input& input) {
    visit(input.events, input.truth, input.groups, input.digest, input.titles, input.people);
}

/// By the settings that they were read with.
using Inputs = std::map<std::string, Input>;

[[nodiscard]] Input read_input(const SourceOptions& source, int threads, const Say& say);

/// Rough, for the scheduler.
[[nodiscard]] std::size_t expected_events(const synthetic::Options& generator);

}  // namespace pathsweep::sweep
