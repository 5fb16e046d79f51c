#include "pathsweep/statistics/survival.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <numeric>

namespace pathsweep::statistics {

LifeTable life_table(std::span<const Exit> exits) {
    // Clinical times are mostly whole days, so far fewer rows than patients are left to sort.
    boost::unordered_flat_map<double, std::uint32_t> places;
    LifeTable table;
    for (const auto [time, status] : exits) {
        const auto [entry, is_new] = places.try_emplace(time, table.size());
        if (is_new) table.push_back({.time = time});
        LifeRow& row = table[entry->second];
        row.at_risk += 1;
        row.outcomes += status == Status::outcome ? 1 : 0;
        row.competing += status == Status::competing ? 1 : 0;
    }
    std::ranges::sort(table, {}, &LifeRow::time);
    for (std::size_t row = table.size(); row > 1; --row) {
        table[row - 2].at_risk += table[row - 1].at_risk;
    }
    return table;
}

double at_risk(const LifeTable& table, double time) {
    const auto row = std::ranges::lower_bound(table, time, {}, &LifeRow::time);
    return row == table.end() ? 0 : row->at_risk;
}

Interval Incidence::interval() const {
    if (risk <= 0 || risk >= 1) return {risk, risk};
    const double log_free = std::log1p(-risk);
    const double factor = std::exp(kNormal975 * standard_error / ((1 - risk) * -log_free));
    return {-std::expm1(log_free / factor), -std::expm1(log_free * factor)};
}

std::vector<Incidence> aalen_johansen(const LifeTable& table) {
    std::vector<Incidence> curve;
    curve.reserve(table.size());
    double risk = 0;
    double free = 1;
    // Each row multiplies (free, risk) by an independent matrix of multinomial shares, so their
    // covariance can be carried forward.
    double risk_variance = 0;
    double free_variance = 0;
    double covariance = 0;
    for (const auto& [time, patients, outcomes, competing] : table) {
        const double hazard = outcomes / patients;
        const double staying = (patients - outcomes - competing) / patients;
        const double scale = free * free / patients;
        risk_variance +=
            hazard * (2 * covariance + hazard * free_variance) + scale * hazard * (1 - hazard);
        covariance = staying * (covariance + hazard * free_variance - scale * hazard);
        free_variance = staying * (staying * free_variance + scale * (1 - staying));
        risk = std::min(risk + free * hazard, 1.0);
        free *= staying;
        curve.push_back({time, risk, std::sqrt(std::max(risk_variance, 0.0)), free});
    }
    // Rounding must not leave a certain outcome a hair below 1.
    if (free == 0 && std::ranges::count(table, 0, &LifeRow::competing) == std::ssize(table)) {
        curve.back() = {.time = curve.back().time, .risk = 1, .event_free = 0};
    }
    return curve;
}

Incidence incidence_at(std::span<const Incidence> curve, double time) {
    const auto after = std::ranges::upper_bound(curve, time, {}, &Incidence::time);
    Incidence found = after == curve.begin() ? Incidence() : after[-1];
    found.time = time;
    return found;
}

std::optional<double> time_to_risk(std::span<const Incidence> curve, double share) {
    constexpr double kRounding = 1e-9;
    const auto reached = std::ranges::lower_bound(curve, share - kRounding, {}, &Incidence::risk);
    if (reached == curve.end()) return std::nullopt;
    const auto passed = std::ranges::upper_bound(curve, share + kRounding, {}, &Incidence::risk);
    return std::midpoint(reached->time, passed == curve.end() ? curve.back().time : passed->time);
}

}  // namespace pathsweep::statistics
