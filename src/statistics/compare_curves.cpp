#include <algorithm>
#include <cmath>
#include <limits>

#include "pathsweep/statistics/survival.hpp"

namespace pathsweep::statistics {
namespace {

using Vector = std::vector<double>;
using Square = std::vector<Vector>;

/// Calls visit(rows) with each group's row at every time at which any has an event.
template <class Visit>
void for_each_event_time(std::span<const LifeTable> groups, const Visit& visit) {
    std::vector<std::size_t> next(groups.size());
    std::vector<LifeRow> rows(groups.size());
    for (;;) {
        double time = std::numeric_limits<double>::infinity();
        for (std::size_t group = 0; group < groups.size(); ++group) {
            rows[group] =
                next[group] < groups[group].size() ? groups[group][next[group]] : LifeRow();
            if (rows[group].at_risk > 0) time = std::min(time, rows[group].time);
        }
        if (std::isinf(time)) return;
        double events = 0;
        for (std::size_t group = 0; group < groups.size(); ++group) {
            LifeRow& row = rows[group];
            if (row.time == time) {
                ++next[group];
            } else {
                row.outcomes = row.competing = 0;
            }
            events += row.outcomes + row.competing;
        }
        if (events > 0) visit(rows);
    }
}

/// Scores that sum to zero, against their covariance, of which the lower triangle is read.
/// Elimination passes over what is redundant: the last group, and any that is never at risk.
std::optional<Test> test_scores(Vector scores, Square covariance) {
    constexpr double kRedundant = 1e-9;
    double largest = 0;
    for (std::size_t group = 0; group < scores.size(); ++group) {
        largest = std::max(largest, covariance[group][group]);
    }
    double statistic = 0;
    int rank = 0;
    for (std::size_t pivot = 0; pivot + 1 < scores.size(); ++pivot) {
        const double variance = covariance[pivot][pivot];
        if (!(variance > kRedundant * largest)) continue;
        statistic += scores[pivot] * scores[pivot] / variance;
        ++rank;
        for (std::size_t row = pivot + 1; row < scores.size(); ++row) {
            const double factor = covariance[row][pivot] / variance;
            scores[row] -= factor * scores[pivot];
            for (std::size_t column = pivot + 1; column <= row; ++column) {
                covariance[row][column] -= factor * covariance[column][pivot];
            }
        }
    }
    if (rank == 0 || !std::isfinite(statistic)) return std::nullopt;
    return chi_square_test(statistic, rank);
}

void add_outer_product(Square& sum, const Vector& vector, double weight) {
    for (std::size_t row = 0; row < vector.size(); ++row) {
        const double factor = weight * vector[row];
        for (std::size_t column = 0; column <= row; ++column) {
            sum[row][column] += factor * vector[column];
        }
    }
}

/// The estimates that Gray's test carries from one event time to the next.
class GrayWalk {
public:
    explicit GrayWalk(std::size_t groups)
        : scores(groups),
          drift(groups, Vector(groups)),
          free_before_(groups, 1),
          free_(groups, 1),
          risk_(groups),
          uncensored_(groups) {}

    void advance(const std::vector<LifeRow>& rows) {
        free_before_ = free_;
        outcomes_ = all_uncensored_ = 0;
        double without_outcome = 0;
        for (std::size_t group = 0; group < rows.size(); ++group) {
            uncensored_[group] = free_[group] > 0 ? rows[group].at_risk / free_[group] : 0;
            all_uncensored_ += uncensored_[group];
            without_outcome += uncensored_[group] * (1 - risk_[group]);
            if (uncensored_[group] > 0) outcomes_ += rows[group].outcomes;
        }
        const double rise = outcomes_ > 0 ? outcomes_ / all_uncensored_ : 0;
        for (std::size_t group = 0; group < rows.size(); ++group) {
            if (uncensored_[group] == 0) continue;
            const LifeRow& row = rows[group];
            scores[group] += row.outcomes -
                             outcomes_ * uncensored_[group] * (1 - risk_[group]) / without_outcome;
            risk_[group] += free_[group] * row.outcomes / row.at_risk;
            free_[group] *= (row.at_risk - row.outcomes - row.competing) / row.at_risk;
            for (std::size_t score = 0; rise > 0 && score < rows.size(); ++score) {
                drift[group][score] += contrast(group, score) * rise / (1 - pooled_risk_);
            }
        }
        pooled_risk_ += rise;
    }

