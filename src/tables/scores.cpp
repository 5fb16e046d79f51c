#include "tables/scores.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "pathsweep/core/error.hpp"
#include "pathsweep/tables/wording.hpp"

namespace pathsweep::tables {
namespace {

/// Whether no edge rule is common to all methods.
bool mixes_edge_rules(const store::Table& tasks, const Rows& rows) {
    const store::Column& rules = tasks["graph.rule"];
    if (!tasks.has("ged_norm") || (rules.is_uniform() && rules.text(0) != "auto")) return false;
    const std::vector<Rows> methods = group_rows(tasks, rows, {"method"});
    std::map<std::string_view, std::size_t> methods_with;
    for (const Rows& method : methods) {
        // In a store of release 0.1.0, "auto" gave segment a rule of its own.
        const bool is_segment = tasks.text("method.name", method[0]) == "segment";
        std::set<std::string_view> own;
        for (const std::uint32_t row : method) {
            own.insert(is_segment && rules.text(row) == "auto" ? "evidence" : rules.text(row));
        }
        for (const std::string_view rule : own) {
            if (++methods_with[rule] == methods.size()) return false;
        }
    }
    return true;
}

}  // namespace

// No timings: the same job always prints the same table.
const std::vector<Score>& all_scores() {
    static const std::vector<Score> scores{
        {"ami", "AMI"},
        {"ged_norm", "GED-norm", -1, "ged_exact"},
        {"wlgk", "WLGK"},
        {"edge_f1", "edge F1"},
        {"accuracy", "accuracy"},
        {"segment_f1", "segment F1"},
        {"edit", "edit"},
        {"reversed_ged_norm", "reversed GED-norm", -1, "reversed_ged_exact"},
        {"reversed_wlgk", "reversed WLGK"},
        {"agreement", "agreement"},
        {"held_out_likelihood", "held-out likelihood"},
        {"kl", "KL", 0},
        {"states", "states", 0},
        {"learned_states", "states learned", 0},
        {"coverage", "coverage"},
        {"acceptance", "acceptance"},
        {"group_ami", "group AMI"},
        {"risk", "risk", 0},
        {"risk_low", "risk low", 0},
        {"risk_high", "risk high", 0},
        {"outcome_p", "outcome p", 0},
        {"pathways_p", "pathways p", 0},
        {"between_days", "days between", 0},
        {"paths", "paths", 0},
        {"stages", "stages", 0}};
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

Score score_named(const store::Table& tasks, const std::string& name, const std::string& flag) {
    const auto known = std::ranges::find(all_scores(), name, &Score::column);
    if (known != all_scores().end()) return *known;
    if (tasks[checked_keys(tasks, {}, {name}, flag)[0]].holds_text()) {
        throw InputError(flag, fmt::format("the column {} holds text", name),
                         "name a column of numbers");
    }
    if (name.ends_with("ged")) return {name, name, -1, name + "_exact"};
    return {name, name, name.ends_with("seconds") ? -1 : 0};
}

std::size_t count_bounds(const store::Table& tasks, const Rows& rows, const Score& score) {
    if (!tasks.has(score.exact)) return 0;
    const store::Column& exact = tasks[score.exact];
    return std::ranges::count(rows, 0.0, [&](std::size_t row) { return exact.number(row); });
}

std::optional<std::string> note_on_earlier(const store::Contents& sweep) {
    if (sweep.earlier.row_count() == 0) return std::nullopt;
    return fmt::format(
        "This is the job last run. Tasks of earlier jobs, in the store but not shown: {}. "
        "'pathsweep table --all' shows them.",
        sweep.earlier.row_count());
}

std::vector<std::string> caveats(const store::Contents& sweep, const Rows& rows) {
    const store::Table& tasks = sweep.tasks;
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
    if (mixes_edge_rules(tasks, rows)) {
        notes.emplace_back(
            "These methods did not all have the same edge rule (graph.rule), so their graph scores "
            "cannot be compared.");
    }
    if (const auto note = note_on_earlier(sweep)) notes.push_back(*note);
    return notes;
}

}  // namespace pathsweep::tables
