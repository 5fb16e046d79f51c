#include <algorithm>
#include <cmath>
#include <set>

#include "tables/figures.hpp"

namespace pathsweep::tables {
namespace {

/// Fills rows one by one, and takes the header from the first.
class Filler {
public:
    Filler(Format format, Spread spread) : for_csv_(format == Format::csv), spread_(spread) {}

    void start_row() { rows_.emplace_back().reserve(header_.size()); }

    /// Of the next cell.
    [[nodiscard]] std::pair<std::size_t, std::size_t> place() const {
        return {rows_.size() - 1, rows_.back().size()};
    }

    void add(const std::string& name, store::Cell cell) {
        if (rows_.size() == 1) header_.push_back(name);
        rows_.back().push_back(std::move(cell));
    }

    void add(const std::string& column, const std::string& title, const Figure& figure) {
        if (!for_csv_) return add(title, figure.text(spread_));
        add(column, figure.moments.mean);
        add(column + "_sd", figure.moments.deviation);
        if (spread_ != Spread::interval) return;
        add(column + "_low", figure.moments.mean - figure.margin);
        add(column + "_high", figure.moments.mean + figure.margin);
    }

    void move_to(Sheet& sheet) {
        sheet.header = std::move(header_);
        sheet.set_rows(std::move(rows_));
    }

private:
    bool for_csv_;
    Spread spread_;
    std::vector<std::string> header_;
    std::vector<Row> rows_;
};

void add_published(Filler& filler, const store::Table& published, std::optional<std::size_t> row,
                   const Score& score) {
    if (!published.has(score.column)) return;
    Figure figure;
    if (row)
        figure.moments = {published.number(score.column, *row),
                          published.number(score.column + "_sd", *row)};
    filler.add("published_" + score.column, "published", figure);
}

/// Each row's number among the sets of rows whose methods meet on equal terms.
Rows number_rivals(const View& view, std::vector<std::string> keys) {
    std::erase_if(
        keys, [](const std::string& key) { return key == "method" || key.starts_with("method."); });
    Rows numbers(view.tasks().row_count());
    for (std::uint32_t number = 0;
         const Rows& rivals : group_rows(view.tasks(), view.rows(), keys)) {
        for (const std::uint32_t row : rivals) numbers[row] = number;
        ++number;
    }
    return numbers;
}

}  // namespace

Sheet summarise(const store::Contents& sweep, const Query& query) {
    View view(sweep, query);
    view.tune();
    const store::Table& tasks = sweep.tasks;
    const store::Table& published = sweep.job.published;
    const Format format = query.format;
    // A mean over different methods or settings would describe none of them.
    std::vector<std::string> keys = checked_keys(tasks, {}, query.by);
    if (std::ranges::count(keys, "method") == 0) keys.insert(keys.begin(), "method");
    keys = checked_keys(tasks, keys, view.settings(view.rows(), keys));
    std::vector<Score> scores = view.scores();
    std::erase_if(scores,
                  [&](const Score& score) { return std::ranges::count(keys, score.column); });
    const std::vector<std::string> shown =
        format == Format::csv ? checked_keys(tasks, keys, view.tuned_keys()) : keys;

    Sheet sheet{.text_columns = shown.size(), .notes = view.notes()};
    const Spread spread =
        query.spread.value_or(format == Format::latex ? Spread::interval : Spread::deviation);
    Filler filler(format, spread);
    Figures figures(view, spread, format);
    const Rows rivals =
        format == Format::latex ? number_rivals(view, keys) : Rows(tasks.row_count());
    std::set<std::string> sources;
    for (const Rows& rows : group_rows(tasks, view.rows(), keys)) {
        filler.start_row();
        for (const std::string& key : shown) filler.add(key, tasks[key].cell(rows[0]));
        const store::StatusCounts counts = count_statuses(tasks, rows);
        filler.add("tasks", static_cast<double>(counts.done + counts.failed));
        filler.add("failed", static_cast<double>(counts.failed));

        const std::optional<std::size_t> cited = find_published(published, tasks, rows, keys);
        if (cited && !published.text("source", *cited).empty()) {
            sources.insert(published.text("source", *cited));
        }
        for (std::size_t contest = rivals[rows[0]] * scores.size(); const Score& score : scores) {
            const Figure figure = figures.measure(score, rows);
            figures.enter(contest++, score, rows, figure, filler.place());
            filler.add(score.column, score.title, figure);
            if (format != Format::csv) add_published(filler, published, cited, score);
        }
        if (format != Format::csv) continue;
        filler.add("pending", static_cast<double>(counts.pending));
        for (const Score& score : scores) {
            if (score.exact.empty()) continue;
            filler.add(score.column + "_bounds",
                       static_cast<double>(count_bounds(tasks, rows, score)));
        }
        for (const Score& score : scores) add_published(filler, published, cited, score);
    }
    filler.move_to(sheet);
    figures.finish(sheet);
    for (const std::string& source : sources) sheet.notes.push_back("Published figures: " + source);
    return sheet;
}

}  // namespace pathsweep::tables
