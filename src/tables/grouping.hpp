#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "pathsweep/store/table.hpp"

namespace pathsweep::tables {

using store::Rows;

/// `first`, then the keys of `more` that it lacks.
/// Throws an InputError if one of those is no column.
[[nodiscard]] std::vector<std::string> checked_keys(const store::Table& tasks,
                                                    std::vector<std::string> first,
                                                    const std::vector<std::string>& more,
                                                    const std::string& flag = "--by");

/// A column's distinct cells among some rows, numbered as they first appear.
struct Levels {
    std::vector<std::uint32_t> of_row;  ///< in the order of those rows
    std::size_t count = 0;
};

[[nodiscard]] Levels find_levels(const store::Column& column, const Rows& rows);

/// Rows that agree in all `keys`, ordered key by key as the values first appear in the job.
[[nodiscard]] std::vector<Rows> group_rows(const store::Table& tasks, const Rows& rows,
                                           const std::vector<std::string>& keys);

/// Chooses the keys that a table must show beside `known`, so that rows with different settings
/// are told apart. Each of `candidates` is taken, in order, only if it divides the rows further.
/// A missing cell counts as equal to any value, since an older release may lack the key. A
/// command's parameter is the exception: leaving it out is a setting of its own.
[[nodiscard]] std::vector<std::string> dividing_keys(const store::Table& tasks, const Rows& rows,
                                                     std::vector<std::string> known,
                                                     const std::vector<std::string>& candidates);

/// The rows that meet a condition of tables::Query. A path also matches by its last parts.
/// Throws an InputError for `flag` if the condition is malformed, or if no task has one of its
/// values.
[[nodiscard]] Rows rows_meeting(const store::Table& tasks, const Rows& rows,
                                const std::string& condition, const std::string& flag);

/// One method's rows by their values of `keys`. A setting that the method lacks does not divide
/// them.
class RowsByKeys {
public:
    RowsByKeys(const store::Table& tasks, const Rows& rows, std::vector<std::string> keys);

    /// The rows whose keys have the same values as those of `row`; null if there are none.
    [[nodiscard]] const Rows* like(std::size_t row) const;
    [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }

private:
    [[nodiscard]] std::string values_at(std::size_t row) const;

    std::vector<std::string> keys_;
    std::vector<const store::Column*> columns_;
    std::unordered_map<std::string, Rows> groups_;
};

}  // namespace pathsweep::tables
