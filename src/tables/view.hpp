#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tables/datasets.hpp"
#include "tables/scores.hpp"

namespace pathsweep::tables {

/// The tasks that a query asks for. The sweep and the query must outlive it.
class View {
public:
    /// Applies the query's conditions. Throws an InputError for a key or a value that no task has.
    View(const store::Contents& sweep, const Query& query);

    /// If the query asks for it, keeps only each method's best settings, on the other datasets.
    void tune();

    [[nodiscard]] const store::Table& tasks() const { return sweep_.tasks; }
    [[nodiscard]] const Rows& rows() const { return rows_; }
    [[nodiscard]] const std::vector<Score>& scores() const { return scores_; }
    [[nodiscard]] const Datasets& datasets() const;

    /// The settings, beyond `known` and the pooled ones, in which one method's `rows` differ.
    [[nodiscard]] std::vector<std::string> settings(const Rows& rows,
                                                    std::vector<std::string> known = {}) const;
    /// The keys whose values tune() chose.
    [[nodiscard]] const std::vector<std::string>& tuned_keys() const { return tuned_keys_; }

    /// Such as "mine (decay=0.5)". Keys that the task lacks are left out.
    [[nodiscard]] std::string name_of(std::size_t row, const std::vector<std::string>& keys) const;

    /// All that a reader must know before quoting the scores.
    [[nodiscard]] std::vector<std::string> notes() const;

private:
    [[nodiscard]] const Rows& best_of(const std::vector<Rows>& variants,
                                      const std::vector<bool>& is_for_tuning,
                                      const Score& score) const;
    [[nodiscard]] std::vector<bool> find_tuning_rows() const;

    const store::Contents& sweep_;
    const Query& query_;
    Rows rows_;
    std::vector<Score> scores_;
    mutable std::optional<Datasets> datasets_;
    std::vector<std::string> tuned_keys_;
    std::vector<std::string> tuning_notes_;
};

}  // namespace pathsweep::tables
