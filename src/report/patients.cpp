#include "pathsweep/report/patients.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <utility>

#include "pathsweep/core/csv_writer.hpp"
#include "pathsweep/core/random.hpp"
#include "report/automata/page.hpp"
#include "report/output/cells.hpp"
#include "report/output/text.hpp"
#include "report/pathway/page.hpp"
#include "report/pathway/sequences.hpp"

namespace pathsweep::report {
namespace {

void write_labels_csv(OutputFolder& folder, const EventLog& events, const Labels& labels,
                      const std::vector<float>& probabilities, int threads) {
    struct Row {
        std::uint32_t patient = 0;
        std::int32_t stage = -1;  ///< stays so where the row was rejected
        float probability = 0;
    };
    std::vector<Row> rows(std::ranges::max(events.rows) + 1);
    for (std::uint32_t patient = 0; patient < events.patient_count(); ++patient) {
        for (auto event = events.offsets[patient]; event < events.offsets[patient + 1]; ++event) {
            rows[events.rows[event]] = {patient, labels[event],
                                        probabilities.empty() ? 0 : probabilities[event]};
        }
    }
    // Formatting each probability afresh would take longer than all the rest.
    constexpr int kSteps = 1000;
    std::vector<std::string> thousandths(kSteps + 1);
    for (int step = 0; step <= kSteps && !probabilities.empty(); ++step) {
        thousandths[step] = fmt::format("{:.3f}", 1.0 * step / kSteps);
    }
    constexpr std::size_t kRowsOfPiece = 1 << 17;
    const auto piece = [&](std::size_t number) {
        CsvWriter csv;
        if (number == 0) csv.row("row", "patient", "stage", "probability");
        const std::size_t end = std::min((number + 1) * kRowsOfPiece, rows.size());
        for (std::size_t row = number * kRowsOfPiece; row < end; ++row) {
            // In a shuffled file, each row's id is far from the last.
            __builtin_prefetch(&events.patient_ids[rows[std::min(row + 16, end - 1)].patient]);
            const auto [patient, stage, probability] = rows[row];
            if (stage < 0) continue;
            csv.row(
                row, events.patient_ids[patient], stage + 1,
                thousandths[std::clamp<long>(std::lrint(1.0 * kSteps * probability), 0, kSteps)]);
        }
        return std::move(csv).text();
    };
    folder.write_pieces("private/labels.csv", rows.size() / kRowsOfPiece + 1, threads, piece);
}

std::string patients_csv(const EventLog& events, const automata::Study& study) {
    const automata::Cohort& cohort = study.cohort;
    CsvWriter csv;
    csv.row("patient", "group", "target", "left_out");
    std::size_t trajectory = 0;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        if (const Index step = cohort.attrition.left_out_at[patient]; step != kNone) {
            csv.row(events.patient_ids[patient], "", "",
                    "not " + cohort.attrition.steps[step].kept);
            continue;
        }
        const Index target = cohort.trajectories[trajectory].target;
        csv.row(events.patient_ids[patient],
                study.groups.labels.empty() ? "" : cell(study.groups.labels[trajectory] + 1),
                target == kNone ? "" : study.options.cohort.target[target], "");
        ++trajectory;
    }
    return csv.text();
}

Sequence sequence_of(const EventLog& events, const Labels& stages, std::size_t record) {
    constexpr std::size_t kMostCodes = 3;
    const CategoricalVariable& main = events.categorical.front();
    Sequence sequence{.patient = events.patient_ids[record]};
    for (const auto [begin, end] : events.visits(record)) {
        std::map<int, Sequence::Mark> marks;
        for (std::size_t event = begin; event < end; ++event) {
            Sequence::Mark& mark = marks[stages[event]];
            if (mark.events++ < kMostCodes)
                mark.codes.emplace_back(main.vocabulary[main.codes[event]]);
        }
        for (auto& [stage, mark] : marks) {
            mark.stage = stage;
            mark.time = events.times[begin] - events.times[events.offsets[record]];
            sequence.marks.push_back(std::move(mark));
        }
    }
    return sequence;
}

}  // namespace

void write_sequences(OutputFolder& folder, const EventLog& events, const Labels& stages,
                     const publish::PathwaySummary& exact) {
    constexpr std::size_t kMostRecords = 300;
    const std::size_t records = events.patient_count();
    std::vector<Sequence> sample;
    for (const std::size_t record :
         Random(derive_seed(0, "sequences")).sample(records, std::min(records, kMostRecords))) {
        sample.push_back(sequence_of(events, stages, record));
    }
    const Files figures = draw_sequences(std::move(sample), records, exact);
    folder.write({{"private/sequences.svg", figures.at("sequences")},
                  {"private/timelines.svg", figures.at("timelines")},
                  {"private/patients.html", sequences_page(figures)}});
}

void write_labels(OutputFolder& folder, const EventLog& events, const Labels& stages,
                  const std::vector<float>& probabilities, int threads) {
    write_labels_csv(folder, events, stages, probabilities, threads);
    CsvWriter digests;
    digests.row("of", "digest");
    for (const auto& [of, digest] : cohort::row_digests(events)) digests.row(of, digest);
    folder.write(cohort::kRowDigests, digests.text());
}

void write_patients(OutputFolder& folder, const EventLog& events, const automata::Study& study,
                    const publish::AutomataSummary& exact, std::size_t trajectory) {
    const automata::Trajectory& path = study.cohort.trajectories[trajectory];
    const std::vector<automata::Encounter> encounters =
        encounters_of(events, study.alphabet, path, study.options.cohort.collapse);
    std::size_t count = 0;
    for (const automata::Encounter& encounter : encounters) count += encounter.repeats;
    std::string description = counted(count, "encounter");
    if (events.time_scale != TimeScale::none && count > 1) {
        const double span = encounters.back().last_time - encounters.front().first_time;
        description += " over " + format_gap(span, events.time_scale);
    }
    const PatientFigures figures = patient_figures(encounters, exact);
    folder.write({{"private/patients.csv", patients_csv(events, study)},
                  {"private/patient-nfa.svg", figures.nfa},
                  {"private/patient-dfa.svg", figures.dfa},
                  {"private/patient.html",
                   patient_page(events.patient_ids[path.patient], description, figures)}});
}

}  // namespace pathsweep::report
