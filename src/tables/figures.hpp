#pragma once

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "pathsweep/tables/statistics.hpp"
#include "tables/view.hpp"

// The cells of tables of means.
namespace pathsweep::tables {

struct Figure {
    Moments moments{NAN, NAN};
    double margin = NAN;    ///< half of the 95% interval, if intervals were asked for
    bool is_bound = false;  ///< some of its values are only upper bounds

    /// Such as "0.76 (0.24)" or "0.76 ± 0.03".
    [[nodiscard]] std::string text(Spread spread) const;
};

/// Computes one table's means, finds the best ones to set in bold, and writes the notes on both.
class Figures {
public:
    Figures(const View& view, Spread spread, Format format)
        : view_(view), spread_(spread), marks_best_(format == Format::latex) {}

    /// `rows` are of one method.
    [[nodiscard]] Figure measure(const Score& score, const Rows& rows);

    /// Makes the figure of `rows` a candidate for bold. It is compared with the other figures that
    /// have the same `contest` number. `place` is its row and column in the sheet.
    void enter(std::size_t contest, const Score& score, const Rows& rows, const Figure& figure,
               std::pair<std::size_t, std::size_t> place);

    /// Marks the best cells in the sheet, and adds the notes.
    void finish(Sheet& sheet) const;

private:
    struct Contest {
        std::size_t entries = 0;
        double merit = 0;
        std::vector<std::pair<std::size_t, std::size_t>> best;
    };

    [[nodiscard]] double margin_of(const store::Column& column, const Rows& rows,
                                   const std::vector<double>& values);

    const View& view_;
    Spread spread_;
    bool marks_best_;
    std::vector<Contest> contests_;
    std::vector<std::string> partial_scores_;
    bool has_interval_over_seeds_ = false;
    bool has_oracle_ = false;
};

}  // namespace pathsweep::tables
