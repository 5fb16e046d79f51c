#include "report/pathway/tables.hpp"

#include <fmt/format.h>

#include "pathsweep/core/csv_writer.hpp"
#include "report/output/cells.hpp"

namespace pathsweep::report {
namespace {

int is_exact(const Summary& summary) { return summary.edition.is_exact ? 1 : 0; }

std::string place(int stage) {
    if (stage == kStart) return "start";
    return stage == kEnd ? "end" : std::to_string(stage + 1);
}

std::string gap(const Move& move, const Summary& summary) {
    return move.median_gap ? gap_cell(*move.median_gap, summary.time_scale) : "";
}

}  // namespace

std::string stages_csv(const Summary& summary) {
    CsvWriter csv;
    csv.row("stage", "name", "patients", "events", "entropy", "certainty", "exact");
    for (std::size_t index = 0; index < summary.stages.size(); ++index) {
        const Stage& stage = summary.stages[index];
        csv.row(index + 1, stage.full_name(), cell(stage.patients), cell(stage.events),
                stage.is_described() ? fmt::format("{:.2f}", stage.entropy) : "",
                stage.certainty ? fmt::format("{:.2f}", *stage.certainty) : "", is_exact(summary));
    }
    return csv.text();
}

std::string edges_csv(const Summary& summary) {
    CsvWriter csv;
    csv.row("from", "to", "patients", "weight", gap_column(summary.time_scale), "stability",
            "exact");
    for (const Move& move : summary.moves) {
        if (!move.weight) continue;
        csv.row(place(move.from), place(move.to), move.patients,
                fmt::format("{:.4f}", *move.weight), gap(move, summary),
                fmt::format("{:.2f}", move.stability), is_exact(summary));
    }
    return csv.text();
}

std::string moves_csv(const Summary& summary) {
    CsvWriter csv;
    csv.row("from", "to", "patients", gap_column(summary.time_scale), "exact");
    for (const Move& move : summary.moves) {
        csv.row(place(move.from), place(move.to), move.patients, gap(move, summary),
                is_exact(summary));
    }
    return csv.text();
}

std::string codes_csv(const Summary& summary) {
    CsvWriter csv;
    csv.row("stage", "code", "title", "group", "patients", "share", "weight", "exact");
    for (std::size_t stage = 0; stage < summary.stages.size(); ++stage) {
        for (const Code& code : summary.stages[stage].codes) {
            csv.row(stage + 1, code.code, code.title, code.group, code.patients,
                    fmt::format("{:.2f}", code.share), fmt::format("{:.2f}", code.weight),
                    is_exact(summary));
        }
    }
    return csv.text();
}

}  // namespace pathsweep::report
