#pragma once

#include <vector>

#include "tables/grouping.hpp"

// Datasets are the units of evidence. Each seed draws synthetic records of its own, but all seeds
// on one file of real records are repeats on one dataset.
namespace pathsweep::tables {

[[nodiscard]] bool has_real_records(const store::Table& tasks, std::size_t row);

class Datasets {
public:
    Datasets(const store::Table& tasks, const Rows& rows);

    [[nodiscard]] std::uint32_t of(std::size_t row) const { return of_row_[row]; }
    [[nodiscard]] std::size_t count_among(const Rows& rows) const;

    struct Sum {
        std::uint32_t dataset = 0;
        double total = 0;
        double count = 0;

        [[nodiscard]] double mean() const { return total / count; }
    };

    /// Adds up the scores of `rows` by dataset. Datasets without any score are left out.
    [[nodiscard]] std::vector<Sum> sums(const store::Column& scores, const Rows& rows) const;

    /// The mean of `first` less that of `second`, on each dataset that both have.
    [[nodiscard]] std::vector<double> differences(const store::Column& scores, const Rows& first,
                                                  const Rows& second) const;

private:
    Rows of_row_;  ///< each row's dataset; 0 for rows that the constructor was not given
    /// Scratch space: each dataset's index in the list being built. All kNoRow between calls.
    mutable Rows place_of_;
};

}  // namespace pathsweep::tables
