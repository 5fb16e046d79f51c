#pragma once

#include <span>

#include "pathsweep/cohort/cohort.hpp"

namespace pathsweep::cohort {

/// An event's end, or its time where it has none.
[[nodiscard]] inline double end_of(const EventLog& events, std::size_t event) {
    const bool has_end = !events.ends.empty() && events.ends[event] > events.times[event];
    return has_end ? events.ends[event] : events.times[event];
}

/// A bare date stands for its whole day. So this is `moment` if that is later on the day of such a
/// `time`, and otherwise `time`.
[[nodiscard]] double reaching(double time, double moment, TimeScale scale);

/// When patients were observed: by the source's periods, or else by the patient table's columns
/// observation_start and observation_end, or else by their records.
class Observation {
public:
    /// `periods` are sorted by patient and time.
    Observation(const EventLog& events, std::span<const Period> periods);

    [[nodiscard]] bool is_known() const {
        return !periods_.empty() || starts_ != nullptr || ends_ != nullptr;
    }

    /// Otherwise the patient's observation ends with their record.
    [[nodiscard]] bool knows_end(std::size_t patient) const;

    /// The period that holds the time; otherwise the patient's next one, or their last.
    [[nodiscard]] Period around(std::size_t patient, double time) const;

private:
    const EventLog& events_;
    std::span<const Period> periods_;
    const PatientColumn* starts_;
    const PatientColumn* ends_;
};

}  // namespace pathsweep::cohort
