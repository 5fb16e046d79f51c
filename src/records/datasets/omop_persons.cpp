#include <fmt/format.h>

#include <array>
#include <cmath>

#include "records/datasets/omop.hpp"

namespace pathsweep::records {
namespace {

/// One of the tables about persons, with each row's patient in the log.
class PersonRows {
public:
    PersonRows(const OmopFolder& folder, const std::string& table,
               const std::vector<std::string>& names, const Options& options,
               const Control& control, const PatientTable& known) {
        if (!folder.has(table)) return;
        const auto source = folder.open(table, "person_id");
        std::vector<std::size_t> columns;
        for (const std::string& name : names) {
            const auto column = source->find(name);
            if (!column) continue;
            positions_[name] = columns.size();
            columns.push_back(*column);
        }
        facts_ = read_facts(*source, source->require("person_id", "export all the table's columns"),
                            columns, options, control);
        patients = known.find_rows(facts_.patient.column);
    }

    // A column that the table lacks is missing throughout.
    [[nodiscard]] std::string_view text(const std::string& name, std::size_t row) const {
        return positions_.contains(name) ? facts_.text(positions_.at(name), row) : "";
    }
    [[nodiscard]] double value(const std::string& name, std::size_t row) const {
        return positions_.contains(name) ? facts_.value(positions_.at(name), row) : kMissing;
    }
    /// A lost death would pass for survival, so dates that cannot be read are an error.
    void require_dates(const std::string& name) const {
        for (std::size_t row = 0; row < patients.size(); ++row) {
            if (text(name, row).empty() ||
                facts_.scales[positions_.at(name)] == TimeScale::seconds) {
                continue;
            }
            throw InputError(facts_.path.string(),
                             fmt::format("column {} does not hold dates throughout", name),
                             "correct it, or say how they are written with --date-order or "
                             "--time-format");
        }
    }
    [[nodiscard]] const CodedColumn* words(const std::string& name) const {
        return positions_.contains(name) ? &facts_.codes[positions_.at(name)].column : nullptr;
    }

