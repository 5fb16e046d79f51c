#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>

#include "pathsweep/core/parallel.hpp"
#include "records/steps/large_vectors.hpp"
#include "records/steps/steps.hpp"

namespace pathsweep::records {
namespace {

/// Calls take(patient, first row, rows) for each run of one patient's rows.
template <class Take>
void for_each_run(const std::vector<std::int32_t>& patients, const Take& take) {
    for (std::size_t row = 0, end = 0; row < patients.size(); row = end) {
        while (end < patients.size() && patients[end] == patients[row]) ++end;
        if (patients[row] != kMissingCode) take(patients[row], row, end - row);
    }
}

/// Fills the patients, their offsets and each event's row, with a patient's rows in file order.
void order_events(Rows& rows, EventLog& events) {
    events.patient_ids = rows.patient.column.sort_words();
    const std::vector<std::int32_t> patients = std::move(rows.patient.column.codes);
    events.offsets.assign(events.patient_ids.size() + 1, 0);
    for_each_run(patients, [&](std::int32_t patient, std::size_t /*row*/, std::size_t count) {
        events.offsets[patient + 1] += count;
    });
    std::partial_sum(events.offsets.begin(), events.offsets.end(), events.offsets.begin());

    std::vector<std::uint32_t> next(events.offsets.begin(), events.offsets.end());
    for_each_run(patients, [&](std::int32_t patient, std::size_t row, std::size_t count) {
        std::int64_t* const first =
            events.rows.data() + std::exchange(next[patient], next[patient] + count);
        std::iota(first, first + count, static_cast<std::int64_t>(row) + 1);
    });
}

/// Takes the cells, so that only one column at a time is held twice.
template <class Value, class Cell>
std::vector<Value> in_event_order(const EventLog& events, std::vector<Cell> cells, int threads) {
    constexpr std::size_t kEventsAJob = 1U << 18U;
    std::vector<Value> values = large_vector<Value>(events.event_count(), threads);
    parallel_for(values.size() / kEventsAJob + 1, threads, [&](std::size_t job) {
        const std::size_t end = std::min(values.size(), (job + 1) * kEventsAJob);
        for (std::size_t event = job * kEventsAJob; event < end; ++event) {
            values[event] = static_cast<Value>(cells[events.rows[event] - 1]);
        }
    });
    return values;
}

void sort_by_time(EventLog& events, std::size_t first_patient, std::size_t last_patient) {
    std::vector<std::pair<double, std::int64_t>> record;
    for (std::size_t patient = first_patient; patient < last_patient; ++patient) {
        const std::size_t start = events.offsets[patient];
        const std::size_t end = events.offsets[patient + 1];
        if (std::is_sorted(events.times.data() + start, events.times.data() + end)) continue;
        record.clear();
        for (std::size_t event = start; event < end; ++event) {
            record.emplace_back(events.times[event], events.rows[event]);
        }
        // Without branches in the comparison, a long record sorts much faster.
        boost::sort::pdqsort_branchless(
            record.begin(), record.end(), [](const auto& one, const auto& other) {
                return (one.first < other.first) |
                       ((one.first == other.first) & (one.second < other.second));
            });
        for (std::size_t event = start; event < end; ++event) {
            std::tie(events.times[event], events.rows[event]) = record[event - start];
        }
    }
}

void add_times(Rows& rows, int threads, EventLog& events) {
    events.time_scale = rows.time_scale;
    if (!rows.time) {
        events.times.resize(events.event_count());
        for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
            std::iota(events.times.data() + events.offsets[patient],
                      events.times.data() + events.offsets[patient + 1], 0.0);
        }
        return;
    }
    events.times = in_event_order<double>(events, std::move(rows.time->column.values), threads);
    rows.time.reset();
    constexpr std::size_t kPatientsAJob = 4096;
    const std::size_t patients = events.patient_count();
    parallel_for(patients / kPatientsAJob + 1, threads, [&](std::size_t job) {
        sort_by_time(events, job * kPatientsAJob, std::min(patients, (job + 1) * kPatientsAJob));
    });
}

/// Gives each main code the text that most of its patients have. Among equals it takes the first in
/// sorted order, which the order of the rows cannot change.
void add_labels(CodedColumn& texts, Text CodeLabel::* field, Records& records) {
    const EventLog& events = records.events;
    const std::vector<std::string> words = texts.sort_words();
    std::vector<PatientCounter> with_word(words.size());
    boost::unordered_flat_map<std::pair<std::int32_t, std::int32_t>, PatientCounter> with_pair;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        for (auto event = events.offsets[patient]; event < events.offsets[patient + 1]; ++event) {
            const std::int32_t word = texts.codes[events.rows[event] - 1];
            if (word == kMissingCode) continue;
            with_word[word].add(patient);
            with_pair[{events.categorical.front().codes[event], word}].add(patient);
        }
    }
    // Each code's best (patients, -word) so far.
    std::vector<std::pair<std::size_t, std::int32_t>> best(records.labels.size());
    for (const auto& [pair, patients] : with_pair) {
        best[pair.first] = std::max(best[pair.first], {patients.count, -pair.second});
    }
    for (std::size_t code = 0; code < best.size(); ++code) {
        if (best[code].first == 0) continue;
        const std::int32_t word = -best[code].second;
        records.labels[code].*field = {words[word], with_word[word].count};
    }
}

