#include "sweep/plan/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "pathsweep/core/digest.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/metrics/labelling.hpp"
#include "pathsweep/publish/publish.hpp"
#include "pathsweep/store/bytes.hpp"

namespace pathsweep::sweep {
namespace {

/// In the order of `events`. It may also cover rows that the reader left out.
Truth read_truth(const std::filesystem::path& folder, const EventLog& events, std::size_t rows) {
    const metrics::Labelling given = metrics::read_truth(folder);
    const auto refuse = [&](const std::string& cause) {
        return InputError(given.labels_file.string(), cause,
                          "set data.truth to the folder that belongs with data.path");
    };
    if (std::cmp_greater(given.rows.back(), rows)) {
        throw refuse(
            fmt::format("it has a row {}, but the events have {} rows", given.rows.back(), rows));
    }
    Truth truth{.pathway = given.pathway};
    for (const std::int64_t row : events.rows) {
        const auto found = std::ranges::lower_bound(given.rows, row);
        if (found == given.rows.end() || *found != row) {
            throw refuse(fmt::format("it has no stage for row {}", row));
        }
        truth.stages.push_back(given.stages[found - given.rows.begin()]);
    }
    return truth;
}

/// The column is read in a pass of its own, so that it never enters the log that methods get.
Truth read_truth_column(const SourceOptions& source, const EventLog& events, int threads) {
    const auto read_stage_alone = [&](records::Options& own) {
        own.code = {source.truth_column};
        own.numeric.clear();
        own.title = own.group = own.fallback = "";
    };
    records::Options columns = source.columns;
    read_stage_alone(columns);
    std::ranges::for_each(columns.files, read_stage_alone);
    const EventLog marked = records::read_events(source.path, columns, {threads}).events;
    const CategoricalVariable& stages = marked.categorical[0];
    const std::string place = source.path.string() + ": data.truth_column";
    if (std::ranges::count(events.categorical, stages.name, &CategoricalVariable::name) +
            std::ranges::count(events.numeric, stages.name, &NumericVariable::name) >
        0) {
        throw InputError(place,
                         fmt::format("methods would see {:?} among the variables", stages.name),
                         "name other columns in data.code and data.numeric");
    }
    Labels of_row(std::max(std::ranges::max(marked.rows), std::ranges::max(events.rows)) + 1,
                  kMissingCode);
    for (std::size_t event = 0; event < marked.event_count(); ++event) {
        of_row[marked.rows[event]] = stages.codes[event];
    }
    Labels labels;
    for (const std::int64_t row : events.rows) {
        if (of_row[row] == kMissingCode) {
            throw InputError(place, fmt::format("row {} has no stage in {:?}", row, stages.name),
                             "give every event a stage, or remove the rows that have none");
        }
        labels.push_back(of_row[row]);
    }
    return metrics::make_truth(labels, stages.vocabulary, source.truth, source.path);
}

}  // namespace

void declare(options::Binder& section, SourceOptions& source) {
    section.add_choice("source", source.kind,
                       {{"synthetic", SourceKind::synthetic},
                        {"table", SourceKind::table},
                        {"mimic", SourceKind::mimic},
                        {"encounters", SourceKind::encounters}},
                       "Where the records come from; each source has keys of its own");
    if (source.kind == SourceKind::synthetic) {
        synthetic::declare(section, source.generator);
    } else if (source.kind == SourceKind::mimic) {
        mimic::declare(section, source.cohort);
    } else if (source.kind == SourceKind::encounters) {
        synthetic::declare(section, source.encounters);
        section.add("seed", source.encounters_seed, "Draws the encounters").at_least(0);
    } else {
        section.add("path", source.path, "The file of events, or a folder that `generate` wrote");
        section.add("truth", source.truth, "A folder with truth.csv, truth_edges.csv or both");
        section.add("truth_column", source.truth_column,
                    "The column with each event's true stage, which no method sees");
        if (std::error_code unreadable; is_regular_file(source.path / "truth.csv", unreadable)) {
            if (source.truth.empty()) source.truth = source.path;
            source.truth_column.clear();  // so that one job can score files and folders alike
            source.path /= "events.csv";
        }
        records::declare(section, source.columns);
        if (source.path.empty() && source.columns.files.empty()) {
            section.reject("path", "no file of events is named", "set it to the file's path");
        }
    }
}

void declare_design(options::Binder& root, SourceOptions& source) {
    if (source.kind != SourceKind::table && source.kind != SourceKind::mimic) return;
    const std::size_t first = root.declarations().size();
    cohort::Design design;
    cohort::declare(root, design);
    const auto own = std::span(root.declarations()).subspan(first);
    if (std::ranges::all_of(own, &options::Declaration::is_neutral)) return;
    source.columns.patient_columns = columns_of(design);
    source.design = std::move(design);
}

Input read_input(const SourceOptions& source, int threads, const Say& say) {
    Input input;
    const auto take = [&](records::Records& records) {
        if (source.design) {
            try {
                input.cohort = cohort::select(std::move(records), *source.design, threads);
            } catch (const cohort::UnknownCode& error) {
                throw publish::with_hint(error);
            }
            records = std::exchange(input.cohort.records, {});
            input.people = input.cohort.people;
            for (const std::string& note : input.cohort.notes) say(note + '\n');
        }
        input.events = std::move(records.events);
        input.labels = records.labels;
        input.quality = records.quality;
        for (const records::CodeLabel& label : records.labels)
            input.titles.push_back(label.title.words);
    };
    if (source.kind == SourceKind::mimic) {
        mimic::Cohort cohort = mimic::build_cohort(source.cohort, threads);
        mimic::require_patients(cohort, source.cohort);
        take(cohort.records);
    } else if (source.kind == SourceKind::encounters) {
        auto drawn = synthetic::generate(source.encounters, source.encounters_seed);
        input = {.events = std::move(drawn.events), .groups = std::move(drawn.groups)};
    } else {
        records::Records records = records::read_events(source.path, source.columns, {threads});
        for (const std::string& line : records::describe_rejected(records.quality)) {
            say(fmt::format("{}: {}\n", source.path.string(), line));
        }
        for (const std::string& line : records::describe_doubts(records.quality)) say(line + '\n');
        take(records);
        if (!source.truth_column.empty()) {
            input.truth = read_truth_column(source, input.events, threads);
        } else if (!source.truth.empty()) {
            input.truth = read_truth(source.truth, input.events, records.quality.rows);
        }
    }
    store::ByteWriter content;
    required_fields(content, input.events);
    content(input.truth, input.groups);
    // Optional parts count only where they are there, so that adding one to EventLog keeps ids.
    if (!input.events.ends.empty()) content(input.events.ends);
    if (source.design) {
        const cohort::Questions& asked = source.design->questions;
        content(input.people, asked.by, asked.landmark, asked.at, asked.within);
    }
    input.digest = digest(content.bytes);
    return input;
}

std::size_t expected_events(const synthetic::Options& generator) {
    constexpr double kStagesVisited = 2.6;  // on the paper's graphs
    const double length =
        std::min<double>(kStagesVisited / generator.advance, generator.max_events);
    return static_cast<std::size_t>(generator.patients * length);
}

}  // namespace pathsweep::sweep
