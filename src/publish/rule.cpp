#include "pathsweep/publish/rule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pathsweep::publish {

void declare(options::Binder& root, Rule& rule) {
    root.add(kRuleKey, rule.min_cell,
             "The fewest patients that shareable output describes, and the step of its counts; 1 "
             "makes it exact")
        .at_least(1);
}

Edition Rule::edition() const {
    if (is_exact()) return {.too_few = "fewer than 1"};
    return {.is_exact = false,
            .too_few = fmt::format("fewer than {}", min_cell),
            .statement = fmt::format(
                "For privacy, counts of patients are rounded to the nearest {0}, and whatever "
                "describes fewer than {0} patients is left out. All other figures follow from "
                "those counts, or are averages to two significant digits, so a share of few "
                "patients is rough. The exact ones are under private/.",
                min_cell)};
}

Count Rule::count(std::size_t patients) const {
    if (!is_exact() && !allows(patients)) return std::nullopt;
    return (patients + min_cell / 2) / min_cell * min_cell;
}

double Rule::figure(double value) const {
    if (is_exact() || value == 0 || !std::isfinite(value)) return value;
    // Whole powers of ten are exact where their inverses are not, so 0.3 comes out as 0.3.
    const int decimals = 1 - static_cast<int>(std::floor(std::log10(std::abs(value))));
    const double power = std::pow(10.0, std::abs(decimals));
    return decimals >= 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

double Rule::sum(std::size_t patients, double exact_sum) const {
    if (is_exact()) return exact_sum;
    if (!allows(patients)) return 0;
    const double product = *count(patients) * figure(exact_sum / patients);
    const double multiple = std::round(product / min_cell) * min_cell;
    return multiple != 0 ? multiple : product;
}

Count Rule::total(Tally tally) const {
    if (!count(tally.patients)) return std::nullopt;
    return std::llround(sum(tally.patients, tally.events));
}

double Rule::share(double part, double whole) const {
    if (part >= whole) return part > 0 ? 1 : 0;
    return is_exact() ? part / whole : std::min(figure(part / whole), 0.99);
}

Gap Rule::gap(double median, double tick, TimeScale scale) const {
    if (is_exact()) return {median, median / day_length(scale)};
    // A median between two ticks would say that the number of patients is even.
    if (tick > 0) median = std::round(median / tick) * tick;
    // The two digits are those of the unit in which people read it.
    double unit = 1;
    for (const double larger : {60.0, 3600.0, kSecondsPerDay}) {
        if (scale == TimeScale::seconds && median >= larger) unit = larger;
    }
    return {figure(median / unit) * unit, figure(median / day_length(scale))};
}

AttritionTable Rule::attrition(const cohort::Attrition& exact) const {
    AttritionTable table{.episode_name = exact.episode_name};
    for (const auto& [kept, patients, episodes, events] : exact.steps) {
        AttritionRow row{kept, count(patients), total({episodes, patients}),
                         total({events, patients})};
        if (!table.rows.empty() && table.rows.back().patients && row.patients) {
            const AttritionRow& before = table.rows.back();
            row.left_out = count(*before.patients - *row.patients);
            // No rule adds any, though a count that is rounded up can make it look so.
            row.episodes = std::min(row.episodes, before.episodes);
            row.events = std::min(row.events, before.events);
        }
        table.rows.push_back(std::move(row));
    }
    return table;
}

double clock_tick(const EventLog& events) {
    constexpr double kLargestWhole = 0x1p53;
    std::int64_t tick = 0;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        const auto [begin, end] = events.record(patient);
        for (std::size_t event = begin + 1; event < end; ++event) {
            const double gap = events.times[event] - events.times[event - 1];
            if (gap != std::floor(gap) || gap > kLargestWhole) return 0;
            const auto whole = static_cast<std::int64_t>(gap);
            if (tick == 0 || (tick > 1 && whole % tick != 0)) tick = std::gcd(tick, whole);
        }
    }
    return tick;
}

}  // namespace pathsweep::publish