/// A vocabulary's title belongs to everyone who has the code.
void add_known_titles(const Dictionary<std::string>& titles, Records& records) {
    const EventLog& events = records.events;
    const CategoricalVariable& main = events.categorical.front();
    std::vector<PatientCounter> with_code(main.vocabulary.size());
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        for (auto event = events.offsets[patient]; event < events.offsets[patient + 1]; ++event) {
            with_code[main.codes[event]].add(patient);
        }
    }
    for (std::size_t code = 0; code < main.vocabulary.size(); ++code) {
        const auto title = titles.find(main.vocabulary[code]);
        if (title == titles.end() || !records.labels[code].title.words.empty()) continue;
        records.labels[code].title = {title->second, with_code[code].count};
    }
}

/// Rows that are no events leave no words behind. Gives the number of events.
std::size_t blank_other_rows(Rows& rows) {
    const std::size_t events = std::ranges::count(rows.verdicts, Verdict::event);
    for (std::size_t row = 0; events < rows.size() && row < rows.size(); ++row) {
        if (rows.verdicts[row] == Verdict::event) continue;
        rows.patient.column.codes[row] = kMissingCode;
        for (auto& [name, column] : rows.codes) column.codes[row] = kMissingCode;
    }
    rows.verdicts = std::vector<Verdict>();
    return events;
}

}  // namespace

void assemble(Rows rows, int threads, Records& records) {
    EventLog& events = records.events;
    const std::size_t count = blank_other_rows(rows);
    events.rows = large_vector<std::int64_t>(count, threads);
    events.categorical.resize(rows.codes.size());
    parallel_for(1 + rows.codes.size(), threads, [&](std::size_t job) {
        if (job == 0) {
            order_events(rows, events);
        } else {
            auto& [name, column] = rows.codes[job - 1];
            events.categorical[job - 1] = {.name = name, .vocabulary = column.sort_words()};
        }
    });
    add_times(rows, threads, events);
    if (rows.end)
        events.ends = in_event_order<double>(events, std::move(rows.end->column.values), threads);

    for (std::size_t index = 0; index < rows.codes.size(); ++index) {
        events.categorical[index].codes = in_event_order<std::int32_t>(
            events, std::move(rows.codes[index].column.codes), threads);
    }
    records.labels.resize(events.categorical.front().vocabulary.size());
    if (rows.title) add_labels(rows.title->column, &CodeLabel::title, records);
    if (rows.group) add_labels(rows.group->column, &CodeLabel::group, records);
    if (!rows.known_titles.empty()) add_known_titles(rows.known_titles, records);

    for (auto& [name, column] : rows.numbers) {
        events.numeric.push_back(
            {name, in_event_order<float>(events, std::move(column.values), threads)});
    }
}

}  // namespace pathsweep::records
