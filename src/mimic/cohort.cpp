#include "pathsweep/mimic/cohort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <functional>
#include <tuple>

#include "mimic/database.hpp"
#include "mimic/layout.hpp"
#include "pathsweep/core/csv_writer.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/parallel.hpp"
#include "pathsweep/records/cells.hpp"

namespace pathsweep::mimic {
namespace {

struct Inputs {
    Admissions admissions;
    Category category;
    records::Dictionary<CcsLevels> levels;
    records::Dictionary<std::string> titles;
    Diagnoses diagnoses;
    Procedures procedures;
};

void run_together(int threads, const std::vector<std::function<void()>>& jobs) {
    parallel_for(jobs.size(), threads, [&](std::size_t job) { jobs[job](); });
}

Inputs read_inputs(const Layout& layout, const Options& options, int threads) {
    // First, so that a mistyped category is refused at once.
    Inputs inputs{.category = read_category(layout.diagnosis_ccs, options.category)};
    Gem diagnosis_gem;
    Gem procedure_gem;
    run_together(threads, {[&] { inputs.admissions = read_admissions(layout.admissions); },
                           [&] { diagnosis_gem = read_gem(layout.diagnosis_gem, options.gem_row); },
                           [&] { procedure_gem = read_gem(layout.procedure_gem, options.gem_row); },
                           [&] { inputs.levels = read_procedure_levels(layout.procedure_ccs); },
                           [&] {
                               if (layout.titles) inputs.titles = read_titles(*layout.titles);
                           }});
    const auto diagnoses = [&] {
        inputs.diagnoses =
            read_diagnoses(layout.diagnoses, inputs.admissions, diagnosis_gem, inputs.category,
                           options.scope == Scope::primary_diagnosis);
    };
    const auto procedures = [&] {
        inputs.procedures = read_procedures(layout.procedures, inputs.admissions, procedure_gem);
    };
    run_together(threads, {diagnoses, procedures});
    return inputs;
}

/// Orders the procedures by admission, the unmapped ones last in each, and gives each admission's.
std::vector<Episode> admissions_as_episodes(Inputs& inputs) {
    std::vector<Procedure>& procedures = inputs.procedures.all;
    boost::sort::pdqsort(procedures.begin(), procedures.end(),
                         [](const auto& one, const auto& other) {
                             return std::pair(one.admission, one.code.empty()) <
                                    std::pair(other.admission, other.code.empty());
                         });
    std::vector<Episode> episodes;
    episodes.reserve(inputs.admissions.all.size());
    std::size_t end = 0;
    for (const Admission& admission : inputs.admissions.all) {
        const std::size_t begin = end;
        while (end < procedures.size() && procedures[end].admission == episodes.size()) ++end;
        episodes.push_back({admission.patient, {begin, end}});
    }
    return episodes;
}

void apply_scope(const Inputs& inputs, const Options& options, cohort::Selection& selection) {
    const std::vector<bool>& qualifies = inputs.diagnoses.in_category;
    if (options.scope != Scope::patients) {
        selection.keep(
            fmt::format("admissions with {} diagnosis in {}",
                        options.scope == Scope::admissions ? "a" : "their first", options.category),
            [&](std::size_t admission, const Episode&) { return qualifies[admission]; });
        return;
    }
    std::vector<bool> diagnosed(inputs.admissions.patient_ids.size());
    for (std::size_t index = 0; index < qualifies.size(); ++index) {
        if (qualifies[index]) diagnosed[inputs.admissions.all[index].patient] = true;
    }
    selection.keep(
        "patients with a diagnosis in " + options.category,
        [&](std::size_t, const Episode& episode) -> bool { return diagnosed[episode.patient]; });
}

void drop_unmapped(const Inputs& inputs, Unmapped rule, cohort::Selection& selection) {
    if (rule == Unmapped::drop_patient) {
        std::vector<bool> dropped(inputs.admissions.patient_ids.size());
        for (const UnmappedRows* rows : {&inputs.diagnoses.unmapped, &inputs.procedures.unmapped}) {
            for (const auto& [code, patients] : *rows) {
                for (const std::uint32_t patient : patients) dropped[patient] = true;
            }
        }
        selection.keep(
            "patients without an unmapped code",
            [&](std::size_t, const Episode& episode) { return !dropped[episode.patient]; });
    }
    selection.keep("admissions with a procedure that maps to ICD-9",
                   [&](std::size_t, Episode& episode) {
                       auto& [begin, end] = episode.events;
                       while (end > begin && inputs.procedures.all[end - 1].code.empty()) --end;
                       return end > begin;
                   });
}

void drop_short_records(const Admissions& admissions, int min_events,
                        cohort::Selection& selection) {
    std::vector<int> counts(admissions.patient_ids.size());
    for (const auto& [patient, events] : selection.episodes()) counts[patient] += events.size();
    selection.keep(
        fmt::format("patients with {} or more events", min_events),
        [&](std::size_t, const Episode& episode) { return counts[episode.patient] >= min_events; });
}

/// Gives every event a date, and sorts the events into their patients' order.
void order_events(const Admissions& admissions, Order order, std::vector<Procedure>& events) {
    for (Procedure& event : events) {
        if (event.date && order == Order::chart_date) continue;
        event.date =
            kSecondsPerDay * std::floor(admissions.all[event.admission].time / kSecondsPerDay);
    }
    std::ranges::sort(events, {}, [](const Procedure& event) {
        return std::tie(event.admission, event.date, event.sequence, event.code);
    });
    // Readers sort by time, so a date must not lie before that of an earlier admission's event.
    for (std::size_t index = 1; index < events.size(); ++index) {
        const Procedure& previous = events[index - 1];
        if (admissions.all[previous.admission].patient ==
            admissions.all[events[index].admission].patient) {
            events[index].date = std::max(events[index].date, previous.date);
        }
    }
}

records::Frame events_frame(const Inputs& inputs, const std::vector<Procedure>& events,
                            bool leading_zeros) {
    records::Frame frame{.names = {"patient", "admission", "time", "code", "ccs1", "ccs2", "ccs3",
                                   "code_title", "ccs1_title", "ccs2_title", "ccs3_title",
                                   "hadm_id"}};
    frame.columns.resize(frame.names.size());
    records::Cells& admissions = frame.columns[1];
    records::Cells& times = frame.columns[2];
    admissions.kind = records::Cells::Kind::integers;
    times.kind = records::Cells::Kind::moments;
    const CcsLevels no_levels;
    for (const Procedure& event : events) {
        const Admission& admission = inputs.admissions.all[event.admission];
        const auto found = inputs.levels.find(event.code);
        const auto& [categories, labels] = found == inputs.levels.end() ? no_levels : found->second;
        const auto title = inputs.titles.find(event.code);
        std::string_view code = event.code;
        while (!leading_zeros && code.size() > 1 && code.front() == '0') code.remove_prefix(1);
        frame.columns[0].text.push_back(inputs.admissions.patient_ids[admission.patient]);
        admissions.integers.push_back(admission.index);
        times.values.push_back(*event.date);
        auto column = frame.columns.begin() + 3;
        for (const std::string_view cell : std::initializer_list<std::string_view>{
                 code, categories[0], categories[1], categories[2],
                 title == inputs.titles.end() ? std::string_view() : title->second, labels[0],
                 labels[1], labels[2], admission.id}) {
            (column++)->text.push_back(cell);
        }
    }
    return frame;
}

std::string csv_of(const records::Frame& frame) {
    CsvWriter csv;
    for (const std::string& name : frame.names) csv.cell(name);
    csv.end_row();
    for (std::size_t row = 0; row < frame.columns.front().size(); ++row) {
        for (const records::Cells& cells : frame.columns) csv.cell(cells.spelled(row));
        csv.end_row();
    }
    return std::move(csv).text();
}

Tally tally(std::vector<std::uint32_t> patients) {
    std::ranges::sort(patients);
    return {.events = patients.size(),
            .patients = patients.size() - std::ranges::unique(patients).size()};
}

UnmappedCodes count_unmapped(const UnmappedRows& rows) {
    UnmappedCodes unmapped;
    std::vector<std::uint32_t> everyone;
    for (const auto& [code, patients] : rows) {
        unmapped.codes[code] = tally(patients);
        everyone.insert(everyone.end(), patients.begin(), patients.end());
    }
    unmapped.total = tally(std::move(everyone));
    return unmapped;
}

}  // namespace

Cohort build_cohort(const Options& options, int threads) {
    const Layout layout = find_layout(options);
    Inputs inputs = read_inputs(layout, options, threads);

    cohort::Selection selection(admissions_as_episodes(inputs), "patients in the database",
                                "admissions");
    apply_scope(inputs, options, selection);
    drop_unmapped(inputs, options.unmapped, selection);
    drop_short_records(inputs.admissions, options.min_events, selection);
    std::vector<Procedure> events;
    for (const Episode& episode : selection.episodes()) {
        const auto all = inputs.procedures.all.begin();
        events.insert(events.end(), all + episode.events.begin, all + episode.events.end);
    }
    order_events(inputs.admissions, options.order, events);

    const records::Frame frame = events_frame(inputs, events, options.leading_zeros);
    Cohort cohort{.events_csv = csv_of(frame),
                  .category_label = inputs.category.label,
                  .attrition = selection.attrition(),
                  .unmapped_diagnoses = count_unmapped(inputs.diagnoses.unmapped),
                  .unmapped_procedures = count_unmapped(inputs.procedures.unmapped),
                  .notes = layout.notes};
    if (!events.empty()) {
        cohort.records = records::read_frame(frame, {.code = options.code}, {threads});
    }
    return cohort;
}

void require_patients(const Cohort& cohort, const Options& options) {
    const auto& steps = cohort.attrition.steps;
    const auto step = std::ranges::find(steps, 0, &cohort::AttritionStep::patients);
    if (step == steps.end()) return;
    throw InputError(
        fmt::format("category {} ({})", options.category, cohort.category_label),
        "the cohort is empty: there are no " + step->kept,
        step + 1 == steps.end()
            ? "lower --min-events (in a job file, data.min_events), or choose a broader category"
            : "choose a broader category or scope");
}

}  // namespace pathsweep::mimic
