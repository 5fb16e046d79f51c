// Any executable as a method. docs/adding-a-method.md describes what it reads and writes.
#include <fmt/format.h>

#include <cmath>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "methods/clustering_keys.hpp"
#include "methods/makers.hpp"
#include "methods/subprocess.hpp"
#include "pathsweep/core/csv_writer.hpp"
#include "pathsweep/core/digest.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/core/files.hpp"
#include "pathsweep/records/table.hpp"

namespace pathsweep::methods {
namespace {

namespace fs = std::filesystem;

// R and NumPy take no larger seed.
constexpr std::uint64_t kSeedLimit = std::uint64_t{1} << 31U;
// Squared distances between larger coordinates would overflow.
constexpr double kLargestCoordinate = 1e15;

std::string events_csv(const EventLog& events) {
    CsvWriter csv;
    const auto name_columns = [&](const std::string& stem, std::size_t count) {
        for (std::size_t number = 1; number <= count; ++number) {
            csv.cell(number == 1 ? stem : stem + std::to_string(number));
        }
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
        for (const CategoricalVariable& variable : events.categorical) {
            const std::int32_t code = variable.codes[event];
            csv.cell(code == kMissingCode ? std::string_view() : variable.vocabulary[code]);
        }
        for (const NumericVariable& variable : events.numeric) {
            std::isnan(variable.values[event]) ? csv.cell("") : csv.cell(variable.values[event]);
        }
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

class Command final : public Method {
    Traits declare(options::Binder& method) override {
        method.add("command", arguments_,
                   "The program and its arguments, as a list; no shell reads it");
        method
            .add("dimensions", dimensions_,
                 "Coordinates that it writes for each event; 0 for stages")
            .at_least(0)
            .at_most(4096);
        method.add("time_limit", time_limit_, "Seconds after which it is ended")
            .above(0)
            .no_effect_on_result();
        // Nothing is known of it, and a long task that starts last would hold up the whole sweep.
        Traits traits{
            .seconds = [this](std::size_t events) { return std::min(1e-3 * events, time_limit_); }};
        if (dimensions_ > 0) traits.clustering = declare_clustering(method, {});

        const options::Setting* given = method.given("command");
        directory_ = fs::current_path() / (given != nullptr ? given->directory : "");
        if (arguments_.empty()) {
            method.reject("command", "no program is named",
                          R"(give a list such as ["python3", "my_method.py"])");
        } else if (!is_program(arguments_[0], directory_)) {
            method.reject("command", fmt::format("there is no executable \"{}\"", arguments_[0]),
                          fmt::format("start the list with a program on PATH, or with a path from "
                                      "{} such as \"./my_method\"; give each argument its own text",
                                      directory_.string()));
        }
        traits.version = version_with_files();
        return traits;
    }

    [[nodiscard]] Fit fit(const EventLog& events, const Context& context) const override {
        const Workspace workspace;
        const fs::path input = workspace.folder() / "events.csv";
        const fs::path output = workspace.folder() / "out.csv";
        write_file(input, events_csv(events), Access::owner_only);

        std::vector<std::string> arguments = arguments_;
        arguments.insert(arguments.end(), {"--events", input, "--out", output, "--seed",
                                           std::to_string(context.seed % kSeedLimit)});
        if (context.stage_count) {
            arguments.insert(arguments.end(), {"--stages", std::to_string(*context.stage_count)});
        }
        const Outcome outcome = workspace.run(arguments, directory_, time_limit_);
        const auto failure = [&](std::string_view cause) {
            const std::string& said = outcome.standard_error;
            return std::runtime_error(fmt::format("{} {}{}{}", arguments_[0], cause,
                                                  said.empty() ? "" : "\nits standard error:\n",
                                                  said));
        };
        if (!outcome.failure.empty()) throw failure(outcome.failure);
        if (!fs::exists(output)) throw failure("wrote no file at the path that --out gave it");
        try {
            if (dimensions_ == 0) return {read_labels(output, events.event_count())};
            return {read_embedding(output, events.event_count(), dimensions_)};
        } catch (const InputError& error) {
            throw failure(fmt::format("wrote a file that cannot be used: {}", error.what()));
        }
    }

    [[nodiscard]] Fit apply(const NamedMatrices& /*model*/, const EventLog& /*events*/,
                            const Context& /*context*/) const override {
        throw InputError("method.name",
                         "a command leaves no model with which to label new patients",
                         "run it again on all the patients together");
    }

    /// An edit to any file among the arguments makes another version.
    [[nodiscard]] std::string version_with_files() const {
        std::string version = "1";
        for (const std::string& argument : arguments_) {
            const std::size_t value = argument.starts_with('-') ? argument.find('=') + 1 : 0;
            const fs::path path = directory_ / argument.substr(value);
            std::error_code not_a_path;
            if (fs::is_regular_file(path, not_a_path)) version += " " + file_digest(path);
        }
        return version;
    }

    std::vector<std::string> arguments_;
    fs::path directory_;
    int dimensions_ = 0;
    double time_limit_ = 3600;
};

}  // namespace

std::unique_ptr<Method> make_command() { return std::make_unique<Command>(); }

}  // namespace pathsweep::methods
