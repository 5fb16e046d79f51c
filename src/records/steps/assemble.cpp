#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>

#include "pathsweep/core/parallel.hpp"
#include "records/steps/rows.hpp"

namespace pathsweep::records {
namespace {

/// Fills the patients, their offsets and each event's row, with a patient's rows in file order.
void order_events(Rows& rows, const std::vector<bool>& kept, EventLog& events) {
    events.patient_ids = rows.patient.column.sort_words(kept);
    const std::vector<std::int32_t>& patients = rows.patient.column.codes;
    events.offsets.assign(events.patient_ids.size() + 1, 0);
    for (const std::int32_t patient : patients) {
        if (patient != kMissingCode) ++events.offsets[patient + 1];
    }
    std::partial_sum(events.offsets.begin(), events.offsets.end(), events.offsets.begin());

    events.rows.resize(events.event_count());
    std::vector<std::uint32_t> next(events.offsets.begin(), events.offsets.end());
    for (std::size_t row = 0; row < patients.size(); ++row) {
        if (kept[row]) events.rows[next[patients[row]]++] = static_cast<std::int64_t>(row) + 1;
    }
}

/// Takes the cells, so that only one column at a time is held twice.
template <class Value, class Cell>
std::vector<Value> in_event_order(const EventLog& events, std::vector<Cell> cells) {
    std::vector<Value> values(events.event_count());
    for (std::size_t event = 0; event < values.size(); ++event) {
        values[event] = static_cast<Value>(cells[events.rows[event] - 1]);
    }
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
    events.times = in_event_order<double>(events, std::move(rows.time->column.values));
    rows.time.reset();
    constexpr std::size_t kPatientsAJob = 4096;
    const std::size_t patients = events.patient_count();
    parallel_for(patients / kPatientsAJob + 1, threads, [&](std::size_t job) {
        sort_by_time(events, job * kPatientsAJob, std::min(patients, (job + 1) * kPatientsAJob));
    });
}

/// Gives each main code the text that most of its patients have. Among equals it takes the first in
/// sorted order, which the order of the rows cannot change.
void add_labels(CodedColumn& texts, const std::vector<bool>& kept, Text CodeLabel::* field,
                Records& records) {
    const EventLog& events = records.events;
    const std::vector<std::string> words = texts.sort_words(kept);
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

}  // namespace

void assemble(Rows rows, const std::vector<bool>& kept, int threads, Records& records) {
    EventLog& events = records.events;
    events.categorical.resize(rows.codes.size());
    parallel_for(1 + rows.codes.size(), threads, [&](std::size_t job) {
        if (job == 0) {
            order_events(rows, kept, events);
        } else {
            auto& [name, column] = rows.codes[job - 1];
            events.categorical[job - 1] = {.name = name, .vocabulary = column.sort_words(kept)};
        }
    });
    add_times(rows, threads, events);

    parallel_for(rows.codes.size(), threads, [&](std::size_t index) {
        events.categorical[index].codes =
            in_event_order<std::int32_t>(events, std::move(rows.codes[index].column.codes));
    });
    records.labels.resize(events.categorical.front().vocabulary.size());
    if (rows.title) add_labels(rows.title->column, kept, &CodeLabel::title, records);
    if (rows.group) add_labels(rows.group->column, kept, &CodeLabel::group, records);

    events.numeric.resize(rows.numbers.size());
    parallel_for(rows.numbers.size(), threads, [&](std::size_t index) {
        auto& [name, column] = rows.numbers[index];
        events.numeric[index] = {name, in_event_order<float>(events, std::move(column.values))};
    });
}

}  // namespace pathsweep::records
