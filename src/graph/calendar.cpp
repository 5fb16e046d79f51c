// Finds the day on which the coding system changed.
#include <algorithm>
#include <chrono>
#include <cmath>

#include "pathsweep/graph/graph.hpp"

namespace pathsweep::graph {
namespace {

constexpr std::size_t kMostSightings = 100'000;
/// The least share of events on each side of the day.
constexpr double kSmallestSide = 0.1;
/// A code keeps to one side if no more than this share of its events stray.
constexpr double kStrays = 0.02;
/// A rarer code could keep to one side by chance.
constexpr std::size_t kFewestSightings = 5;

/// The calendar must divide the codes this much better than the time since a record's start does.
constexpr double kLead = 0.2;

enum class Clock { calendar, since_start };

struct Sighting {
    double time = 0;
    std::int32_t code = 0;
};

/// Where a code's events lie among all sightings, but for its strays.
struct Extent {
    std::size_t first = 0;
    std::size_t last = 0;
    std::size_t events = 0;
};

/// By time, of the codes that are common enough.
std::vector<Sighting> take_sightings(const EventLog& events, Clock clock) {
    const CategoricalVariable& main = events.categorical[0];
    std::vector<Sighting> sightings;
    std::vector<std::size_t> counts(main.vocabulary.size());
    const std::size_t stride = events.event_count() / kMostSightings + 1;
    for (std::size_t event = 0, patient = 0; event < events.event_count(); event += stride) {
        while (events.offsets[patient + 1] <= event) ++patient;
        if (main.codes[event] == kMissingCode) continue;
        const double zero = clock == Clock::calendar ? 0 : events.times[events.offsets[patient]];
        sightings.push_back({events.times[event] - zero, main.codes[event]});
        ++counts[main.codes[event]];
    }
    std::erase_if(sightings,
                  [&](const Sighting& one) { return counts[one.code] < kFewestSightings; });
    std::ranges::sort(sightings, {}, &Sighting::time);
    return sightings;
}

std::vector<Extent> extents_of(const std::vector<Sighting>& sightings, std::size_t codes) {
    std::vector<Extent> extents(codes);
    for (const Sighting& one : sightings) ++extents[one.code].events;
    std::vector<std::size_t> seen(codes);
    for (std::size_t place = 0; place < sightings.size(); ++place) {
        Extent& extent = extents[sightings[place].code];
        const auto strays = static_cast<std::size_t>(kStrays * extent.events);
        const std::size_t rank = seen[sightings[place].code]++;
        if (rank == strays) extent.first = place;
        if (rank + strays + 1 == extent.events) extent.last = place;
    }
    return extents;
}

struct Cut {
    std::size_t place = 0;  ///< of the first sighting after it
    double share = 0;       ///< of one side's events whose code keeps to that side; the lesser
};

Cut rough_cut(const std::vector<Sighting>& sightings, const std::vector<Extent>& extents) {
    const double count = sightings.size();
    double ended = 0;
    double to_come = count;
    Cut best;
    for (std::size_t cut = 1; cut < (1 - kSmallestSide) * count; ++cut) {
        const Extent& passed = extents[sightings[cut - 1].code];
        ended += passed.last == cut - 1 ? passed.events : 0;
        to_come -= passed.first == cut - 1 ? passed.events : 0;
        const double share = std::min(ended / cut, to_come / (count - cut));
        if (cut >= kSmallestSide * count && share > best.share) best = {cut, share};
    }
    return best;
}

/// The cut that leaves the fewest events of old and new codes on the wrong side.
std::size_t exact_cut(const std::vector<Sighting>& sightings, const std::vector<Extent>& extents,
                      std::size_t rough) {
    std::size_t best = rough;
    std::ptrdiff_t lead = 0;
    std::ptrdiff_t best_lead = 0;
    for (std::size_t cut = 1; cut < sightings.size(); ++cut) {
        const Extent& passed = extents[sightings[cut - 1].code];
        lead += (passed.last < rough ? 1 : 0) - (passed.first >= rough ? 1 : 0);
        if (lead <= best_lead || sightings[cut].time == sightings[cut - 1].time) continue;
        best_lead = lead;
        best = cut;
    }
    return best;
}

}  // namespace

std::optional<double> find_change_of_codes(const EventLog& events) {
    if (events.time_scale != TimeScale::seconds || events.categorical.empty()) return {};
    const std::size_t codes = events.categorical[0].vocabulary.size();
    const std::vector<Sighting> sightings = take_sightings(events, Clock::calendar);
    const std::vector<Extent> extents = extents_of(sightings, codes);
    const Cut rough = rough_cut(sightings, extents);
    if (rough.share <= 0.5) return {};
    const std::vector<Sighting> by_progress = take_sightings(events, Clock::since_start);
    if (rough.share < rough_cut(by_progress, extents_of(by_progress, codes)).share + kLead)
        return {};
    const std::size_t cut = exact_cut(sightings, extents, rough.place);

    // Such changes come on the first of a month, so that is the day if the records allow it.
    using std::chrono::days;
    const std::chrono::sys_days first_new{
        days(static_cast<int>(std::floor(sightings[cut].time / kSecondsPerDay)))};
    const days into_month = std::chrono::year_month_day(first_new).day() - std::chrono::day(1);
    double day = first_new.time_since_epoch().count() * kSecondsPerDay;
    if (day - into_month.count() * kSecondsPerDay > sightings[cut - 1].time)
        day -= into_month.count() * kSecondsPerDay;
    return day;
}

}  // namespace pathsweep::graph
