#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "cli/column_flags.hpp"
#include "cli/pathway_options.hpp"
#include "cli/sweep_keys.hpp"
#include "pathsweep/cli/command.hpp"
#include "pathsweep/core/median.hpp"

namespace pathsweep::cli {
namespace {

struct InspectOptions {
    records::Options reading;
    publish::Rule privacy;
};

InspectOptions bind_options(options::Binder& binder) {
    InspectOptions chosen;
    options::Binder data = binder.section("data");
    records::declare(data, chosen.reading);
    publish::declare(binder, chosen.privacy);
    return chosen;
}

void print_line(std::string_view label, std::string_view text) {
    fmt::print("{:<14} {}\n", label, text);
}

void print_patients(const EventLog& events, const publish::Rule& privacy) {
    if (!privacy.allows(events.patient_count())) {
        print_line("patients", privacy.edition().too_few + " (--min-cell 1 shows how many)");
        print_line("events", fmt::to_string(events.event_count()));
        return;
    }
    std::vector<double> lengths(events.patient_count());
    std::adjacent_difference(events.offsets.begin() + 1, events.offsets.end(), lengths.begin());
    const auto [shortest, longest] = std::ranges::minmax(lengths);
    print_line("patients", fmt::to_string(events.patient_count()));
    print_line("events", fmt::format("{} (a patient has {} to {}, median {})", events.event_count(),
                                     shortest, longest, median(std::span(lengths))));
}

/// A few patients' first and last dates or values would be their own.
std::string range(const EventLog& events, const publish::Rule& privacy, std::string_view least,
                  std::string_view most) {
    return !privacy.allows(events.patient_count()) ? "withheld"
                                                   : fmt::format("{} to {}", least, most);
}

void print_variables(const EventLog& events, const records::Quality& quality,
                     const publish::Rule& privacy) {
    for (const CategoricalVariable& variable : events.categorical) {
        print_line("codes", fmt::format("{} in {:?}", variable.vocabulary.size(), variable.name));
    }
    for (const NumericVariable& variable : events.numeric) {
        // These two comparisons pass over NaN.
        float least = std::numeric_limits<float>::infinity();
        float most = -least;
        for (const float value : variable.values) {
            least = std::min(least, value);
            most = std::max(most, value);
        }
        print_line("numbers", least > most
                                  ? fmt::format("none in {:?}", variable.name)
                                  : fmt::format("{} in {:?}",
                                                range(events, privacy, fmt::to_string(least),
                                                      fmt::to_string(most)),
                                                variable.name));
    }
    for (const auto& [variable, tally] : quality.missing) {
        print_line("missing", fmt::format("{} in {:?}", tally.events, variable));
    }
}

void print_times(const EventLog& events, const records::Quality& quality,
                 const publish::Rule& privacy) {
    print_line(
        events.time_scale == TimeScale::number ? "times" : "dates",
        events.time_scale == TimeScale::none
            ? "none"
            : range(events, privacy, records::format_time(quality.first_time, events.time_scale),
                    records::format_time(quality.last_time, events.time_scale)));
    print_line(
        "ties",
        fmt::format("{} ({:.1f}% of events share their time with another of the patient's)",
                    quality.tied.events, 100.0 * quality.tied.events / events.event_count()));
    print_line("duplicates", fmt::format("{} (kept as events)", quality.duplicates.events));
}

ExitStatus run(const Invocation& invocation) {
    options::Binder binder(without_sweep_keys(invocation.settings, "table"));
    const InspectOptions chosen = bind_options(binder);
    binder.finish();

    const auto [events, labels, quality] =
        road::read(invocation.operands.front(), chosen.reading, {invocation.threads});
    for (const std::string& note : quality.notes) fmt::print(stderr, "{}\n", note);
    print_patients(events, chosen.privacy);
    print_variables(events, quality, chosen.privacy);
    print_times(events, quality, chosen.privacy);
    print_line("rejected rows", fmt::format("{} of {}", quality.rejected_rows(), quality.rows));
    for (const std::string& line : records::describe_rejected(quality)) print_line("", line);
    if (invocation.has("all-lines")) {
        for (const auto& [reason, lines, patients] : quality.rejected) {
            for (const std::int64_t line : lines) fmt::print("line {}: {}\n", line, reason);
        }
    }
    return kDone;
}

}  // namespace

Command inspect_command() {
    return {.name = "inspect",
            .summary = "Say what a file of events holds, and which rows would be left out",
            .operands = {"EVENTS"},
            .flags = column_flags(
                {privacy_flag(), {.name = "all-lines", .help = "List every rejected row"}}),
            .run = run,
            .declare_keys = [](options::Binder& binder) { bind_options(binder); }};
}

}  // namespace pathsweep::cli
