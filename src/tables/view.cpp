#include "tables/view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "pathsweep/core/error.hpp"
#include "pathsweep/tables/wording.hpp"

namespace pathsweep::tables {
namespace {

constexpr const char* kTuningFlag = "--tune-on";
constexpr const char* kVersion = "method.version";

/// Whether tasks that differ in this key are different experiments on the same records.
bool is_setting(std::string_view key) {
    constexpr std::array<std::string_view, 12> kWithoutEffect{
        "method.label",        "method.time_limit",   "method.gpu",
        "method.snapshot",     "method.files",        "method.cluster.keep_search",
        "run.ranks_per_task",  "run.models_per_pass", "run.checkpoint_seconds",
        "run.keep_embeddings", "run.reversed_truth",  kVersion};
    return (key.starts_with("method.") || key.starts_with("graph.") || key.starts_with("run.")) &&
           std::ranges::count(kWithoutEffect, key) == 0;
}

/// The keys in which a method's tasks may differ. A preset comes before the dozen keys that it
/// changes, so that a table shows the preset alone.
std::vector<std::string> candidate_settings(const store::Contents& sweep) {
    std::vector<std::string> keys = sweep.job.axes;
    if (sweep.job.is_combined()) {
        keys.insert(keys.end(), {"method.name", "method.preset"});
        for (const std::string& name : sweep.tasks.names()) {
            // A command's paths may differ where its version does not.
            if (name != "method.command") keys.push_back(name);
        }
    }
    std::erase_if(keys, [](const std::string& key) { return !is_setting(key); });
    if (sweep.job.is_combined()) keys.emplace_back(kVersion);
    return keys;
}

}  // namespace

void check_tuning_condition(const std::string& condition) {
    const std::size_t equals = condition.find('=');
    const std::string key = condition.substr(0, equals);
    if (equals != std::string::npos && (key == "seed" || key.starts_with("data."))) return;
    throw InputError("table.tune_on", fmt::format("{:?} names no datasets", condition),
                     "write it as in seed=1,2 or data.path=a.csv,b.csv");
}

View::View(const store::Contents& sweep, const Query& query)
    : sweep_(sweep), query_(query), rows_(sweep.tasks.all_rows()) {
    for (const std::string& condition : query.where) {
        rows_ = rows_meeting(tasks(), rows_, condition, "--where");
    }
    if (rows_.empty()) throw InputError("--where", "no task meets all conditions", "leave one out");
    (void)checked_keys(tasks(), {}, query.pool, "--pool");
    scores_ = scores_of(tasks(), query.format);
    if (!query.scores.empty()) scores_.clear();
    for (const std::string& name : query.scores)
        scores_.push_back(score_named(tasks(), name, "--score"));
}

const Datasets& View::datasets() const {
    if (!datasets_) datasets_.emplace(tasks(), rows_);
    return *datasets_;
}

std::vector<std::string> View::settings(const Rows& rows, std::vector<std::string> known) const {
    known.emplace_back("method");
    // Keys of the data would only make more groups to look through.
    std::erase_if(known,
                  [](const std::string& key) { return key == "seed" || key.starts_with("data."); });
    known.insert(known.end(), query_.pool.begin(), query_.pool.end());
    return dividing_keys(tasks(), rows, std::move(known), candidate_settings(sweep_));
}

std::string View::name_of(std::size_t row, const std::vector<std::string>& keys) const {
    std::vector<std::string> values;
    for (const std::string& key : keys) {
        if (tasks()[key].is_missing(row)) continue;
        values.push_back(
            fmt::format("{}={}", key.substr(key.rfind('.') + 1), tasks().text(key, row)));
    }
    const std::string method = tasks().text("method", row);
    return values.empty() ? method : fmt::format("{} ({})", method, fmt::join(values, ", "));
}

std::vector<bool> View::find_tuning_rows() const {
    Rows chosen = rows_;
    for (const std::string& condition : query_.tune_on) {
        check_tuning_condition(condition);
        chosen = rows_meeting(tasks(), chosen, condition, kTuningFlag);
        if (!condition.starts_with("seed=")) continue;
        std::erase_if(chosen, [&](std::size_t row) { return has_real_records(tasks(), row); });
    }
    // A copy of a tuning dataset under another path must not be reported on either.
    std::vector<bool> is_tuning_dataset(tasks().row_count());
    for (const std::uint32_t row : chosen) is_tuning_dataset[datasets().of(row)] = true;
    std::vector<bool> is_for_tuning(tasks().row_count());
    for (const std::uint32_t row : rows_)
        is_for_tuning[row] = is_tuning_dataset[datasets().of(row)];
    if (chosen.empty()) {
        throw InputError(kTuningFlag,
                         fmt::format("no dataset has {}", fmt::join(query_.tune_on, " and ")),
                         "a seed draws synthetic records, but only repeats a method on real ones; "
                         "name real files as in data.path=a.csv,b.csv, or give --no-tuning");
    }
    if (std::ranges::all_of(rows_, [&](std::size_t row) { return is_for_tuning[row]; })) {
        throw InputError(kTuningFlag, "no dataset is left to report on",
                         "tune on fewer, or give --no-tuning");
    }
    return is_for_tuning;
}

/// Failing on a hard dataset would raise a setting's mean. So only the settings that have a score
/// on the most datasets are compared.
const Rows& View::best_of(const std::vector<Rows>& variants, const std::vector<bool>& is_for_tuning,
                          const Score& score) const {
    const Rows* best = nullptr;
    std::pair<std::size_t, double> best_merit;
    for (const Rows& variant : variants) {
        Rows rows = variant;
        std::erase_if(rows, [&](std::size_t row) { return !is_for_tuning[row]; });
        const std::vector<Datasets::Sum> sums = datasets().sums(tasks()[score.column], rows);
        std::pair merit(sums.size(), 0.0);
        for (const Datasets::Sum& sum : sums) merit.second += score.direction * sum.mean();
        if (sums.empty() || (best != nullptr && merit <= best_merit)) continue;
        best = &variant;
        best_merit = merit;
    }
    if (best != nullptr) return *best;
    throw InputError(kTuningFlag,
                     fmt::format("{} has no {} yet on the datasets to tune on",
                                 tasks().text("method", variants[0][0]), score.column),
                     "run it on those, choose another --tune-score, or give --no-tuning");
}

void View::tune() {
    if (query_.tune_on.empty()) return;
    const std::vector<Score> usual =
        query_.scores.empty() ? scores_of(tasks(), Format::text) : scores_;
    const std::string name = !query_.tune_score.empty() ? query_.tune_score
                             : usual.empty()            ? "ami"
                                                        : usual[0].column;
    const Score score = score_named(tasks(), name, "--tune-score");
    if (score.direction == 0) {
        throw InputError("--tune-score", fmt::format("more {} is neither better nor worse", name),
                         "choose a score such as ami");
    }
    const std::vector<bool> is_for_tuning = find_tuning_rows();
    // Only a method's own keys are tuned, and separately for each value of the other settings.
    std::vector<std::string> conditions{"method"};
    for (const std::string& key : settings(rows_)) {
        const bool is_chosen = key.starts_with("method.") && key != kVersion &&
                               key != "method.name" && std::ranges::count(query_.by, key) == 0;
        (is_chosen ? tuned_keys_ : conditions).push_back(key);
    }
    Rows reported;
    std::vector<std::string> choices;
    for (const Rows& method : group_rows(tasks(), rows_, conditions)) {
        const std::vector<Rows> variants = group_rows(tasks(), method, tuned_keys_);
        const Rows& best = variants.size() > 1 ? best_of(variants, is_for_tuning, score) : method;
        std::ranges::copy_if(best, std::back_inserter(reported),
                             [&](std::size_t row) { return !is_for_tuning[row]; });
        if (variants.size() == 1) continue;
        std::vector<std::string> keys(conditions.begin() + 1, conditions.end());
        keys.insert(keys.end(), tuned_keys_.begin(), tuned_keys_.end());
        choices.push_back(
            fmt::format("{}, of {} settings", name_of(best[0], keys), variants.size()));
    }
    std::erase_if(rows_, [&](std::size_t row) { return !is_for_tuning[row]; });
    tuning_notes_.push_back(fmt::format(
        "Chosen by {} on {} with {}, left out here: {}.", score.title,
        counted(datasets().count_among(rows_), "dataset"), fmt::join(query_.tune_on, " and "),
        choices.empty() ? "nothing, as no method has several settings"
                        : fmt::to_string(fmt::join(choices, "; "))));
    std::ranges::sort(reported);
    rows_ = std::move(reported);
}

std::vector<std::string> View::notes() const {
    std::vector<std::string> all = tuning_notes_;
    if (!query_.pool.empty())
        all.push_back(fmt::format("Pooled over {}.", fmt::join(query_.pool, ", ")));
    for (std::string& note : caveats(sweep_, rows_)) all.push_back(std::move(note));
    return all;
}

}  // namespace pathsweep::tables
