#pragma once

#include <cstddef>

#include "pathsweep/cohort/selection.hpp"
#include "pathsweep/core/patient_counter.hpp"
#include "pathsweep/options/binder.hpp"
#include "pathsweep/publish/publication.hpp"

namespace pathsweep::publish {

/// The privacy rule. Every number and every text of the data passes through it on its way to a
/// shareable output. At a `min_cell` of 1 it changes nothing.
struct Rule {
    int min_cell = 5;

    [[nodiscard]] bool is_exact() const { return min_cell == 1; }
    [[nodiscard]] Edition edition() const;

    /// Whether anything may be said of so many patients, or a text shown that so many have.
    [[nodiscard]] bool allows(std::size_t patients) const {
        return patients >= static_cast<std::size_t>(min_cell);
    }

    /// Withheld if it is too small, zero included. Otherwise the nearest multiple of `min_cell`.
    [[nodiscard]] Count count(std::size_t patients) const;

    /// An average or a quantile over enough patients, to two significant digits.
    [[nodiscard]] double figure(double value) const;

    /// A sum over some patients: their rounded count times their average, to the nearest multiple
    /// of `min_cell` unless that is 0. It is 0 if their count is withheld.
    ///
    /// A sum that was rounded on its own would give the count away wherever patients are alike: 3
    /// events each, and 65 in all, are 22 patients. So would the product without its last rounding:
    /// an average of 2.1 among 5 to 7 patients can only be 15 events of 7.
    [[nodiscard]] double sum(std::size_t patients, double exact_sum) const;

    /// The same for whole things, such as events.
    [[nodiscard]] Count total(Tally tally) const;

    /// Of two numbers that have passed the rule. It is 1 only if the part is the whole.
    [[nodiscard]] double share(double part, double whole) const;

    /// A median over enough patients. `tick` is the step of the log's clock, or 0 if it has none.
    [[nodiscard]] Gap gap(double median, double tick, TimeScale scale) const;

    [[nodiscard]] AttritionTable attrition(const cohort::Attrition& exact) const;
};

inline constexpr Rule kExact{.min_cell = 1};

/// The key behind --min-cell.
inline constexpr const char* kRuleKey = "report.min_cell";

void declare(options::Binder& root, Rule& rule);

/// The greatest whole number that divides all times since a record's start; 0 if there is none.
[[nodiscard]] double clock_tick(const EventLog& events);

}  // namespace pathsweep::publish
