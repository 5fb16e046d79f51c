#include "segment/codebook.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>
#include <tuple>

#include "pathsweep/baselines/redundancy.hpp"
#include "pathsweep/core/error.hpp"

namespace pathsweep::segment {
namespace {

/// A code on this share of all visits is routine. Records miss a routine code now and then.
constexpr double kRoutineShare = 0.9;
constexpr std::size_t kRanges = 5;
/// A code gets ranges of its own once each can hold ten values.
constexpr std::size_t kFewestOwnValues = 10 * kRanges;

void add_codes(const EventLog& events, std::int32_t column, Codebook& codebook) {
    struct Usage {
        std::size_t visits = 0;
        std::size_t in_company = 0;  ///< visits that have another code too
        std::size_t places = 0;      ///< the sum of its visits' numbers, which breaks ties
        std::size_t last_visit = 0;
    };
    const CategoricalVariable& variable = events.categorical[column];
    std::vector<Usage> usage(variable.vocabulary.size());
    std::size_t visits = 0;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        for (const auto [first, end] : events.visits(patient)) {
            const std::span codes = std::span(variable.codes).subspan(first, end - first);
            const bool is_mixed = std::ranges::count(codes, codes[0]) < std::ssize(codes);
            ++visits;
            for (const std::int32_t code : codes) {
                if (code == kMissingCode || usage[code].last_visit == visits) continue;
                const Usage& old = usage[code];
                usage[code] = {old.visits + 1, old.in_company + (is_mixed ? 1 : 0),
                               old.places + visits, visits};
            }
        }
    }
    std::vector<std::int32_t> used;
    for (std::int32_t code = 0; code < std::ssize(usage); ++code) {
        if (usage[code].visits > 0) used.push_back(code);
    }
    std::vector<std::int32_t> telling = used;
    std::erase_if(telling, [&](std::int32_t code) {
        return usage[code].in_company >= kRoutineShare * visits;
    });
    if (telling.empty()) telling = used;
    std::ranges::stable_sort(telling, {}, [&](std::int32_t code) {
        return std::tuple(visits - usage[code].visits, usage[code].places);
    });
    for (const std::int32_t code : telling)
        codebook.push_back({.column = column, .value = static_cast<float>(code)});
}

/// Quantiles. Few different values get a range each, however rare they are.
std::vector<float> range_floors(std::vector<float> values) {
    std::ranges::sort(values);
    std::vector<float> floors;
    std::ranges::unique_copy(values, std::back_inserter(floors));
    if (floors.size() <= kRanges) return floors;
    floors.resize(1);
    for (std::size_t range = 1; range < kRanges; ++range) {
        const auto floor =
            std::ranges::upper_bound(values, values[range * values.size() / kRanges - 1]);
        if (floor != values.end() && *floor > floors.back()) floors.push_back(*floor);
    }
    return floors;
}

std::int32_t main_code(const EventLog& events, std::size_t event) {
    return events.categorical.empty() ? kMissingCode : events.categorical[0].codes[event];
}

float time_since_start(const EventLog& events, std::size_t patient, std::size_t event) {
    return events.times[event] - events.times[events.offsets[patient]];
}

float duration(const EventLog& events, std::size_t event) {
    return events.ends.empty() ? NAN : events.ends[event] - events.times[event];
}

std::size_t main_code_count(const EventLog& events) {
    return events.categorical.empty() ? 0 : events.categorical[0].vocabulary.size();
}

/// A value means something only beside others of its code: 4 is high for creatinine, and low for
/// sodium.
void add_ranges(const EventLog& events, std::int32_t column, Codebook& codebook) {
    std::vector<std::vector<float>> of_code(main_code_count(events) + 1);
    for (std::size_t event = 0; event < events.event_count(); ++event) {
        const float value = column == kDuration
                                ? duration(events, event)
                                : events.numeric[column - events.categorical.size()].values[event];
        if (!std::isnan(value)) of_code[main_code(events, event) - kMissingCode].push_back(value);
    }
    for (std::vector<float>& own : std::span(of_code).subspan(1)) {
        if (own.size() >= kFewestOwnValues) continue;
        of_code[0].insert(of_code[0].end(), own.begin(), own.end());
        own.clear();
    }
    for (std::int32_t owner = kMissingCode; std::vector<float>& own : of_code) {
        for (const float floor : range_floors(std::move(own)))
            codebook.push_back({column, owner, floor});
        ++owner;
    }
}

}  // namespace

