// A whole file of text: its delimiter, header and quotes, and all that is settled by column.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "pathsweep/records/events.hpp"
#include "pathsweep/records/survey.hpp"
#include "records/fuzz/target.hpp"

using namespace pathsweep;
using namespace pathsweep::records;

void fuzz(std::string_view content) try {
    static const int descriptor = memfd_create("events", 0);
    const std::filesystem::path path = "/proc/self/fd/" + std::to_string(descriptor);
    require(ftruncate(descriptor, 0) == 0 &&
            pwrite(descriptor, content.data(), content.size(), 0) == std::ssize(content));
    const auto mentions = [&](const char* word) { return content.find(word) != std::string::npos; };
    Options options;
    if (mentions("stop")) options.end = "stop";
    if (mentions("dose")) options.numeric = {"dose"};
    if (mentions("sex")) options.patient_table = path;
    if (mentions("look")) (void)survey(path, options);

    const auto [events, labels, quality, observation] = read_events(path, options);
    require(events.event_count() + quality.rejected_rows() + quality.folded_rows == quality.rows);
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        const auto [begin, end] = events.record(patient);
        require(begin < end && std::is_sorted(&events.times[begin], events.times.data() + end));
    }
    for (std::size_t event = 0; event < events.event_count(); ++event) {
        require(std::isfinite(events.times[event]) && events.categorical[0].codes[event] >= 0);
        require(events.ends.empty() || !(events.ends[event] < events.times[event]));
    }
} catch (const InputError& error) {
    require(!error.problems().front().cause.empty());
}
