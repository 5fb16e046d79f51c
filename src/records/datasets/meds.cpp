// The Medical Event Data Standard, 0.3 and 0.4.

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <memory>

#include "pathsweep/records/table.hpp"
#include "records/datasets/datasets.hpp"

namespace pathsweep::records {
namespace {

namespace fs = std::filesystem;

/// The rows that describe a subject, and are no events.
struct Subjects {
    CodedColumn ids;
    CodedColumn codes;
    std::vector<double> times;  ///< NaN for a fact without one
    std::vector<double> values;
};

bool is_reserved(std::string_view code, std::string_view name) {
    return code.substr(0, code.find("//")) == name;
}

Subjects take_subjects(Rows& rows, const std::vector<double>& values) {
    const CodedColumn& codes = rows.codes.front().column;
    std::vector<std::uint8_t> is_vital(codes.word_count());
    for (std::int32_t code = 0; code < codes.word_count(); ++code) {
        is_vital[code] = is_reserved(codes.word(code), "MEDS_BIRTH") ||
                         is_reserved(codes.word(code), "MEDS_DEATH");
    }
    Subjects subjects;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const Verdict verdict = rows.verdicts[row];
        if (verdict != Verdict::no_time &&
            (verdict != Verdict::event || is_vital[codes.codes[row]] == 0)) {
            continue;
        }
        rows.verdicts[row] = Verdict::folded;
        const CodedColumn& ids = rows.patient.column;
        subjects.ids.codes.push_back(subjects.ids.code_for(ids.word(ids.codes[row])));
        subjects.codes.codes.push_back(subjects.codes.code_for(codes.word(codes.codes[row])));
        subjects.times.push_back(rows.time->column.values[row]);
        subjects.values.push_back(values.empty() ? kMissing : values[row]);
    }
    return subjects;
}

/// GENDER//F is the value F of the column GENDER. A subject's several values are joined by +.
void describe(const Subjects& subjects, PatientTable& table, Records& records) {
    using Values = std::map<std::string, double>;
    std::map<std::string, std::map<std::int32_t, Values>> columns;
    PatientTable::Column& births = table.column("birth");
    PatientTable::Column& deaths = table.column("death");
    births.holds_dates = deaths.holds_dates = true;
    const std::vector<std::int32_t> patients = table.find_rows(subjects.ids);
    for (std::size_t row = 0; row < patients.size(); ++row) {
        const std::int32_t patient = patients[row];
        if (patient == kMissingCode) continue;
        const std::string_view code = subjects.codes.word(subjects.codes.codes[row]);
        const double value = subjects.values[row];
        const std::size_t cut = code.find("//");
        if (const double time = subjects.times[row]; !std::isnan(time)) {
            PatientTable::Column& dates = is_reserved(code, "MEDS_BIRTH") ? births : deaths;
            dates.set_date(patient, std::fmin(time, dates.value(patient)));
        } else if (std::isfinite(value)) {
            columns[std::string(code)][patient][fmt::to_string(static_cast<float>(value))] = value;
        } else {
            const std::string text(cut == std::string_view::npos ? "yes" : code.substr(cut + 2));
            columns[std::string(code.substr(0, cut))][patient][text] = kMissing;
        }
    }
    constexpr std::size_t kMostColumns = 200;
    std::vector<std::pair<std::ptrdiff_t, std::string>> commonest;
    commonest.reserve(columns.size());
    for (const auto& [name, cells] : columns) commonest.emplace_back(-std::ssize(cells), name);
    std::ranges::sort(commonest);
    if (commonest.size() > kMostColumns) {
        commonest.resize(kMostColumns);
        records.quality.notes.push_back(fmt::format(
            "The patient table has only the {} commonest facts without a time.", kMostColumns));
    }
    for (const auto& [rank, name] : commonest) {
        PatientTable::Column& column = table.column(name);
        for (const auto& [patient, values] : columns[name]) {
            std::string text;
            for (const auto& [word, value] : values) text += (text.empty() ? "" : "+") + word;
            column.set(patient, text, values.size() == 1 ? values.begin()->second : kMissing);
        }
    }
}

void read_titles(const fs::path& file, Rows& rows) {
    if (!exists(file)) return;
    scan_table(file, {"code"}, {"description"}, [&](const Table& codes) {
        for (std::size_t row = 0; row < codes.row_count(); ++row) {
            const std::string_view code = codes.columns[0][row];
            if (rows.codes.front().column.code_of(code) == kMissingCode) continue;
            const std::string_view title = codes.columns[1][row];
            if (!title.empty()) rows.known_titles.emplace(code, title);
        }
    });
}

}  // namespace

bool is_meds(const fs::path& folder) {
    std::error_code absent;
    if (!is_directory(folder / "data", absent)) return false;
    // Iceberg's folders have these two names too, but neither of these files.
    return exists(folder / "metadata" / "dataset.json", absent) ||
           exists(folder / "metadata" / "codes.parquet", absent) ||
           !exists(folder / "metadata", absent);
}

Extract read_meds(const fs::path& folder, const Options& options, const Control& control) {
    const Opener open = opener_of(folder / "data");
    Options meds = options;
    const bool has_values = open({})->find("numeric_value").has_value();
    name_unless_named(meds.patient, "subject_id,patient_id");  // the latter until 0.3.2
    name_unless_named(meds.time, "time");
    name_unless_named(meds.code, "code");
    name_unless_named(meds.numeric, has_values ? "numeric_value" : "");
    name_unless_named(meds.lifecycle, "none");
    if (meds.time == "none") meds.time = "time";
    Rows rows = read_rows(open, meds, control);

    const auto values = std::ranges::find(rows.numbers, "numeric_value", &Named<ValueColumn>::name);
    const std::vector<double> none;
    const auto subjects = std::make_shared<Subjects>(
        take_subjects(rows, values == rows.numbers.end() ? none : values->column.values));
    rows.note(
        "Births, deaths and facts without a time are in the patient table, and are no events.");
    read_titles(folder / "metadata" / "codes.parquet", rows);
    return {
        .rows = std::move(rows),
        .describe_patients = [subjects](PatientTable& table,
                                        Records& records) { describe(*subjects, table, records); },
        .has_standard_codes = true};
}

}  // namespace pathsweep::records
