#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "records/steps/steps.hpp"

namespace pathsweep::records {

/// A file's columns, each as words in `codes` and as values in `numbers`.
struct Facts : Rows {
    /// Of each column's values; `none` unless they are all numbers or all dates.
    std::vector<TimeScale> scales;

    [[nodiscard]] std::string_view id(std::size_t row) const {
        return patient.column.word(patient.column.codes[row]);
    }
    [[nodiscard]] std::string_view text(std::size_t column, std::size_t row) const {
        return codes[column].column.word(codes[column].column.codes[row]);
    }
    /// NaN where there is none.
    [[nodiscard]] double value(std::size_t column, std::size_t row) const {
        return numbers[column].column.values[row];
    }
};

[[nodiscard]] Facts read_facts(Source& source, std::size_t patient,
                               const std::vector<std::size_t>& columns, const Options& options,
                               const Control& control);

/// Gathers what is known of a log's patients, from any number of files.
class PatientTable {
public:
    class Column {
    public:
        [[nodiscard]] std::string_view text(std::size_t patient) const {
            return cells_.word(cells_.codes[patient]);
        }
        [[nodiscard]] double value(std::size_t patient) const { return values_[patient]; }
        /// An empty text changes nothing. One without a value leaves the column without values.
        void set(std::size_t patient, std::string_view text, double value = kMissing);
        void set_date(std::size_t patient, double time);

        std::string name;
        bool holds_dates = false;

    private:
        friend PatientTable;
        CodedColumn cells_;
        std::vector<double> values_;
        bool has_values_ = true;
    };

    /// `ids` are sorted, and outlive the table.
    PatientTable(const std::vector<std::string>& ids, Matching matching)
        : ids_(ids), matching_(matching) {}

    /// The patient of each word of `ids`; kMissingCode for one who is not in the log.
    [[nodiscard]] std::vector<std::int32_t> find(const CodedColumn& ids) const;
    /// The same for each row.
    [[nodiscard]] std::vector<std::int32_t> find_rows(const CodedColumn& ids) const;

    [[nodiscard]] bool has(std::string_view name) const;
    /// The column of that name in any letter case, or a new one.
    Column& column(std::string_view name);
    void remove(std::string_view name);

    /// Adds every column. All of a patient's cells that are not missing must agree.
    void add(const Facts& facts, const std::string& remedy);

    [[nodiscard]] std::vector<PatientColumn> finish() &&;

private:
    const std::vector<std::string>& ids_;
    Matching matching_;
    std::deque<Column> columns_;
};

/// Adds a file with one row a patient, whose column of ids has one of the names `id_names`.
void add_patient_file(const Opener& open, const std::vector<std::string>& id_names,
                      const Options& options, const Control& control, PatientTable& table,
                      Records& records);

}  // namespace pathsweep::records
