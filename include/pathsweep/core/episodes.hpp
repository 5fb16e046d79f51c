#pragma once

#include <cstdint>
#include <vector>

#include "pathsweep/core/event_log.hpp"

namespace pathsweep {

/// A log that is cut into episodes has a record for each, and one patient's records stand together
/// under one id. This gives each record's patient, numbered from 0. Whatever counts patients for a
/// reader must count these, or one patient with many episodes would pass for several.
[[nodiscard]] inline std::vector<std::uint32_t> patients_of_records(const EventLog& events) {
    std::vector<std::uint32_t> patients(events.patient_count());
    const std::vector<std::string>& ids = events.patient_ids;
    for (std::size_t record = 1; record < patients.size(); ++record) {
        const bool same = record < ids.size() && ids[record] == ids[record - 1];
        patients[record] = patients[record - 1] + (same ? 0 : 1);
    }
    return patients;
}

}  // namespace pathsweep
