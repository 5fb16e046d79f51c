#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "cli/console.hpp"
#include "pathsweep/cli/command.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/metrics/labelling.hpp"
#include "pathsweep/metrics/scores.hpp"
#include "pathsweep/records/events.hpp"

namespace pathsweep::cli {
namespace {

namespace fs = std::filesystem;

/// Whose events the rows are, and in what order: as the truth's events.csv says, or else as the
/// result's own column of patients does. It has no patients where neither can be read.
EventLog find_records(const fs::path& truth_folder, const metrics::Labelling& result) {
    const auto read = [&](const fs::path& file, const records::Options& columns) {
        try {
            EventLog events = records::read_events(file, columns).events;
            return events.event_count() == result.rows.size() ? std::move(events) : EventLog();
        } catch (const InputError&) {
            // The scores of single events and of the graph need no records.
            return EventLog();
        }
    };
    const auto has_stage = [&](std::int64_t row) {
        return std::ranges::binary_search(result.rows, row);
    };
    EventLog events = read(truth_folder / "events.csv", {});
    if (events.event_count() > 0 && std::ranges::all_of(events.rows, has_stage)) return events;

    events = read(result.labels_file, {.patient = "patient", .time = "row", .code = {"stage"}});
    std::ranges::copy(events.times, events.rows.begin());
    return events;
}

metrics::MatchedScores score_segments(const metrics::Labelling& truth,
                                      const metrics::Labelling& result, const EventLog& records) {
    if (records.event_count() == 0) {
        say("segment_f1 and edit need to know the patients: put events.csv beside truth.csv\n");
        return {.accuracy = metrics::accuracy(truth.stages, result.stages),
                .segment_f1 = NAN,
                .edit = NAN};
    }
    Labels real;
    Labels found;
    for (const std::int64_t row : records.rows) {
        const std::size_t place = std::ranges::lower_bound(truth.rows, row) - truth.rows.begin();
        real.push_back(truth.stages[place]);
        found.push_back(result.stages[place]);
    }
    return metrics::matched_scores(real, found, records.offsets);
}

std::string json(double number) { return std::isnan(number) ? "null" : fmt::to_string(number); }

ExitStatus run_score(const Invocation& invocation) {
    const fs::path truth_folder = invocation.operands[0];
    const fs::path result_folder = invocation.operands[1];
    const metrics::Labelling truth = metrics::read_truth(truth_folder);
    const metrics::Labelling result = metrics::read_labelling(
        result_folder / "private" / "labels.csv", result_folder / "edges.csv");
    metrics::require_same_rows(truth, result);

    const metrics::Scores scores =
        metrics::score({truth.stages, truth.pathway}, result.stages, result.pathway);
    const metrics::MatchedScores matched =
        score_segments(truth, result, find_records(truth_folder, result));
    fmt::print(R"({{"ami": {}, "accuracy": {}, "segment_f1": {}, "edit": {}, "ged": {}, )"
               R"("ged_is_exact": {}, "ged_norm": {}, "wlgk": {}, "edge_f1": {}, "events": {}, )"
               R"("true_stages": {}, "stages": {}}})"
               "\n",
               scores.ami, matched.accuracy, json(matched.segment_f1), json(matched.edit),
               json(scores.ged), scores.ged_is_exact, json(scores.ged_norm), json(scores.wlgk),
               json(scores.edge_f1), truth.stages.size(), truth.pathway.stage_count,
               result.pathway.stage_count);
    return kDone;
}

}  // namespace

Command score_command() {
    return {.name = "score",
            .summary = "Score an inferred pathway against the truth, as JSON",
            .operands = {"TRUTH_DIR", "RESULT_DIR"},
            .run = run_score};
}

}  // namespace pathsweep::cli
