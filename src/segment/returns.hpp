#pragma once

#include "segment/model.hpp"

namespace pathsweep::segment {

/// Counts returns: moves into a stage in which the record has been before. A Markov chain cannot
/// remember that, so each move pays the penalty for the share of such moves that were returns in
/// the pass before. Unlike a fixed order of stages, this lets records differ in their order.
class ReturnCounter {
public:
    explicit ReturnCounter(Index width);

    /// Follows the likeliest stage of each of a record's steps.
    void add(const Eigen::Ref<const Rows>& posteriors);

    [[nodiscard]] float total() const { return returns_.sum(); }

    /// From x to. A move that nobody made counts as a return as far as it would have been one.
    [[nodiscard]] Rows shares() const;

private:
    Rows moves_;
    Rows returns_;
    Rows visited_;  ///< on leaving the row's stage, the record had been in the column's
};

}  // namespace pathsweep::segment
