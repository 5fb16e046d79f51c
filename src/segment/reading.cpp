#include "segment/reading.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "pathsweep/core/random.hpp"

namespace pathsweep::segment {
namespace {

constexpr std::size_t kMostFittedEvents = 400'000;
constexpr std::size_t kFewCodes = 14;
constexpr double kShareCutOff = 0.25;
/// With less weight on a run, a long record that goes round a cycle would fade from sight.
constexpr double kLeastRunWeight = 0.25;

template <class Value>
Value quantile(std::vector<Value> values, double share) {
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * (values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

/// An extract often keeps each patient's first n visits. Were those ends taken for the pathway's,
/// stages would be spent on counting to n. So where many records have the greatest length, that is
/// the cutoff.
std::size_t find_cutoff(const Steps& steps) {
    const auto lengths =
        std::views::iota(std::size_t{0}, steps.records()) |
        std::views::transform([&](std::size_t record) { return steps.length(record); });
    const std::size_t longest = std::ranges::max(lengths);
    return std::ranges::count(lengths, longest) > kShareCutOff * steps.records() ? longest
                                                                                 : kLongestRecord;
}

/// The lower quartile of the runs' lengths. A record of one run says nothing about the rate.
std::size_t find_stride(const Steps& runs) {
    // Where there are few codes, and a record has each in one run, the runs are stays.
    if (runs.first_tokens.back() <= kFewCodes && runs.terms.size() == runs.entries.size()) return 1;
    std::vector<std::uint32_t> lengths;
    for (std::size_t record = 0; record < runs.records(); ++record) {
        if (runs.length(record) == 1) continue;
        for (auto run = runs.first_steps[record]; run < runs.first_steps[record + 1]; ++run)
            lengths.push_back(runs.about[run].visits);
    }
    return lengths.empty() ? 1 : quantile(lengths, 0.25);
}

/// The median, or 0 where there is no gap.
float find_usual_gap(const Steps& steps) {
    std::vector<float> gaps;
    for (const Step& step : steps.about) {
        if (step.gap > 0 && std::isfinite(step.gap)) gaps.push_back(step.gap);
    }
    return gaps.empty() ? 0 : quantile(gaps, 0.5);
}

Corpus read(const EventLog& events, std::span<const std::size_t> patients, Reading reading) {
    Steps steps = make_steps(events, reading, patients);
    steps.cutoff = reading.cutoff = find_cutoff(steps);
    return {std::move(reading), std::move(steps)};
}

}  // namespace

std::vector<std::size_t> sample_patients(const EventLog& events, double share, std::uint64_t seed) {
    share = std::min(share, static_cast<double>(kMostFittedEvents) / events.event_count());
    const auto wanted = static_cast<std::size_t>(std::ceil(share * events.patient_count()));
    return Random(seed).sample(events.patient_count(), wanted);
}

Corpus read_by_visit(const EventLog& events, std::span<const std::size_t> patients,
                     bool reads_gaps) {
    Reading reading{.codebook = make_codebook(events), .stride = kWholeRuns};
    reading.stride = find_stride(make_steps(events, reading, patients));
    if (reads_gaps && events.time_scale != TimeScale::none)
        reading.usual_gap = find_usual_gap(make_steps(events, reading, patients));
    return read(events, patients, std::move(reading));
}

std::optional<Corpus> read_by_run(const EventLog& events, std::span<const std::size_t> patients,
                                  const Corpus& by_visit, double observations) {
    if (by_visit.steps.size() <= observations * by_visit.steps.records()) return {};
    Reading reading{.codebook = by_visit.reading.codebook,
                    .stride = kWholeRuns,
                    .usual_gap = by_visit.reading.usual_gap};
    const Steps runs = make_steps(events, reading, patients);
    double weights = 0;
    for (const Step& run : runs.about) weights += std::sqrt(run.visits);
    const double mean_weight =
        std::clamp(observations * runs.records() / runs.size(), kLeastRunWeight, 1.0);
    reading.run_weight = mean_weight * runs.size() / weights;
    return read(events, patients, std::move(reading));
}

}  // namespace pathsweep::segment
