#include "pathsweep/records/events.hpp"

#include <fmt/format.h>

#include "records/datasets/datasets.hpp"
#include "records/formats/formats.hpp"

namespace pathsweep::records {
namespace {

/// A table, or else a standard's folder.
struct Input {
    Options options;  ///< with its path
    Opener open;
    DatasetReader read_dataset = nullptr;
};

/// A file that is read twice in the same way would count each event twice.
void refuse_repeats(const std::vector<Input>& inputs) {
    for (auto input = inputs.begin(); input != inputs.end(); ++input) {
        const Options& ours = input->options;
        const auto is_same = [&](const Input& other) {
            const Options& theirs = other.options;
            std::error_code absent;
            return std::tie(ours.sheet, ours.code, ours.time) ==
                       std::tie(theirs.sheet, theirs.code, theirs.time) &&
                   equivalent(ours.path, theirs.path, absent);
        };
        if (std::any_of(inputs.begin(), input, is_same)) {
            throw InputError(ours.path.string(), "this file is named twice", "name it once");
        }
    }
}

std::vector<Input> list_inputs(const std::vector<std::filesystem::path>& paths,
                               const Options& options) {
    std::vector<Input> inputs(std::max({paths.size(), options.files.size(), std::size_t{1}}));
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        Options& own = inputs[index].options;
        own = index < options.files.size() ? options.files[index] : options;
        own.files.clear();
        if (index < paths.size() && !paths[index].empty()) {
            if (!own.path.empty()) {
                throw InputError(
                    fmt::format("data.file{}.path", index + 1),
                    fmt::format("file {} is {} already", index + 1, paths[index].string()),
                    "number further files on from those that are named");
            }
            own.path = paths[index];
        }
        if (own.path.empty()) {
            throw InputError(fmt::format("data.file{}", index + 1), "no file of events is named",
                             "set its path, and number the files from 1 on");
        }
        inputs[index].open = opener_of(own.path);
        inputs[index].read_dataset = find_dataset(own.path);
    }
    refuse_repeats(inputs);
    return inputs;
}

void refuse_unused_omop_options(const std::vector<Input>& inputs, const Options& options) {
    if (options.domain.empty() && options.roll_up.empty()) return;
    if (std::ranges::count(inputs, &read_omop, &Input::read_dataset) > 0) return;
    for (const Input& input : inputs) (void)input.open({});  // a wrong path is the likelier fault
    throw InputError(options.domain.empty() ? "--roll-up" : "--domain",
                     "this option is for an OMOP folder, and the input is none",
                     "name the folder that holds the OMOP tables, or leave the option out");
}

/// Takes a column that the patient table lacks from the tables of events.
void add_event_column(const std::string& name, const std::vector<Input>& inputs,
                      const Control& control, PatientTable& table) {
    std::optional<Problem> lack;
    for (const auto& [options, open, read_dataset] : inputs) {
        if (read_dataset != nullptr) continue;
        Wanted wanted = wanted_columns(options);
        wanted.named.push_back(name);
        const auto source = open(wanted);
        const auto column = source->find(name);
        if (!column) {
            lack = source->lacks(name, "name one of them, or a column of the patient table");
            continue;
        }
        table.add(read_facts(*source, find_patient(*source, options).value(), {*column}, options,
                             control),
                  "name a column that is the same in all of a patient's rows");
    }
    if (table.has(name)) return;
    std::vector<std::string> known;
    for (const PatientColumn& column : std::move(table).finish()) known.push_back(column.text.name);
    std::vector<Problem> problems;
    if (lack) problems.push_back(*lack);
    if (!known.empty() || !lack) {
        problems.push_back({"the patient table",
                            fmt::format("no column is named {}; the columns are {}", shown(name),
                                        known.empty() ? "none" : list_names(known)),
                            "name one of them, or add a --patient-table"});
    }
    throw InputError(std::move(problems));
}

Records read_inputs(const std::vector<Input>& inputs, const Opener& patient_file,
                    const Options& options, const Control& control) {
    refuse_unused_omop_options(inputs, options);
    Rows rows;
    std::vector<decltype(Extract::describe_patients)> describers;
    std::vector<std::string> id_names;
    bool has_typed_codes = false;
    for (const Input& input : inputs) {
        Extract extract = input.read_dataset != nullptr
                              ? input.read_dataset(input.options.path, input.options, control)
                              : Extract{read_rows(input.open, input.options, control)};
        refuse_misread_file(extract.rows);
        id_names.push_back(extract.rows.patient.name);
        if (!input.options.patient.empty()) id_names.push_back(input.options.patient);
        has_typed_codes |= !extract.has_standard_codes;
        if (extract.describe_patients) describers.push_back(std::move(extract.describe_patients));
        if (&input == inputs.data()) {
            rows = std::move(extract.rows);
        } else {
            rows.append(std::move(extract.rows));
        }
    }

    unify_ids(rows, options.ids);
    if (has_typed_codes || options.spelling == Matching::loose) {
        for (Named<CodedColumn>& codes : rows.codes) unify_codes(rows, codes, options.spelling);
    }
    check_ends(rows);
    if (!rows.transitions.empty()) {
        pair_transitions(rows);
        refuse_misread_file(rows);
    }
    if (options.date_only == DateOnly::same_visit) tie_days_without_clock(rows);
    control.throw_if_cancelled();
    Records records{.quality = tally_rows(rows)};
    assemble(std::move(rows), control.threads, records);
    measure(records.events, records.quality);

    PatientTable table(records.events.patient_ids, options.ids);
    for (const auto& describe : describers) describe(table, records);
    id_names.emplace_back("patient");
    if (patient_file) add_patient_file(patient_file, id_names, options, control, table, records);
    for (const std::string& name : options.patient_columns) {
        if (!table.has(name)) add_event_column(name, inputs, control, table);
    }
    records.events.patient_table = std::move(table).finish();
    return records;
}

Opener patient_file_of(const Options& options) {
    return options.patient_table.empty() ? nullptr : opener_of(options.patient_table);
}

}  // namespace

Records read_events(const std::vector<std::filesystem::path>& paths, const Options& options,
                    const Control& control) {
    return read_inputs(list_inputs(paths, options), patient_file_of(options), options, control);
}

Records read_events(const std::filesystem::path& path, const Options& options,
                    const Control& control) {
    return read_events(std::vector{path}, options, control);
}

Records read_frame(const Frame& events, const Options& options, const Control& control) {
    const Opener open = [&](const Wanted&) { return open_frame(events); };
    return read_inputs({{options, open}}, patient_file_of(options), options, control);
}

Records read_stream(ArrowArrayStream& events, ArrowArrayStream* patient_table,
                    const Options& options, const Control& control) {
    const Opener patients = patient_table != nullptr ? opener_of(*patient_table, "patient table")
                                                     : patient_file_of(options);
    return read_inputs({{options, opener_of(events, "events")}}, patients, options, control);
}

}  // namespace pathsweep::records
