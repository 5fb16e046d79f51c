#include "methods/exchange.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "pathsweep/core/csv_writer.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/core/files.hpp"
#include "pathsweep/records/parquet.hpp"
#include "pathsweep/records/table.hpp"

namespace pathsweep::methods {
namespace {

namespace fs = std::filesystem;

// Squared distances between larger coordinates would overflow.
constexpr double kLargestCoordinate = 1e15;

/// "code", "code2", and so on.
std::string column_name(const std::string& stem, std::size_t index) {
    return index == 0 ? stem : stem + std::to_string(index + 1);
}

void write_events_parquet(const fs::path& path, const EventLog& events) {
    std::vector<std::int64_t> rows(events.event_count());
    std::iota(rows.begin(), rows.end(), 1);
    std::vector<std::int64_t> patients;
    for (std::size_t patient = 1; patient < events.offsets.size(); ++patient) {
        patients.resize(events.offsets[patient], static_cast<std::int64_t>(patient));
    }
    std::vector<records::ColumnView> columns{
        {"row", &rows}, {"patient", &patients}, {"time", &events.times}};
    for (std::size_t at = 0; at < events.categorical.size(); ++at) {
        columns.push_back({column_name("code", at), &events.categorical[at]});
    }
    for (std::size_t at = 0; at < events.numeric.size(); ++at) {
        columns.push_back({column_name("value", at), &events.numeric[at].values});
    }
    records::write_parquet(path, columns);
}

std::string events_csv(const EventLog& events) {
    CsvWriter csv;
    const auto name_columns = [&](const std::string& stem, std::size_t count) {
        for (std::size_t at = 0; at < count; ++at) csv.cell(column_name(stem, at));
    };
    for (const char* name : {"row", "patient", "time"}) csv.cell(name);
    name_columns("code", events.categorical.size());
    name_columns("value", events.numeric.size());
    csv.end_row();

    std::size_t patient = 0;
    for (std::size_t event = 0; event < events.event_count(); ++event) {
        if (event == events.offsets[patient]) ++patient;
        csv.cell(event + 1);
        csv.cell(patient);
        csv.cell(events.times[event]);
        add_variables(csv, events, event);
        csv.end_row();
    }
    return csv.text();
}

/// The table's row for each event, from its first column.
std::vector<std::size_t> rows_by_event(const records::Table& table, std::size_t events) {
    const std::string remedy = fmt::format("write each row from 1 to {} once", events);
    if (table.row_count() != events) {
        throw InputError(table.path,
                         fmt::format("{} rows for {} events", table.row_count(), events), remedy);
    }
    std::vector<std::size_t> rows(events, events);
    for (std::size_t row = 0; row < events; ++row) {
        const std::int64_t number = table.integer(0, row);
        if (number < 1 || std::cmp_greater(number, events)) {
            throw InputError(table.place(row), fmt::format("there is no row {}", number), remedy);
        }
        if (std::exchange(rows[number - 1], row) != events) {
            throw InputError(table.place(row), fmt::format("row {} comes twice", number), remedy);
        }
    }
    return rows;
}

Labels read_labels(const fs::path& path, std::size_t events) {
    const records::Table table = records::read_table(path, {"row"}, {"stage"});
    std::unordered_map<std::string_view, std::int32_t> numbers;
    Labels labels;
    for (const std::size_t row : rows_by_event(table, events)) {
        const std::string_view stage = table.columns[1][row];
        if (stage.empty()) {
            throw InputError(table.place(row), "this row has no stage",
                             "fill a column named stage; for an embedding, set method.dimensions");
        }
        labels.push_back(numbers.try_emplace(stage, numbers.size()).first->second);
    }
    return labels;
}

Matrix read_embedding(const fs::path& path, std::size_t events, int dimensions) {
    std::vector<std::string> names{"row"};
    for (int axis = 1; axis <= dimensions; ++axis) names.push_back(fmt::format("x{}", axis));
    const std::string surplus = fmt::format("x{}", dimensions + 1);
    const records::Table table = records::read_table(path, names, {surplus});
    const std::vector<std::size_t> rows = rows_by_event(table, events);
    if (!table.columns.back()[0].empty()) {
        throw InputError(path, fmt::format("a column {}, but {} dimensions", surplus, dimensions),
                         "set method.dimensions to the number of coordinates");
    }
    Matrix points(events, dimensions);
    for (std::size_t event = 0; event < events; ++event) {
        for (int axis = 0; axis < dimensions; ++axis) {
            const double value = table.number(axis + 1, rows[event]);
            if (std::abs(value) > kLargestCoordinate) {
                throw InputError(table.place(rows[event]), fmt::format("{} is too large", value),
                                 fmt::format("keep coordinates within {:g}", kLargestCoordinate));
            }
            points(event, axis) = static_cast<float>(value);
        }
    }
    return points;
}

}  // namespace

void write_events_for_program(const fs::path& path, const EventLog& events) {
    if (path.extension() == ".parquet") return write_events_parquet(path, events);
    write_file(path, events_csv(events), Access::owner_only);
}

Output read_output_of_program(const fs::path& path, std::size_t events, int dimensions) {
    // Opening a pipe or a device could wait for ever.
    if (!is_regular_file(path)) {
        throw InputError(path, "this is no regular file", "write the table itself to --out");
    }
    if (dimensions == 0) return read_labels(path, events);
    return read_embedding(path, events, dimensions);
}

}  // namespace pathsweep::methods