Codebook make_codebook(const EventLog& events) {
    const std::vector<bool> redundant = baselines::redundant_variables(events);
    Codebook codebook;
    for (std::int32_t column = 0; column < std::ssize(redundant); ++column) {
        if (redundant[column]) continue;
        (column < std::ssize(events.categorical) ? add_codes : add_ranges)(events, column,
                                                                           codebook);
    }
    if (codebook.empty()) {
        throw InputError("", "no event has a code or a value",
                         "choose a column that holds the events' codes");
    }
    if (!events.ends.empty()) add_ranges(events, kDuration, codebook);
    return codebook;
}

void add_time_since_start(const EventLog& events, Codebook& codebook) {
    std::vector<float> times;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        for (const EventRange visit : events.visits(patient))
            times.push_back(time_since_start(events, patient, visit.begin));
    }
    for (const float floor : range_floors(std::move(times)))
        codebook.push_back({.column = kTimeSinceStart, .value = floor});
}

Encoder::Encoder(const EventLog& events, const Codebook& codebook)
    : events_(events),
      codebook_(codebook),
      ranges_(events.numeric.size() + 1, std::vector<Ranges>(main_code_count(events) + 1)) {
    for (const CategoricalVariable& variable : events.categorical)
        tokens_.emplace_back(variable.vocabulary.size() + 1, kNoToken);
    for (std::int32_t token = 0; token < std::ssize(codebook); ++token) {
        const auto [column, owner, value] = codebook[token];
        if (column >= std::ssize(tokens_) + std::ssize(events.numeric)) {
            throw InputError("", "these events have fewer variables than the model was fitted on",
                             "give the same columns as for the fit");
        }
        const auto extend = [&](Ranges& ranges) {
            ranges = {ranges.end == token ? ranges.first : token, token + 1};
        };
        if (column == kTimeSinceStart) {
            extend(times_);
        } else if (column != kDuration && column < std::ssize(tokens_)) {
            if (value >= 0 && value + 1 < tokens_[column].size())
                tokens_[column][static_cast<std::size_t>(value) + 1] = token;
        } else if (owner < std::ssize(ranges_[0]) + kMissingCode) {
            auto& by_code = column == kDuration ? ranges_.back() : ranges_[column - tokens_.size()];
            extend(by_code[owner - kMissingCode]);
        }
    }
}

void Encoder::append(std::size_t patient, std::size_t event,
                     std::vector<std::int32_t>& tokens) const {
    for (std::size_t column = 0; column < tokens_.size(); ++column) {
        const std::int32_t code = events_.categorical[column].codes[event];
        const std::int32_t token = tokens_[column][code - kMissingCode];
        if (token != kNoToken) tokens.push_back(token);
    }
    for (std::size_t column = 0; column < ranges_.size(); ++column) {
        const float value = column < events_.numeric.size() ? events_.numeric[column].values[event]
                                                            : duration(events_, event);
        Ranges ranges = ranges_[column][main_code(events_, event) - kMissingCode];
        if (ranges.first == ranges.end) ranges = ranges_[column][0];
        if (ranges.first < ranges.end && !std::isnan(value))
            tokens.push_back(token_in(ranges, value));
    }
    if (times_.first < times_.end)
        tokens.push_back(token_in(times_, time_since_start(events_, patient, event)));
}

std::int32_t Encoder::token_in(Ranges ranges, float value) const {
    const auto above =
        std::ranges::upper_bound(codebook_.begin() + ranges.first + 1,
                                 codebook_.begin() + ranges.end, value, {}, &Token::value);
    return above - codebook_.begin() - 1;
}

}  // namespace pathsweep::segment
