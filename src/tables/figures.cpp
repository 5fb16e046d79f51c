#include "tables/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "pathsweep/tables/wording.hpp"

namespace pathsweep::tables {
namespace {

constexpr int kDigits = 2;

}  // namespace

std::string Figure::text(Spread spread) const {
    std::string mean = (is_bound ? "<=" : "") + rounded(moments.mean, kDigits);
    if (spread == Spread::interval && !std::isnan(margin)) {
        return fmt::format("{} ± {}", mean, rounded(margin, kDigits));
    }
    if (spread == Spread::deviation && !std::isnan(moments.deviation)) {
        return fmt::format("{} ({})", mean, rounded(moments.deviation, kDigits));
    }
    return mean;
}

Figure Figures::measure(const Score& score, const Rows& rows) {
    const store::Column& column = view_.tasks()[score.column];
    const store::Column& statuses = view_.tasks()["status"];
    std::vector<double> values;
    values.reserve(rows.size());
    bool some_lack_it = false;
    for (const std::size_t row : rows) {
        if (const double value = column.number(row); !std::isnan(value)) {
            values.push_back(value);
        } else if (statuses.text(row) == store::kDone) {
            some_lack_it = true;
        }
    }
    if (some_lack_it && !values.empty() && std::ranges::count(partial_scores_, score.title) == 0) {
        partial_scores_.push_back(score.title);
    }
    return {.moments = moments(values),
            .margin = spread_ == Spread::interval ? margin_of(column, rows, values) : NAN,
            .is_bound = count_bounds(view_.tasks(), rows, score) > 0};
}

/// Tasks on one dataset are not independent, so this uses the cluster-robust standard error, with
/// datasets as the clusters. If all have equally many tasks, it is that of the datasets' means.
double Figures::margin_of(const store::Column& column, const Rows& rows,
                          const std::vector<double>& values) {
    const std::vector<Datasets::Sum> sums = view_.datasets().sums(column, rows);
    if (sums.size() == 1) {
        has_interval_over_seeds_ = has_interval_over_seeds_ || values.size() > 1;
        return margin_of_error(values);
    }
    const double mean = moments(values).mean;
    std::vector<double> of_datasets;
    of_datasets.reserve(sums.size());
    for (const Datasets::Sum& sum : sums) {
        of_datasets.push_back(mean + (sum.total - sum.count * mean) * sums.size() / values.size());
    }
    return margin_of_error(of_datasets);
}

void Figures::enter(std::size_t contest, const Score& score, const Rows& rows, const Figure& figure,
                    std::pair<std::size_t, std::size_t> place) {
    if (!marks_best_ || score.direction == 0 || std::isnan(figure.moments.mean)) return;
    if (view_.tasks()["method.name"].text(rows[0]) == "oracle") {
        has_oracle_ = true;
        return;
    }
    contests_.resize(std::max(contests_.size(), contest + 1));
    Contest& rivals = contests_[contest];
    // Means that round to the same printed figure tie, and are all set in bold.
    const double merit = score.direction * std::stod(rounded(figure.moments.mean, kDigits));
    if (rivals.entries++ == 0 || merit > rivals.merit) {
        rivals.merit = merit;
        rivals.best.clear();
    }
    if (merit == rivals.merit) rivals.best.push_back(place);
}

void Figures::finish(Sheet& sheet) const {
    for (const Contest& contest : contests_) {
        if (contest.entries > 1) sheet.best.insert(contest.best.begin(), contest.best.end());
    }
    std::string legend;
    if (spread_ == Spread::interval) {
        legend = "Means with 95% intervals over datasets";
        legend +=
            has_interval_over_seeds_ ? ", or over seeds where a cell has one dataset. " : ". ";
    }
    if (!sheet.best.empty())
        legend += has_oracle_ ? "The best, oracle aside, is in bold. " : "The best is in bold. ";
    if (!legend.empty())
        sheet.notes.insert(sheet.notes.begin(), legend.substr(0, legend.size() - 1));
    if (partial_scores_.empty()) return;
    sheet.notes.push_back(
        fmt::format("Some finished tasks lack these scores, whose means are of the others: {}.",
                    fmt::join(partial_scores_, ", ")));
}

}  // namespace pathsweep::tables
