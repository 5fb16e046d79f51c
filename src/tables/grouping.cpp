#include "tables/grouping.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <sstream>
#include <utility>

#include "pathsweep/core/error.hpp"
#include "pathsweep/options/binder.hpp"

namespace pathsweep::tables {
namespace {

/// Each of `rows` gets the number of its cell, as those first appear.
template <class CellAt>
Levels number_cells(const Rows& rows, const CellAt& cell_at) {
    Levels levels;
    levels.of_row.reserve(rows.size());
    boost::unordered_flat_map<decltype(cell_at(0)), std::uint32_t> seen;
    for (const std::uint32_t row : rows) {
        levels.of_row.push_back(seen.try_emplace(cell_at(row), seen.size()).first->second);
    }
    levels.count = seen.size();
    return levels;
}

bool divides(const store::Column& column, const std::vector<Rows>& groups, bool missing_counts) {
    for (const Rows& group : groups) {
        std::uint32_t first = store::kNoRow;
        for (const std::uint32_t row : group) {
            if (!missing_counts && column.is_missing(row)) continue;
            if (first == store::kNoRow) first = row;
            if (!column.is_same(row, column, first)) return true;
        }
    }
    return false;
}

/// A value that a user typed, to compare with cells.
class Wanted {
public:
    explicit Wanted(std::string text) : text_(std::move(text)) {
        char* end = nullptr;
        const double number = std::strtod(text_.c_str(), &end);
        if (!text_.empty() && *end == '\0') number_ = number;
        // A job's paths are stored as they lead from where it was started.
        while (text_.substr(tail_).starts_with("../") || text_.substr(tail_).starts_with("./"))
            tail_ = text_.find('/', tail_) + 1;
    }

    [[nodiscard]] bool is_in(const store::Column& column, std::size_t row) const {
        if (!column.holds_text()) return column.number(row) == number_;
        const std::string_view cell = column.text(row);
        const std::string_view tail = std::string_view(text_).substr(tail_);
        return cell == tail || (cell.ends_with(tail) && cell[cell.size() - tail.size() - 1] == '/');
    }

private:
    std::string text_;
    double number_ = NAN;
    std::size_t tail_ = 0;
};

}  // namespace

std::vector<std::string> checked_keys(const store::Table& tasks, std::vector<std::string> first,
                                      const std::vector<std::string>& more,
                                      const std::string& flag) {
    for (const std::string& key : more) {
        if (std::ranges::count(first, key) > 0) continue;
        first.push_back(key);
        if (tasks.has(key)) continue;
        const std::vector<std::string> known = tasks.names();
        const std::string closest = options::closest_name(key, known);
        throw InputError(flag, fmt::format("the tasks have no column \"{}\"", key),
                         closest.empty() ? fmt::format("use any of {}", fmt::join(known, ", "))
                                         : fmt::format("did you mean {}?", closest));
    }
    return first;
}

Levels find_levels(const store::Column& column, const Rows& rows) {
    if (column.holds_text()) {
        return number_cells(rows, [&](std::size_t row) { return column.text(row); });
    }
    return number_cells(rows, [&](std::size_t row) {
        return column.is_missing(row) ? HUGE_VAL : column.number(row);  // NaN equals nothing
    });
}

std::vector<Rows> group_rows(const store::Table& tasks, const Rows& rows,
                             const std::vector<std::string>& keys) {
    if (rows.empty()) return {};
    // Until the end, groups hold places in `rows`, so that a few rows of many cost little.
    std::vector<Rows> groups{Rows(rows.size())};
    std::iota(groups[0].begin(), groups[0].end(), 0);
    for (const std::string& key : keys) {
        const Levels levels = find_levels(tasks[key], rows);
        if (levels.count == 1) continue;
        std::vector<Rows> parts(levels.count);
        for (const Rows& group : std::exchange(groups, {})) {
            std::vector<std::uint32_t> present;
            for (const std::uint32_t place : group) {
                Rows& part = parts[levels.of_row[place]];
                if (part.empty()) present.push_back(levels.of_row[place]);
                part.push_back(place);
            }
            std::ranges::sort(present);
            for (const std::uint32_t level : present) {
                groups.push_back(std::exchange(parts[level], {}));
            }
        }
    }
    for (Rows& group : groups) {
        for (std::uint32_t& place : group) place = rows[place];
    }
    return groups;
}

std::vector<std::string> dividing_keys(const store::Table& tasks, const Rows& rows,
                                       std::vector<std::string> known,
                                       const std::vector<std::string>& candidates) {
    std::vector<std::string> found;
    std::vector<Rows> groups;
    for (const std::string& key : candidates) {
        if (std::ranges::count(known, key) > 0 || tasks[key].is_uniform()) continue;
        if (groups.empty()) groups = group_rows(tasks, rows, known);
        if (!divides(tasks[key], groups, key.starts_with("method.params."))) continue;
        found.push_back(key);
        known.push_back(key);
        groups.clear();
    }
    return found;
}

Rows rows_meeting(const store::Table& tasks, const Rows& rows, const std::string& condition,
                  const std::string& flag) {
    const std::size_t equals = condition.find('=');
    if (equals == std::string::npos || equals + 1 == condition.size()) {
        throw InputError(flag, fmt::format("{:?} is not KEY=VALUE", condition),
                         "write it as in seed=1,2");
    }
    const std::string key = checked_keys(tasks, {}, {condition.substr(0, equals)}, flag)[0];
    const store::Column& column = tasks[key];
    std::vector<bool> is_met(column.size());
    std::istringstream list(condition.substr(equals + 1));
    for (std::string value; std::getline(list >> std::ws, value, ',');) {
        const Wanted wanted(value);
        bool occurs = false;
        for (std::size_t row = 0; row < column.size(); ++row) {
            if (wanted.is_in(column, row)) is_met[row] = occurs = true;
        }
        if (occurs) continue;
        throw InputError(flag, fmt::format("no task has {}={}", key, value),
                         fmt::format("'pathsweep table --by {}' lists the values", key));
    }
    Rows meeting = rows;
    std::erase_if(meeting, [&](std::uint32_t row) { return !is_met[row]; });
    return meeting;
}

RowsByKeys::RowsByKeys(const store::Table& tasks, const Rows& rows, std::vector<std::string> keys)
    : keys_(std::move(keys)) {
    std::erase_if(keys_, [&](const std::string& key) {
        const store::Column& column = tasks[key];
        return key.starts_with("method.") &&
               std::ranges::all_of(rows, [&](std::size_t row) { return column.is_missing(row); });
    });
    for (const std::string& key : keys_) columns_.push_back(&tasks[key]);
    for (Rows& group : group_rows(tasks, rows, keys_)) {
        std::string values = values_at(group[0]);
        groups_.emplace(std::move(values), std::move(group));
    }
}

const Rows* RowsByKeys::like(std::size_t row) const {
    const auto found = groups_.find(values_at(row));
    return found == groups_.end() ? nullptr : &found->second;
}

std::string RowsByKeys::values_at(std::size_t row) const {
    std::string values;
    for (const store::Column* column : columns_)
        (values += store::to_text(column->cell(row))) += '\0';
    return values;
}

}  // namespace pathsweep::tables
