#include "cli/dataset_files.hpp"

#include <utility>

#include "pathsweep/core/csv_writer.hpp"
#include "pathsweep/records/events.hpp"

namespace pathsweep::cli {
namespace {

struct Event {
    std::size_t patient = 0;
    std::size_t index = 0;
};

std::vector<Event> in_row_order(const EventLog& events) {
    std::vector<Event> order(events.event_count());
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        const auto [begin, end] = events.record(patient);
        for (std::size_t event = begin; event < end; ++event)
            order[events.rows[event] - 1] = {patient, event};
    }
    return order;
}

}  // namespace

std::string events_csv(const EventLog& events, const std::vector<std::int64_t>& input_rows) {
    CsvWriter csv;
    csv.cell("patient");
    csv.cell("time");
    for (const CategoricalVariable& variable : events.categorical) csv.cell(variable.name);
    for (const NumericVariable& variable : events.numeric) csv.cell(variable.name);
    if (!input_rows.empty()) csv.cell("input_row");
    csv.end_row();
    for (const auto [patient, event] : in_row_order(events)) {
        csv.cell(events.patient_ids[patient]);
        if (events.time_scale == TimeScale::seconds) {
            csv.cell(records::format_time(events.times[event], events.time_scale));
        } else {
            csv.cell(events.times[event]);
        }
        add_variables(csv, events, event);
        if (!input_rows.empty()) csv.cell(input_rows[event]);
        csv.end_row();
    }
    return std::move(csv).text();
}

std::string truth_csv(const EventLog& events, const Labels& stages) {
    CsvWriter csv;
    csv.row("row", "stage");
    for (const Event& event : in_row_order(events))
        csv.row(events.rows[event.index], stages[event.index]);
    return std::move(csv).text();
}

std::string edges_csv(const Pathway& pathway) {
    CsvWriter csv;
    csv.row("from", "to");
    for (const Edge& edge : pathway.edges) csv.row(edge.from, edge.to);
    return csv.text();
}

}  // namespace pathsweep::cli
