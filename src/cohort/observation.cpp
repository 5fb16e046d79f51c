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

Observation::Observation(const EventLog& events, std::span<const Period> periods)
    : events_(events),
      periods_(periods),
      starts_(times_named(events, "observation_start")),
      ends_(times_named(events, "observation_end")) {}

Period Observation::around(std::size_t patient, double time) const {
    const auto own = std::ranges::equal_range(periods_, patient, {}, &Period::patient);
    if (!own.empty()) {
        return *std::ranges::lower_bound(own.begin(), own.end() - 1, time, {}, &Period::end);
    }
    const auto [begin, end] = events_.record(patient);
    Period period{patient, events_.times[begin], events_.times[end - 1]};
    if (has_value(starts_, patient)) period.start = starts_->values[patient];
    if (has_value(ends_, patient)) {
        period.end = ends_->values[patient];
    } else if (!events_.ends.empty()) {
        for (std::size_t event = begin; event < end; ++event) {
            period.end = std::max(period.end, end_of(events_, event));
        }
    }
    return period;
}

}  // namespace pathsweep::cohort
