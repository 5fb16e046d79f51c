#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "pathsweep/core/error.hpp"
#include "pathsweep/tables/statistics.hpp"
#include "pathsweep/tables/wording.hpp"
#include "tables/view.hpp"

namespace pathsweep::tables {
namespace {

using Keys = std::vector<std::string>;

Rows rows_of_method(const View& view, const std::string& method) {
    std::vector<std::string> known;
    for (Rows& rows : group_rows(view.tasks(), view.rows(), {"method"})) {
        known.push_back(view.tasks().text("method", rows[0]));
        if (known.back() == method) return std::move(rows);
    }
    throw InputError("--compare", fmt::format("this job has no method \"{}\"", method),
                     fmt::format("choose two of {}", fmt::join(known, ", ")));
}

/// One method's tasks, and the settings in which they alone differ.
struct Side {
    Rows rows;
    Keys settings;
};

/// Settings that vary in both methods are compared at equal values, so they join the shared keys.
void share_settings(Side& ours, Side& theirs, Keys& shared) {
    for (const std::string& key : Keys(ours.settings)) {
        if (std::erase(theirs.settings, key) == 0) continue;
        std::erase(ours.settings, key);
        shared.push_back(key);
    }
}

Row describe(const std::vector<double>& paired, Format format) {
    const auto pairs = static_cast<double>(paired.size());
    const double mean = moments(paired).mean;
    const Interval interval = bootstrap_interval(paired);
    const double chance = wilcoxon_p(paired);
    if (format == Format::csv) return {pairs, mean, interval.low, interval.high, chance};
    return {pairs, rounded(mean, 3), rounded(interval.low, 3), rounded(interval.high, 3),
            fmt::format("{:.2g}", chance)};
}

/// Adds a row for each score, after the `labels` that say what is compared.
void add_differences(const View& view, const Rows& ours, const Rows& theirs, const Row& labels,
                     Format format, std::vector<Row>& rows) {
    for (const Score& score : view.scores()) {
        if (score.column == "kl") continue;  // it describes the records, which a pair shares
        const auto paired = view.datasets().differences(view.tasks()[score.column], ours, theirs);
        if (paired.empty()) continue;
        Row& cells = rows.emplace_back(labels);
        cells.emplace_back(format == Format::csv ? score.column : score.title);
        for (store::Cell& cell : describe(paired, format)) cells.push_back(std::move(cell));
    }
}

Row with_cells(Row cells, const store::Table& tasks, const Keys& keys, std::size_t row) {
    for (const std::string& key : keys) cells.push_back(tasks[key].cell(row));
    return cells;
}

}  // namespace

Sheet compare(const store::Contents& sweep, const std::string& first, const std::string& second,
              const Query& query) {
    View view(sweep, query);
    view.tune();
    const store::Table& tasks = sweep.tasks;
    Keys shared = checked_keys(tasks, {}, query.by);
    std::erase(shared, "method");
    Side ours{rows_of_method(view, first)};
    Side theirs{rows_of_method(view, second)};
    for (Side* side : {&ours, &theirs}) side->settings = view.settings(side->rows, shared);
    share_settings(ours, theirs, shared);

    Sheet sheet{.header = shared, .notes = view.notes()};
    for (const Side* side : {&ours, &theirs}) {
        sheet.header.insert(sheet.header.end(), side->settings.begin(), side->settings.end());
    }
    sheet.text_columns = sheet.header.size() + 1;
    sheet.header.insert(sheet.header.end(), {"score", "pairs", "difference", "low", "high", "p"});
    sheet.notes.insert(
        sheet.notes.begin(),
        fmt::format("Differences are {} minus {}, paired by dataset, with 95% bootstrap intervals. "
                    "All seeds on one file of real records count as one dataset, by their mean. "
                    "p is from Wilcoxon's two-sided signed-rank test, without correction for "
                    "multiple comparisons.",
                    first, second));

    Rows both = ours.rows;
    both.insert(both.end(), theirs.rows.begin(), theirs.rows.end());
    const RowsByKeys our_groups(tasks, ours.rows, shared);
    const RowsByKeys their_groups(tasks, theirs.rows, shared);
    std::vector<Row> rows;
    for (const Rows& group : group_rows(tasks, both, shared)) {
        const Rows* our_rows = our_groups.like(group[0]);
        const Rows* their_rows = their_groups.like(group[0]);
        if (our_rows == nullptr || their_rows == nullptr) continue;
        const std::vector<Rows> their_variants = group_rows(tasks, *their_rows, theirs.settings);
        for (const Rows& one : group_rows(tasks, *our_rows, ours.settings)) {
            const Row labels =
                with_cells(with_cells({}, tasks, shared, group[0]), tasks, ours.settings, one[0]);
            for (const Rows& other : their_variants) {
                add_differences(view, one, other,
                                with_cells(labels, tasks, theirs.settings, other[0]), query.format,
                                rows);
            }
        }
    }
    sheet.set_rows(std::move(rows));
    return sheet;
}

}  // namespace pathsweep::tables
