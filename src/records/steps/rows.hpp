#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pathsweep/records/events.hpp"
#include "records/formats/source.hpp"
#include "records/steps/coded_column.hpp"
#include "records/steps/value_column.hpp"

// The steps from a file to an EventLog, in order.
namespace pathsweep::records {

template <class Column>
struct Named {
    std::string name;
    Column column;
};

/// Each row's line. Most rows follow the line before, so only the others are kept.
class Lines {
public:
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::int64_t operator[](std::size_t row) const {
        const Run& run = std::ranges::upper_bound(runs_, row, {}, &Run::row)[-1];
        return run.lead + static_cast<std::int64_t>(row);
    }
    void push_back(std::int64_t line) {
        const std::int64_t lead = line - static_cast<std::int64_t>(size_);
        if (runs_.empty() || runs_.back().lead != lead) runs_.push_back({size_, lead});
        ++size_;
    }

private:
    struct Run {
        std::size_t row = 0;
        std::int64_t lead = 0;  ///< of the lines over the rows, from this row on
    };
    std::vector<Run> runs_;
    std::size_t size_ = 0;
};

/// Every event row of a file, in file order.
struct Rows {
    std::filesystem::path path;
    Lines lines;
    std::vector<std::int64_t> malformed_lines;
    bool may_have_decimal_commas = false;
    Named<CodedColumn> patient;
    std::optional<Named<ValueColumn>> time;
    TimeScale time_scale = TimeScale::none;
    std::vector<Named<CodedColumn>> codes;
    std::vector<Named<ValueColumn>> numbers;
    std::optional<Named<CodedColumn>> title;
    std::optional<Named<CodedColumn>> group;
    std::vector<std::string> notes;
};

[[nodiscard]] Wanted wanted_columns(const Options& options);

/// The columns to read, and what takes each one's cells into the rows.
struct Plan {
    std::vector<std::size_t> columns;
    std::vector<std::function<void(const TextColumn&)>> takers;
};

[[nodiscard]] Plan choose_columns(const Source& source, const Options& options, Rows& rows);

/// Reads the chosen columns to the end of the file.
[[nodiscard]] Rows gather_rows(Source& source, const Options& options, const Control& control);

/// Decides how each column's dates and numbers are written, or says why that cannot be done.
void settle_conventions(Rows& rows, const Options& options);

/// Which rows are events. The others go into `quality`.
[[nodiscard]] std::vector<bool> screen_rows(const Rows& rows, Quality& quality);

/// Fills the log and the labels from the rows that are `kept`.
void assemble(Rows rows, const std::vector<bool>& kept, int threads, Records& records);

/// Counts ties, duplicates and missing values, and finds the span of the times.
void measure(const EventLog& events, Quality& quality);

/// The cell for a message. A wrong column or a shifted row can put a patient id anywhere.
[[nodiscard]] std::string shown_unless_id(const Rows& rows, const std::optional<Example>& cell);

}  // namespace pathsweep::records
