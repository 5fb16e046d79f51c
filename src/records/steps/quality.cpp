#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>
#include <span>

#include "records/steps/steps.hpp"

namespace pathsweep::records {
namespace {

/// Any strict order of events by their variables, in which missing values are equal.
bool precedes(const EventLog& events, std::size_t one, std::size_t other) {
    for (const CategoricalVariable& variable : events.categorical) {
        if (variable.codes[one] != variable.codes[other]) {
            return variable.codes[one] < variable.codes[other];
        }
    }
    for (const NumericVariable& variable : events.numeric) {
        const auto first = std::bit_cast<std::uint32_t>(variable.values[one]);
        const auto second = std::bit_cast<std::uint32_t>(variable.values[other]);
        if (first != second) return first < second;
    }
    return false;
}

void count_ties(const EventLog& events, Quality& quality) {
    const auto before = [&](std::size_t one, std::size_t other) {
        return precedes(events, one, other);
    };
    std::vector<std::size_t> tied;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        const Tally tied_before = quality.tied;
        const Tally duplicates_before = quality.duplicates;
        for (const auto [start, end] : events.visits(patient)) {
            if (end - start == 1) continue;
            quality.tied.events += end - start;
            tied.resize(end - start);
            std::iota(tied.begin(), tied.end(), start);
            std::ranges::sort(tied, before);
            for (std::size_t index = 1; index < tied.size(); ++index) {
                if (!before(tied[index - 1], tied[index])) ++quality.duplicates.events;
            }
        }
        quality.tied.patients += quality.tied != tied_before ? 1 : 0;
        quality.duplicates.patients += quality.duplicates != duplicates_before ? 1 : 0;
    }
}

}  // namespace

void measure(const EventLog& events, Quality& quality) {
    count_ties(events, quality);
    quality.first_time = quality.last_time = events.times.front();
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        const auto [begin, end] = events.record(patient);
        quality.first_time = std::min(quality.first_time, events.times[begin]);
        quality.last_time = std::max(quality.last_time, events.times[end - 1]);
    }
    const auto add_missing = [&](const std::string& variable, const auto& cells, auto is_missing) {
        Tally tally;
        for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
            const auto [begin, end] = events.record(patient);
            const auto count =
                std::count_if(cells.begin() + begin, cells.begin() + end, is_missing);
            tally.events += count;
            tally.patients += count > 0 ? 1 : 0;
        }
        if (tally.events > 0) quality.missing.push_back({variable, tally});
    };
    // Every event has a main code.
    for (const CategoricalVariable& variable : std::span(events.categorical).subspan(1)) {
        add_missing(variable.name, variable.codes,
                    [](std::int32_t code) { return code == kMissingCode; });
    }
    for (const NumericVariable& variable : events.numeric) {
        add_missing(variable.name, variable.values, [](float value) { return std::isnan(value); });
    }
}

std::size_t Quality::rejected_rows() const {
    std::size_t count = 0;
    for (const Rejection& rejection : rejected) count += rejection.lines.size();
    return count;
}

std::vector<std::string> describe_rejected(const Quality& quality) {
    std::vector<std::string> described;
    for (const Rejection& rejection : quality.rejected) {
        std::span lines(rejection.lines);
        const auto describe = [&](std::size_t count, const std::string& file) {
            described.push_back(fmt::format("{} row{} left out, {}: {}{}", count,
                                            count == 1 ? "" : "s", rejection.reason, file,
                                            list_lines(lines.first(count), count)));
            lines = lines.subspan(count);
        };
        constexpr std::size_t kMostFiles = 10;
        for (const auto& [file, count] : rejection.files | std::views::take(kMostFiles)) {
            describe(count, file + ", ");
        }
        if (!lines.empty()) describe(lines.size(), rejection.files.empty() ? "" : "other files, ");
    }
    return described;
}

std::vector<std::string> describe_doubts(const Quality& quality) {
    std::vector<std::string> described;
    described.reserve(quality.doubts.size());
    for (const auto& [place, cause, remedy] : quality.doubts) {
        described.push_back(fmt::format("{}: {}\n  {}", place, cause, remedy));
    }
    return described;
}

}  // namespace pathsweep::records
