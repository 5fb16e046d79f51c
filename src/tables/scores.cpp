#include "tables/scores.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "pathsweep/tables/wording.hpp"

namespace pathsweep::tables {

// No timings: the same job always prints the same table.
const std::vector<Score>& all_scores() {
    static const std::vector<Score> scores{
        {"ami", "AMI"},
        {"ged_norm", "GED-norm", "ged_exact"},
        {"wlgk", "WLGK"},
        {"edge_f1", "edge F1"},
        {"accuracy", "accuracy"},
        {"segment_f1", "segment F1"},
        {"edit", "edit"},
        {"reversed_ged_norm", "reversed GED-norm", "reversed_ged_exact"},
        {"reversed_wlgk", "reversed WLGK"},
        {"agreement", "agreement"},
        {"held_out_likelihood", "held-out likelihood"},
        {"kl", "KL"},
        {"states", "states"},
        {"learned_states", "states learned"},
        {"coverage", "coverage"},
        {"acceptance", "acceptance"},
        {"group_ami", "group AMI"},
        {"stages", "stages"}};
    return scores;
}

std::vector<Score> scores_of(const store::Table& tasks, Format format) {
    std::vector<Score> scores;
    for (const Score& score : all_scores()) {
        if (tasks.has(score.column) || (format == Format::csv && scores.size() < 3)) {
            scores.push_back(score);
        }
    }
    return scores;
}

std::size_t count_bounds(const store::Table& tasks, const Rows& rows, const Score& score) {
    if (!tasks.has(score.exact)) return 0;
    const store::Column& exact = tasks[score.exact];
    return std::ranges::count(rows, 0.0, [&](std::size_t row) { return exact.number(row); });
}

std::optional<std::string> note_on_earlier(const store::Contents& sweep) {
    if (sweep.earlier.row_count() == 0) return std::nullopt;
    return fmt::format(
        "This is the job last run. Tasks of earlier jobs, in the store but not shown: {}.",
        sweep.earlier.row_count());
}

std::vector<std::string> caveats(const store::Contents& sweep) {
    const store::Table& tasks = sweep.tasks;
    const Rows rows = tasks.all_rows();
    const store::StatusCounts counts = count_statuses(tasks, rows);
    std::vector<std::string> notes;
    if (counts.pending > 0) {
        notes.push_back(fmt::format("Unfinished sweep: {} of {} {} not run.", counts.pending,
                                    counted(rows.size(), "task"),
                                    counts.pending == 1 ? "has" : "have"));
    }
    if (counts.failed > 0) {
        notes.push_back(fmt::format(
            "Failed tasks, counted but without scores: {}. 'pathsweep status' says why.",
            counts.failed));
    }
    for (const Rows& group : group_rows(tasks, rows, {"reduced_budget"})) {
        const std::string budget = tasks.text("reduced_budget", group[0]);
        if (budget.empty()) continue;
        std::vector<std::string> methods;
        for (const Rows& method : group_rows(tasks, group, {"method"})) {
            methods.push_back(tasks.text("method", method[0]));
        }
        notes.push_back(
            fmt::format("Reduced budget for {}: {}.", fmt::join(methods, ", "), budget));
    }
    for (const Score& score : all_scores()) {
        if (const std::size_t bounds = count_bounds(tasks, rows, score); bounds > 0) {
            notes.push_back(fmt::format("Tasks whose {} is only an upper bound (<=): {}.",
                                        score.title, bounds));
        }
    }
    if (const auto note = note_on_earlier(sweep)) notes.push_back(*note);
    return notes;
}

}  // namespace pathsweep::tables
