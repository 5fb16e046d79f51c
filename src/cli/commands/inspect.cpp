#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "cli/column_flags.hpp"
#include "cli/column_survey.hpp"
#include "cli/console.hpp"
#include "cli/pathway_options.hpp"
#include "cli/sweep_keys.hpp"
#include "pathsweep/cli/command.hpp"
#include "pathsweep/core/median.hpp"
#include "pathsweep/core/text.hpp"

namespace pathsweep::cli {
namespace {

struct InspectOptions {
    records::Options reading;
    cohort::Design design;
    publish::Rule privacy;
};

InspectOptions bind_inspect_options(options::Binder& binder) {
    InspectOptions chosen;
    options::Binder data = binder.section("data");
    records::declare(data, chosen.reading);
    cohort::declare_cohort(binder, chosen.design);
    chosen.reading.patient_columns = columns_of(chosen.design);
    publish::declare(binder, chosen.privacy);
    return chosen;
}

void print_line(std::string_view label, std::string_view text) {
    print(fmt::format("{:<14} {}\n", label, text));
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
    if (!events.ends.empty()) {
        const auto is_known = [](double end) { return !std::isnan(end); };
        print_line("ends", fmt::format("{} known", std::ranges::count_if(events.ends, is_known)));
    }
    print_line(
        "ties",
        fmt::format("{} ({:.1f}% of events share their time with another of the patient's)",
                    quality.tied.events, 100.0 * quality.tied.events / events.event_count()));
    print_line("duplicates", fmt::format("{} (kept as events)", quality.duplicates.events));
}

void print_patient_table(const EventLog& events) {
    for (const auto& [text, values, holds_dates] : events.patient_table) {
        const std::size_t known = text.codes.size() - std::ranges::count(text.codes, kMissingCode);
        print_line("patient table", fmt::format("{:?}: {}, {} different, for {}", text.name,
                                                holds_dates      ? "dates"
                                                : values.empty() ? "text"
                                                                 : "numbers",
                                                text.vocabulary.size(), counted(known, "patient")));
    }
}

void print_rows(const records::Quality& quality, bool all_lines) {
    if (quality.folded_rows > 0) {
        print_line("folded rows",
                   fmt::format("{} (part of another row's event, or of the patient table)",
                               quality.folded_rows));
    }
    print_line("rejected rows", fmt::format("{} of {}", quality.rejected_rows(), quality.rows));
    for (const std::string& line : records::describe_rejected(quality)) print_line("", line);
    for (const auto& [place, cause, remedy] : quality.doubts) {
        print_line("doubtful", fmt::format("{}: {}", place, cause));
        print_line("", "  " + remedy);
    }
    if (!all_lines) return;
    for (const auto& [reason, lines, patients, files] : quality.rejected) {
        auto line = lines.begin();
        for (const auto& [file, count] : files) {
            for (const auto end = line + count; line != end; ++line) {
                print(fmt::format("{}, line {}: {}\n", file, *line, reason));
            }
        }
        for (; line != lines.end(); ++line) print(fmt::format("line {}: {}\n", *line, reason));
    }
}

/// Whether the user has yet to say anything about the columns of one file.
bool is_first_look(const Invocation& invocation, const records::Options& reading) {
    return invocation.frame == nullptr && invocation.operands.size() == 1 &&
           reading.files.empty() && reading.patient.empty() && reading.time.empty() &&
           reading.code.empty();
}

/// The attrition table, where the options define a cohort.
void print_cohort(records::Records records, const InspectOptions& chosen,
                  const Invocation& invocation) {
    const auto is_of_cohort = [](const auto& setting) {
        return setting.first.starts_with("cohort.");
    };
    if (std::ranges::none_of(invocation.settings, is_of_cohort)) return;
    const cohort::Cohort cohort =
        select_cohort(std::move(records), chosen.design, chosen.privacy, invocation.threads);
    for (const std::string& note : cohort.notes) say(note + '\n');
    const auto shown = [&](std::size_t patients, std::size_t count) {
        return chosen.privacy.allows(patients) ? fmt::to_string(count) : "few";
    };
    for (const auto& [kept, patients, episodes, events] : cohort.attrition.steps) {
        print_line("cohort", fmt::format("{} patients {}, with {} events",
                                         shown(patients, patients), kept, shown(patients, events)));
    }
}

ExitStatus run_inspect(const Invocation& invocation) {
    options::Binder binder(without_sweep_keys(invocation.settings, "table"));
    const InspectOptions chosen = bind_inspect_options(binder);
    binder.finish();

    // Before the reading, which may stop to ask for the very options that are proposed.
    if (is_first_look(invocation, chosen.reading)) {
        print(
            describe_columns(invocation, records::survey(invocation.operands[0], chosen.reading)));
    }
    records::Records records = EventFiles(invocation, chosen.reading).read();
    for (const std::string& note : records.quality.notes) say(note + '\n');
    print_patients(records.events, chosen.privacy);
    print_variables(records.events, records.quality, chosen.privacy);
    print_times(records.events, records.quality, chosen.privacy);
    print_patient_table(records.events);
    print_rows(records.quality, invocation.has("all-lines"));
    print_cohort(std::move(records), chosen, invocation);
    return kDone;
}

}  // namespace

Command inspect_command() {
    return {
        .name = "inspect",
        .summary = "Say what files of events hold, what is doubtful, and which options they need",
        .operands = {"EVENTS..."},
        .flags = column_flags(cohort_flags(
            "cohort", {privacy_flag(), {.name = "all-lines", .help = "List every rejected row"}})),
        .run = run_inspect,
        .declare_keys = [](options::Binder& binder) { bind_inspect_options(binder); }};
}

}  // namespace pathsweep::cli
