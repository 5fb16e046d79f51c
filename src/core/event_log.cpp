#include "pathsweep/core/event_log.hpp"

namespace pathsweep {

EventLog subset(const EventLog& events, std::span<const Episode> episodes) {
    EventLog part{.time_scale = events.time_scale};
    for (const Episode& episode : episodes) {
        part.offsets.push_back(part.offsets.back() + episode.events.size());
    }
    // An optional column that is empty stays so.
    const auto of_events = [&]<class Cell>(const std::vector<Cell>& column) {
        std::vector<Cell> cells;
        if (column.empty()) return cells;
        cells.reserve(part.event_count());
        for (const auto& [patient, range] : episodes) {
            cells.insert(cells.end(), column.begin() + range.begin, column.begin() + range.end);
        }
        return cells;
    };
    const auto of_patients = [&]<class Cell>(const std::vector<Cell>& column) {
        std::vector<Cell> cells;
        if (column.empty()) return cells;
        cells.reserve(episodes.size());
        for (const Episode& episode : episodes) cells.push_back(column[episode.patient]);
        return cells;
    };

    part.patient_ids = of_patients(events.patient_ids);
    for (const auto& [name, vocabulary, codes] : events.categorical) {
        part.categorical.push_back({name, vocabulary, of_events(codes)});
    }
    for (const auto& [name, values] : events.numeric) {
        part.numeric.push_back({name, of_events(values)});
    }
    part.times = of_events(events.times);
    part.rows = of_events(events.rows);
    part.ends = of_events(events.ends);
    for (const auto& [text, values, holds_dates] : events.patient_table) {
        part.patient_table.push_back({.text = {text.name, text.vocabulary, of_patients(text.codes)},
                                      .values = of_patients(values),
                                      .holds_dates = holds_dates});
    }
    return part;
}

EventLog subset(const EventLog& events, std::span<const std::size_t> patients) {
    std::vector<Episode> records;
    records.reserve(patients.size());
    for (const std::size_t patient : patients) records.push_back({patient, events.record(patient)});
    return subset(events, records);
}

}  // namespace pathsweep
