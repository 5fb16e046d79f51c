#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "publish/study_parts.hpp"

namespace pathsweep::publish {
namespace {

using statistics::LifeRow;
using statistics::LifeTable;

/// Of more groups, the tests take the largest.
constexpr std::size_t kMostTestedGroups = 20;

double total(const LifeTable& table, double LifeRow::* events) {
    return std::accumulate(table.begin(), table.end(), 0.0,
                           [&](double sum, const LifeRow& row) { return sum + row.*events; });
}

/// The first time from `time` on that has two significant digits or is listed.
double next_shown_time(double time, const std::vector<double>& listed, const Rule& rule) {
    double next = rule.figure(time);
    if (next < time) next = rule.figure(next + std::pow(10.0, std::floor(std::log10(time)) - 1));
    const auto later = std::ranges::lower_bound(listed, time);
    return later == listed.end() ? next : std::min(next, *later);
}

/// Holds events back until enough have gathered, and then brings the rounded total up to date.
class Gathering {
public:
    void add(double events) { seen_ += std::llround(events); }

    double release(const Rule& rule) {
        if (!rule.allows(seen_ - released_)) return 0;
        const std::size_t before = rule.count(released_).value_or(0);
        released_ = seen_;
        return *rule.count(released_) - before;
    }

private:
    std::size_t seen_ = 0;
    std::size_t released_ = 0;
};

/// The table that a shared curve is estimated from. It ends when too few are at risk.
LifeTable coarsen(const LifeTable& exact, const std::vector<double>& listed, const Rule& rule) {
    if (rule.is_exact()) return exact;
    LifeTable table;
    Gathering outcomes;
    Gathering competing;
    for (auto row = exact.begin(); row != exact.end() && rule.allows(row->at_risk);) {
        LifeRow shown{next_shown_time(row->time, listed, rule), 1.0 * *rule.count(row->at_risk)};
        do {
            outcomes.add(row->outcomes);
            competing.add(row->competing);
            ++row;
        } while (row != exact.end() && row->time <= shown.time);
        shown.outcomes = outcomes.release(rule);
        shown.competing = competing.release(rule);
        // Events that were held back have left the risk set already, and must count in it once.
        shown.at_risk = std::max(shown.at_risk, shown.outcomes + shown.competing);
        if (row != exact.end() && rule.allows(row->at_risk)) {
            shown.at_risk = std::max(shown.at_risk,
                                     *rule.count(row->at_risk) + shown.outcomes + shown.competing);
        }
        table.push_back(shown);
    }
    return table;
}

/// The landmark or time zero, and then about five round times.
std::vector<double> round_times(double first, double last) {
    constexpr double kYear = 365;
    constexpr double kTimes = 6;
    const double unit = last >= 2 * kYear ? kYear : 1;
    std::vector<double> times{first};
    if (last <= first) return times;
    const double least = std::max((last - first) / unit / kTimes, unit == kYear ? 1 : 0.0);
    const double power = std::pow(10.0, std::floor(std::log10(least)));
    double step = 10;
    for (const double factor : {5.0, 2.0, 1.0}) {
        if (factor * power >= least) step = factor;
    }
    step *= power * unit;
    for (auto count = std::llround(std::floor(first / step)) + 1; count * step <= last; ++count) {
        times.push_back(count * step);
    }
    return times;
}

Risk show_risk(const statistics::Incidence& incidence, const LifeTable& exact, bool is_known,
               const Rule& rule) {
    Risk shown{incidence.time, rule.count(statistics::at_risk(exact, incidence.time))};
    if (!is_known || (incidence.risk == 0 && !rule.is_exact())) return shown;
    statistics::Interval interval = incidence.interval();
    if (incidence.risk == 0 && shown.at_risk > 0U) {
        // No outcome so far is no proof of none. This is the exact bound for those still at risk.
        interval.high = 1 - std::pow(0.025, 1.0 / *shown.at_risk);
    }
    shown.risk = rule.figure(incidence.risk);
    shown.low = rule.figure(interval.low);
    shown.high = rule.figure(interval.high);
    shown.standard_error = rule.figure(incidence.standard_error);
    return shown;
}

/// A coarse table's count of outcomes is off by its rounding, and by those that are held back.
void allow_for_coarsening(const LifeTable& table, const Rule& rule,
                          std::vector<statistics::Incidence>& curve) {
    const double held_back =
        (rule.min_cell - 1.0) * (2 * rule.min_cell - 1) / 6;  // its mean square
    const double outcomes_off = std::sqrt(held_back + rounding_variance(rule));
    double rise_of_one = 0;
    for (std::size_t row = 0; row < table.size(); ++row) {
        if (table[row].outcomes > 0) {
            rise_of_one = (row == 0 ? 1 : curve[row - 1].event_free) / table[row].at_risk;
        }
        curve[row].standard_error =
            std::hypot(curve[row].standard_error, outcomes_off * rise_of_one);
    }
}

RiskCurve show_curve(int group, const LifeTable& exact, const std::vector<double>& listed,
                     const Rule& rule) {
    const LifeTable table = coarsen(exact, listed, rule);
    std::vector<statistics::Incidence> curve = statistics::aalen_johansen(table);
    allow_for_coarsening(table, rule, curve);
    RiskCurve shown{.group = group,
                    .patients = *rule.count(exact.front().at_risk),
                    .outcomes = rule.count(total(exact, &LifeRow::outcomes)),
                    .competing = rule.count(total(exact, &LifeRow::competing)),
                    .end = table.back().time};
    for (std::size_t row = 0; row < table.size(); ++row) {
        if (table[row].outcomes > 0)
            shown.steps.push_back(show_risk(curve[row], exact, true, rule));
    }
    for (const double time : listed) {
        const bool is_known = time <= shown.end || curve.back().event_free == 0;
        shown.listed.push_back(
            show_risk(statistics::incidence_at(curve, time), exact, is_known, rule));
    }
    return shown;
}

/// A test sums over every patient's own time, so like any such average it is taken from the exact
/// tables and then rounded. Coarse tables would delay small groups' events, and so bias it.
void show_tests(const StudyView& view, StudySummary& summary) {
    std::vector<const RiskCurve*> curves;
    for (const RiskCurve& curve : summary.risks) {
        if (curve.group > 0) curves.push_back(&curve);
    }
    std::ranges::stable_sort(curves, std::greater(), &RiskCurve::patients);
    curves.resize(std::min(curves.size(), kMostTestedGroups));
    // By Cochran's rule, a chi-square misleads where a group expects less than one outcome.
    const RiskCurve& everyone = summary.risks.front();
    while (curves.size() > 2 &&
           curves.back()->patients * everyone.outcomes.value_or(0) < everyone.patients) {
        curves.pop_back();
    }
    std::vector<LifeTable> tables;
    double outcomes = 0;
    for (const RiskCurve* curve : curves) {
        tables.push_back(view.findings.outcomes[view.groups[curve->group]]);
        outcomes += total(tables.back(), &LifeRow::outcomes);
    }
    if (!view.rule.allows(outcomes)) return;
    for (const auto& [name, test] : {std::pair{"Gray", statistics::gray_test(tables)},
                                     {"log-rank", statistics::log_rank_test(tables)}}) {
        if (test)
            summary.tests.push_back(show_test("outcome", name, tables.size(), *test, view.rule));
    }
}

}  // namespace

void show_risks(const StudyView& view, StudySummary& summary) {
    const cohort::Questions& asked = view.cohort.questions;
    const std::vector<LifeTable>& tables = view.findings.outcomes;
    if (tables.empty()) return;
    const Rule& rule = view.rule;
    summary.outcome = fmt::format("{}", fmt::join(asked.outcome, " or "));
    summary.competing = fmt::format("{}", fmt::join(asked.competing, " or "));
    if (asked.outcome.empty()) {
        summary.outcome = asked.outcome_status + " = 1";
        if (rule.allows(total(tables[0], &LifeRow::competing))) {
            summary.competing = asked.outcome_status + " > 1";
        }
    }
    const auto has_enough = [&](const LifeTable& table) {
        return !table.empty() && rule.allows(table.front().at_risk);
    };
    if (!has_enough(tables[0])) return;
    const std::vector<double> listed =
        asked.at.empty() ? round_times(asked.landmark, coarsen(tables[0], {}, rule).back().time)
                         : asked.at;
    for (int group = 0; group < std::ssize(view.groups); ++group) {
        const LifeTable& table = tables[view.groups[group]];
        if (has_enough(table)) summary.risks.push_back(show_curve(group, table, listed, rule));
    }
    show_tests(view, summary);
}

}  // namespace pathsweep::publish
