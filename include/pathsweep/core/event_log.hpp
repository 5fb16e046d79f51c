#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <vector>

namespace pathsweep {

inline constexpr std::int32_t kMissingCode = -1;

struct CategoricalVariable {
    std::string name;
    std::vector<std::string> vocabulary;
    std::vector<std::int32_t> codes;  ///< one an event: an index into `vocabulary`, or kMissingCode
};

struct NumericVariable {
    std::string name;
    std::vector<float> values;  ///< one an event; NaN where it is missing
};

enum class TimeScale {
    none,     ///< the input had no times: `times` counts each patient's events
    number,   ///< plain numbers in the user's own unit
    seconds,  ///< since 1970-01-01T00:00Z
};

inline constexpr double kSecondsPerDay = 86'400;

/// A log's units of time in one day. Where it has no dates, its own unit stands for a day.
[[nodiscard]] constexpr double day_length(TimeScale scale) {
    return scale == TimeScale::seconds ? kSecondsPerDay : 1;
}

/// A column of the patient table, with a cell for each patient of the log.
struct PatientColumn {
    CategoricalVariable text;
    /// The cells' values, NaN where missing. Empty unless all are numbers, or all are dates.
    std::vector<double> values;
    bool holds_dates = false;  ///< then the values are seconds since 1970
};

/// The events [begin, end) of a log.
struct EventRange {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] std::size_t size() const { return end - begin; }
    bool operator==(const EventRange&) const = default;
};

/// The visits in a range of one patient's events, for a range-based for loop.
/// A visit is all of a patient's events at one time. They have no order among themselves.
class Visits {
public:
    Visits(const double* times, EventRange events)
        : times_(times), visit_{events.begin, events.begin}, last_(events.end) {
        ++*this;
    }

    [[nodiscard]] Visits begin() const { return *this; }
    [[nodiscard]] static std::default_sentinel_t end() { return {}; }
    EventRange operator*() const { return visit_; }
    bool operator==(std::default_sentinel_t /*end*/) const { return visit_.begin == last_; }
    Visits& operator++() {
        visit_.begin = visit_.end;
        while (visit_.end < last_ && times_[visit_.end] == times_[visit_.begin]) ++visit_.end;
        return *this;
    }

private:
    const double* times_;
    EventRange visit_;
    std::size_t last_;
};

/// Patients' events, each patient's together and in time order. Every patient has an event.
/// It holds no true stages, so no method can see any.
struct EventLog {
    std::vector<std::string> patient_ids;
    std::vector<std::size_t> offsets{0};  ///< patient p has events [offsets[p], offsets[p + 1])
    std::vector<CategoricalVariable> categorical;  ///< the first is the main code
    std::vector<NumericVariable> numeric;
    std::vector<double> times;
    TimeScale time_scale = TimeScale::none;
    std::vector<std::int64_t> rows;  ///< each event's row in the input, from 1
    /// When each event ends, never before it starts; NaN where unknown. Empty for a log without.
    std::vector<double> ends;
    /// Facts about whole patients. They may be outcomes, so no method reads them.
    std::vector<PatientColumn> patient_table;

    [[nodiscard]] std::size_t patient_count() const { return offsets.size() - 1; }
    [[nodiscard]] std::size_t event_count() const { return offsets.back(); }

    /// All of a patient's events.
    [[nodiscard]] EventRange record(std::size_t patient) const {
        return {offsets[patient], offsets[patient + 1]};
    }
    [[nodiscard]] Visits visits(EventRange events) const { return {times.data(), events}; }
    [[nodiscard]] Visits visits(std::size_t patient) const { return visits(record(patient)); }
};

/// A stretch of one patient's record.
struct Episode {
    std::size_t patient = 0;
    EventRange events;

    bool operator==(const Episode&) const = default;
};

/// A log with a record for each episode, none of which may be empty. Vocabularies stay whole, so a
/// code keeps its number.
[[nodiscard]] EventLog subset(const EventLog& events, std::span<const Episode> episodes);

/// The same for the whole records of some patients.
[[nodiscard]] EventLog subset(const EventLog& events, std::span<const std::size_t> patients);

}  // namespace pathsweep
