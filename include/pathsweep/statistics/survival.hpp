#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "pathsweep/statistics/estimates.hpp"

/// Times to an event, with censoring and competing events.
namespace pathsweep::statistics {

enum class Status : std::uint8_t { censored, outcome, competing };

/// How one patient's follow-up ends.
struct Exit {
    double time = 0;
    Status status = Status::censored;

    bool operator==(const Exit&) const = default;
};

/// One time at which follow-up ends for somebody. Whoever is censored then is still at risk.
struct LifeRow {
    double time = 0;
    double at_risk = 0;
    double outcomes = 0;
    double competing = 0;
};

/// By rising time.
using LifeTable = std::vector<LifeRow>;

[[nodiscard]] LifeTable life_table(std::span<const Exit> exits);

/// Those whose follow-up ends at `time` or later.
[[nodiscard]] double at_risk(const LifeTable& table, double time);

struct Incidence {
    double time = 0;
    double risk = 0;
    double standard_error = 0;
    double event_free = 1;  ///< the chance of neither the outcome nor a competing event

    /// At 95%, symmetric in log(-log(1 - risk)). It has no width at a risk of 0 or 1.
    [[nodiscard]] Interval interval() const;
};

/// The cumulative incidence of the outcome after each row (Aalen and Johansen 1978), with the
/// delta method's error. Without competing events it is one minus Kaplan-Meier, with Greenwood's.
[[nodiscard]] std::vector<Incidence> aalen_johansen(const LifeTable& table);

/// The curve's value at any time.
[[nodiscard]] Incidence incidence_at(std::span<const Incidence> curve, double time);

/// The time at which the risk reaches `share`, if it does. Where the curve stays at that very
/// share, it is the middle of that stretch, so that without censoring the median is the usual one.
[[nodiscard]] std::optional<double> time_to_risk(std::span<const Incidence> curve, double share);

/// Whether groups have the same cumulative incidence (Gray 1988, with equal weights over time).
/// Empty where there is nothing to compare.
[[nodiscard]] std::optional<Test> gray_test(std::span<const LifeTable> groups);

/// Whether groups have the same hazard of the outcome. Competing events count as censoring.
[[nodiscard]] std::optional<Test> log_rank_test(std::span<const LifeTable> groups);

}  // namespace pathsweep::statistics