    /// Adds what the present time's events contribute. An event moves the scores at once, and also
    /// through every later risk set, which is why the drift at the end of follow-up is needed.
    void add_covariance(const std::vector<LifeRow>& rows, const Square& final_drift,
                        Square& covariance) const {
        Vector influence(rows.size());
        for (std::size_t group = 0; group < rows.size(); ++group) {
            if (uncensored_[group] == 0) continue;
            const LifeRow& row = rows[group];
            const double ratio = free_[group] > 0 ? (1 - pooled_risk_) / free_[group] : 0;
            const auto add = [&](double at_once, double later, double variance) {
                for (std::size_t score = 0; score < rows.size(); ++score) {
                    influence[score] = at_once * contrast(group, score) +
                                       later * (final_drift[group][score] - drift[group][score]);
                }
                add_outer_product(covariance, influence, variance);
            };
            if (outcomes_ > 0) {
                add(1, 1 - ratio,
                    for_ties(outcomes_, all_uncensored_ * free_before_[group]) * outcomes_ /
                        (all_uncensored_ * uncensored_[group]));
            }
            if (row.competing > 0) {
                add(0, ratio,
                    for_ties(row.competing, row.at_risk) * row.competing /
                        std::pow(uncensored_[group], 2));
            }
        }
    }

    Vector scores;  ///< each group's outcomes, less those expected
    Square drift;   ///< for each group, its contrasts summed over the pooled hazard so far

private:
    static double for_ties(double events, double patients) {
        return events > 1 ? 1 - (events - 1) / (patients - 1) : 1;
    }

    [[nodiscard]] double contrast(std::size_t group, std::size_t score) const {
        return uncensored_[score] *
               ((group == score ? 1 : 0) - uncensored_[group] / all_uncensored_);
    }

    Vector free_before_;
    Vector free_;
    Vector risk_;
    Vector uncensored_;  ///< each group's size times its chance of being still observed
    double all_uncensored_ = 0;
    double outcomes_ = 0;
    double pooled_risk_ = 0;
};

}  // namespace

std::optional<Test> gray_test(std::span<const LifeTable> groups) {
    GrayWalk whole(groups.size());
    for_each_event_time(groups, [&](const auto& rows) { whole.advance(rows); });
    GrayWalk again(groups.size());
    Square covariance(groups.size(), Vector(groups.size()));
    for_each_event_time(groups, [&](const auto& rows) {
        again.advance(rows);
        again.add_covariance(rows, whole.drift, covariance);
    });
    return test_scores(whole.scores, covariance);
}

std::optional<Test> log_rank_test(std::span<const LifeTable> groups) {
    Vector scores(groups.size());
    Vector shares(groups.size());
    Square covariance(groups.size(), Vector(groups.size()));
    for_each_event_time(groups, [&](const std::vector<LifeRow>& rows) {
        double patients = 0;
        double outcomes = 0;
        for (const LifeRow& row : rows) {
            patients += row.at_risk;
            outcomes += row.outcomes;
        }
        if (patients < 2) return;
        const double variance = outcomes * (patients - outcomes) / (patients - 1);
        for (std::size_t group = 0; group < rows.size(); ++group) {
            shares[group] = rows[group].at_risk / patients;
            scores[group] += rows[group].outcomes - outcomes * shares[group];
            covariance[group][group] += variance * shares[group];
        }
        add_outer_product(covariance, shares, -variance);
    });
    return test_scores(scores, covariance);
}

}  // namespace pathsweep::statistics
