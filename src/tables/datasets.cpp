#include "tables/datasets.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>

namespace pathsweep::tables {

bool has_real_records(const store::Table& tasks, std::size_t row) {
    const std::string_view source = tasks["data.source"].text(row);
    return !source.empty() && source != "synthetic";
}

Datasets::Datasets(const store::Table& tasks, const Rows& rows) : of_row_(tasks.row_count()) {
    const Levels levels = find_levels(tasks["dataset"], rows);
    for (std::size_t place = 0; place < rows.size(); ++place)
        of_row_[rows[place]] = levels.of_row[place];
    place_of_.assign(levels.count, store::kNoRow);
    if (rows.empty() || (tasks["data.source"].is_uniform() && !has_real_records(tasks, rows[0])))
        return;
    Rows real = rows;
    std::erase_if(real, [&](std::size_t row) { return !has_real_records(tasks, row); });
    // The column "dataset" is equal for one file under two paths, but differs between seeds.
    // The data's keys are equal across seeds. Rows that share either are one dataset.
    std::vector<std::string> keys{"data.source", "data.path"};
    for (const std::string& name : tasks.names()) {
        if (name.starts_with("data.")) keys.push_back(name);
    }
    boost::disjoint_sets_with_storage<> joined(levels.count);
    for (const Rows& group : group_rows(tasks, real, dividing_keys(tasks, real, {}, keys))) {
        for (const std::uint32_t row : group) joined.union_set(of(row), of(group[0]));
    }
    for (const std::uint32_t row : real) of_row_[row] = joined.find_set(of(row));
}

std::size_t Datasets::count_among(const Rows& rows) const {
    return sums(store::Column(of_row_.size(), 0.0), rows).size();
}

std::vector<Datasets::Sum> Datasets::sums(const store::Column& scores, const Rows& rows) const {
    std::vector<Sum> found;
    for (const std::uint32_t row : rows) {
        const double score = scores.number(row);
        if (std::isnan(score)) continue;
        std::uint32_t& place = place_of_[of(row)];
        if (place == store::kNoRow) {
            place = found.size();
            found.push_back({of(row)});
        }
        found[place].total += score;
        ++found[place].count;
    }
    for (const Sum& sum : found) place_of_[sum.dataset] = store::kNoRow;
    return found;
}

std::vector<double> Datasets::differences(const store::Column& scores, const Rows& first,
                                          const Rows& second) const {
    const std::vector<Sum> ours = sums(scores, first);
    const std::vector<Sum> theirs = sums(scores, second);
    for (std::uint32_t place = 0; place < theirs.size(); ++place)
        place_of_[theirs[place].dataset] = place;
    std::vector<double> paired;
    for (const Sum& sum : ours) {
        const std::uint32_t place = place_of_[sum.dataset];
        if (place != store::kNoRow) paired.push_back(sum.mean() - theirs[place].mean());
    }
    for (const Sum& sum : theirs) place_of_[sum.dataset] = store::kNoRow;
    return paired;
}

}  // namespace pathsweep::tables