    std::vector<std::int32_t> patients;

private:
    Facts facts_;
    std::map<std::string, std::size_t> positions_;
};

const std::array<std::string, 3> kTraits{"gender", "race", "ethnicity"};

std::vector<std::string> person_columns() {
    std::vector<std::string> names{"year_of_birth", "month_of_birth", "day_of_birth"};
    for (const std::string& trait : kTraits) {
        names.insert(names.end(), {trait + "_concept_id", trait + "_source_value"});
    }
    return names;
}

/// A trait is its concept's name. Without the vocabulary, it is what the source called it.
void add_traits(const OmopFolder& folder, const PersonRows& persons, PatientTable& table) {
    // These are in nearly every database, and spare a second scan of the vocabulary.
    Dictionary<std::string> names{{"8507", "MALE"},
                                  {"8532", "FEMALE"},
                                  {"8515", "Asian"},
                                  {"8516", "Black or African American"},
                                  {"8527", "White"},
                                  {"8557", "Native Hawaiian or Other Pacific Islander"},
                                  {"8657", "American Indian or Alaska Native"},
                                  {"38003563", "Hispanic or Latino"},
                                  {"38003564", "Not Hispanic or Latino"}};
    CodedColumn unnamed;
    for (const std::string& trait : kTraits) {
        const CodedColumn* ids = persons.words(trait + "_concept_id");
        for (std::int32_t code = 0; ids != nullptr && code < ids->word_count(); ++code) {
            if (!names.contains(ids->word(code))) unnamed.code_for(ids->word(code));
        }
    }
    names.merge(name_concepts(folder, {&unnamed}));
    for (const std::string& trait : kTraits) {
        PatientTable::Column& column = table.column(trait);
        const std::string id_name = trait + "_concept_id";
        const std::string source_name = trait + "_source_value";
        for (std::size_t row = 0; row < persons.patients.size(); ++row) {
            if (persons.patients[row] == kMissingCode) continue;
            const std::string_view id = persons.text(id_name, row);
            const std::string_view source = persons.text(source_name, row);
            const auto name = names.find(id);
            column.set(persons.patients[row], name != names.end()           ? name->second
                                              : source.empty() && id != "0" ? id
                                                                            : source);
        }
    }
}

void add_births(const PersonRows& persons, PatientTable& table) {
    PatientTable::Column& years = table.column("year_of_birth");
    PatientTable::Column& births = table.column("birth");
    for (std::size_t row = 0; row < persons.patients.size(); ++row) {
        const double year = persons.value("year_of_birth", row);
        if (persons.patients[row] == kMissingCode || !(year > 0 && year < 10'000)) continue;
        const auto or_first = [&](const char* name) {
            const double part = persons.value(name, row);
            return part >= 1 && part <= 31 ? static_cast<int>(part) : 1;
        };
        years.set(persons.patients[row], fmt::to_string(year), year);
        births.set_date(
            persons.patients[row],
            midnight(static_cast<int>(year), or_first("month_of_birth"), or_first("day_of_birth")));
    }
}

void add_deaths(const PersonRows& deaths, PatientTable& table) {
    deaths.require_dates("death_date");
    PatientTable::Column& column = table.column("death");
    column.holds_dates = true;
    for (std::size_t row = 0; row < deaths.patients.size(); ++row) {
        const std::int32_t patient = deaths.patients[row];
        if (patient == kMissingCode) continue;
        column.set_date(patient, std::fmin(deaths.value("death_date", row), column.value(patient)));
    }
}

const std::string kStart = "observation_period_start_date";
const std::string kEnd = "observation_period_end_date";

/// Periods that overlap or adjoin are one.
std::vector<ObservationPeriod> join_periods(const PersonRows& rows, const EventLog& events) {
    rows.require_dates(kStart);
    rows.require_dates(kEnd);
    std::vector<ObservationPeriod> periods;
    const double last_event = std::ranges::max(events.times);
    for (std::size_t row = 0; row < rows.patients.size(); ++row) {
        const double start = rows.value(kStart, row);
        // A period that is still open lasts as far as the data go.
        const double end = std::isnan(rows.value(kEnd, row)) ? last_event : rows.value(kEnd, row);
        if (rows.patients[row] == kMissingCode || !(start <= end)) continue;
        periods.push_back({static_cast<std::size_t>(rows.patients[row]), start, end});
    }
    std::ranges::sort(periods);
    std::vector<ObservationPeriod> joined;
    for (const ObservationPeriod& period : periods) {
        if (!joined.empty() && joined.back().patient == period.patient &&
            period.start <= joined.back().end + kSecondsPerDay) {
            joined.back().end = std::max(joined.back().end, period.end);
        } else {
            joined.push_back(period);
        }
    }
    return joined;
}

}  // namespace

void describe_persons(const OmopFolder& folder, const Options& options, const Control& control,
                      PatientTable& table, Records& records) {
    const auto read = [&](const char* name, const std::vector<std::string>& columns) {
        return PersonRows(folder, name, columns, options, control, table);
    };
    if (folder.has("person")) {
        const PersonRows persons = read("person", person_columns());
        add_traits(folder, persons, table);
        add_births(persons, table);
    }
    if (folder.has("death")) add_deaths(read("death", {"death_date"}), table);
    records.observation = join_periods(read("observation_period", {kStart, kEnd}), records.events);
    if (records.observation.empty()) return;
    PatientTable::Column& starts = table.column("observation_start");
    PatientTable::Column& ends = table.column("observation_end");
    for (const auto& [patient, start, end] : records.observation) {
        if (starts.text(patient).empty()) starts.set_date(patient, start);
        ends.set_date(patient, end);
    }
}

}  // namespace pathsweep::records
