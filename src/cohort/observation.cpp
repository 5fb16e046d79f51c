#include "cohort/observation.hpp"

#include <algorithm>
#include <cmath>

#include "cohort/patient_table.hpp"

namespace pathsweep::cohort {
namespace {

const PatientColumn* times_named(const EventLog& events, const char* name) {
    const PatientColumn* column = column_named(events.patient_table, name);
    return column != nullptr && is_on_clock(*column, events.time_scale) ? column : nullptr;
}

bool has_value(const PatientColumn* column, std::size_t patient) {
    return column != nullptr && !std::isnan(column->values[patient]);
}

}  // namespace

double reaching(double time, double moment, TimeScale scale) {
    const bool is_its_day =
        scale == TimeScale::seconds && time == std::floor(moment / kSecondsPerDay) * kSecondsPerDay;
    return is_its_day ? moment : time;
}

Observation::Observation(const EventLog& events, std::span<const Period> periods)
    : events_(events),
      periods_(periods),
      starts_(times_named(events, "observation_start")),
      ends_(times_named(events, "observation_end")) {}

bool Observation::knows_end(std::size_t patient) const {
    return has_value(ends_, patient) ||
           std::ranges::binary_search(periods_, patient, {}, &Period::patient);
}

Period Observation::around(std::size_t patient, double time) const {
    const auto whole_end = [&](const Period& period) {
        return reaching(period.end, time, events_.time_scale);
    };
    const auto own = std::ranges::equal_range(periods_, patient, {}, &Period::patient);
    if (!own.empty()) {
        const auto found =
            std::ranges::lower_bound(own.begin(), own.end() - 1, time, {}, whole_end);
        return {patient, found->start, whole_end(*found)};
    }
    const auto [begin, end] = events_.record(patient);
    Period period{patient, events_.times[begin], events_.times[end - 1]};
    if (has_value(starts_, patient)) period.start = starts_->values[patient];
    if (has_value(ends_, patient)) {
        period.end = reaching(ends_->values[patient], time, events_.time_scale);
    } else if (!events_.ends.empty()) {
        for (std::size_t event = begin; event < end; ++event) {
            period.end = std::max(period.end, end_of(events_, event));
        }
    }
    return period;
}

}  // namespace pathsweep::cohort
