// The file that --patient-table names.

#include <fmt/format.h>

#include <set>

#include "pathsweep/core/text.hpp"
#include "records/datasets/patient_table.hpp"
#include "records/limits.hpp"

namespace pathsweep::records {
namespace {

std::size_t find_ids(const Source& source, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        if (const auto column = source.find(name)) return *column;
    }
    throw InputError(
        {source.lacks(names.front(),
                      "give the ids the name that they have in the events, or name both columns, "
                      "as in --patient a,b")});
}

std::vector<std::size_t> other_columns(const Source& source, std::size_t patient) {
    std::vector<std::size_t> columns = source.flat_columns();
    std::erase(columns, patient);
    if (columns.size() > kMaxPatientColumns) {
        throw InputError(source.path.string(),
                         fmt::format("this patient table has more columns than the limit of {}",
                                     kMaxPatientColumns),
                         "export only the columns that you need");
    }
    std::set<std::string> names;
    for (const std::size_t column : columns) {
        if (names.insert(plain_name(source.names[column])).second) continue;
        throw InputError(source.path.string(),
                         fmt::format("two columns are named {}", shown(source.names[column])),
                         "rename or remove one of them");
    }
    return columns;
}

std::size_t count_found(const PatientTable& table, const Facts& facts, std::size_t patients) {
    std::vector<bool> found(patients);
    for (const std::int32_t patient : table.find(facts.patient.column)) {
        if (patient != kMissingCode) found[patient] = true;
    }
    return std::ranges::count(found, true);
}

/// Patients without a row would silently drop out of every comparison.
void check_coverage(const PatientTable& table, const Options& options, Facts& facts,
                    const std::vector<std::string>& ids) {
    const std::size_t found = count_found(table, facts, ids.size());
    if (found == ids.size()) return;
    const std::size_t loosely = count_found({ids, Matching::loose}, facts, ids.size());
    if (loosely > found && options.ids == Matching::automatic) {
        throw InputError(facts.path.string(),
                         fmt::format("{} of the events match this table only without letter case "
                                     "or leading zeros",
                                     counted(loosely - found, "id")),
                         "match them so with --ids loose, or keep them apart with --ids exact");
    }
    const Problem lack{facts.path.string(),
                       fmt::format("this table has no row for {} of the {} with events",
                                   ids.size() - found, counted(ids.size(), "patient")),
                       "check that both files have the same kind of id"};
    if (found == 0) throw InputError({lack});
    facts.doubts.push_back(lack);
}

}  // namespace

void add_patient_file(const Opener& open, const std::vector<std::string>& id_names,
                      const Options& options, const Control& control, PatientTable& table,
                      Records& records) {
    Wanted wanted{.usual = options.patient_columns, .encoding = options.encoding};
    for (const std::string& name : id_names) {
        std::ranges::copy(split(name, ','), std::back_inserter(wanted.usual));
    }
    const auto source = open(wanted);
    const std::size_t patient = find_ids(*source, id_names);
    Facts facts = read_facts(*source, patient, other_columns(*source, patient), options, control);
    Marked lost;
    for (std::size_t row = 0; row < facts.size(); ++row) {
        if (facts.id(row).empty()) lost.add(row);
    }
    facts.doubt(lost, "there is no patient id, or there are more or fewer fields than the header",
                "correct these rows, which were left out");
    check_coverage(table, options, facts, records.events.patient_ids);
    for (const auto& [name, cells] : facts.codes) table.remove(name);
    table.add(facts, "keep one row a patient in the patient table");

    Quality& quality = records.quality;
    for (const std::string& note : facts.notes) quality.notes.push_back("Patient table: " + note);
    quality.doubts.insert(quality.doubts.end(), facts.doubts.begin(), facts.doubts.end());
}

}  // namespace pathsweep::records
