#include "metrics/overlap.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "metrics/assignment.hpp"
#include "pathsweep/metrics/scores.hpp"

namespace pathsweep::metrics {

std::vector<Overlap> overlaps(const Labels& first, const Labels& second) {
    if (first.size() != second.size()) {
        throw std::invalid_argument("the two labellings differ in length");
    }
    if (!first.empty() && std::min(std::ranges::min(first), std::ranges::min(second)) < 0) {
        throw std::invalid_argument("a stage's number is negative");
    }
    // A counting sort by the first label keeps this linear however many stages there are.
    std::vector<std::size_t> starts(stage_count(first) + 1);
    for (const std::int32_t label : first) ++starts[label];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    Labels grouped(first.size());
    for (std::size_t event = 0; event < first.size(); ++event) {
        grouped[--starts[first[event]]] = second[event];
    }

    std::vector<Overlap> cells;
    std::vector<std::int64_t> counts(stage_count(second));
    for (std::size_t label = 0; label + 1 < starts.size(); ++label) {
        for (std::size_t at = starts[label]; at < starts[label + 1]; ++at) ++counts[grouped[at]];
        for (std::size_t at = starts[label]; at < starts[label + 1]; ++at) {
            if (counts[grouped[at]] == 0) continue;
            cells.push_back({static_cast<std::int32_t>(label), grouped[at],
                             std::exchange(counts[grouped[at]], 0)});
        }
    }
    return cells;
}

std::vector<int> match_stages(const Labels& truth, const Labels& found) {
    // The assignment wants no more rows than columns.
    const bool truth_in_rows = stage_count(truth) <= stage_count(found);
    const Labels& in_rows = truth_in_rows ? truth : found;
    const Labels& in_columns = truth_in_rows ? found : truth;
    const int rows = stage_count(in_rows);
    const std::size_t columns = stage_count(in_columns);
    std::vector<int> shared(rows * columns);
    for (const Overlap& cell : overlaps(in_rows, in_columns)) {
        shared[cell.first * columns + cell.second] = static_cast<int>(cell.events);
    }
    const Assignment best = best_assignment(shared, rows, static_cast<int>(columns));
    std::vector<int> partners(stage_count(found), kUnmatched);
    for (int row = 0; row < rows; ++row) {
        const int column = best.column_of_row[row];
        if (shared[row * columns + column] == 0) continue;
        partners[truth_in_rows ? column : row] = truth_in_rows ? row : column;
    }
    return partners;
}

std::vector<double> best_overlaps(const Labels& first, const Labels& second) {
    const std::vector<Overlap> cells = overlaps(first, second);
    std::vector<double> in_first(stage_count(first));
    std::vector<double> in_second(stage_count(second));
    for (const Overlap& cell : cells) {
        in_first[cell.first] += cell.events;
        in_second[cell.second] += cell.events;
    }
    std::vector<double> best(in_first.size());
    for (const Overlap& cell : cells) {
        const double in_either = in_first[cell.first] + in_second[cell.second] - cell.events;
        best[cell.first] = std::max(best[cell.first], cell.events / in_either);
    }
    return best;
}

}  // namespace pathsweep::metrics
