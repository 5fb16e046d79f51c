#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <vector>

#include "pathsweep/records/events.hpp"

namespace pathsweep::records {

/// One "row|patient|time|variables..." for each event, with "..end" after a known end's time, in
/// the log's order.
inline std::vector<std::string> listing(const EventLog& events) {
    std::vector<std::string> lines;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        for (std::size_t event = events.offsets[patient]; event < events.offsets[patient + 1];
             ++event) {
            std::string line =
                fmt::format("{}|{}|{}", events.rows[event], events.patient_ids[patient],
                            format_time(events.times[event], events.time_scale));
            if (!events.ends.empty() && !std::isnan(events.ends[event])) {
                line += ".." + format_time(events.ends[event], events.time_scale);
            }
            for (const CategoricalVariable& variable : events.categorical) {
                const std::int32_t code = variable.codes[event];
                line += "|" + (code == kMissingCode ? "" : variable.vocabulary[code]);
            }
            for (const NumericVariable& variable : events.numeric) {
                line += fmt::format("|{}", variable.values[event]);
            }
            lines.push_back(line);
        }
    }
    return lines;
}

}  // namespace pathsweep::records
