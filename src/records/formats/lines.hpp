#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "records/cells/text.hpp"

namespace pathsweep::records {

/// Each row's file and line. Most rows follow the line before, so only the others are kept.
class Lines {
public:
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::int64_t operator[](std::size_t row) const {
        return run_of(row).lead + static_cast<std::int64_t>(row);
    }
    [[nodiscard]] const std::filesystem::path& file(std::size_t row) const {
        return files_[run_of(row).file];
    }
    [[nodiscard]] bool has_several_files() const { return files_.size() > 1; }
    /// "events.csv:14"
    [[nodiscard]] std::string place(std::size_t row) const {
        return place_of(file(row), (*this)[row]);
    }

    /// The rows that follow are in this file.
    void enter(const std::filesystem::path& file) {
        if (files_.empty() || files_.back() != file) files_.push_back(file);
    }
    /// `count` rows on one line after another.
    void push_back(std::int64_t line, std::size_t count = 1) {
        const Run run{size_, line - static_cast<std::int64_t>(size_), files_.size() - 1};
        if (runs_.empty() || runs_.back().lead != run.lead || runs_.back().file != run.file) {
            runs_.push_back(run);
        }
        size_ += count;
    }
    void append(const Lines& other) {
        for (auto run = other.runs_.begin(); run != other.runs_.end(); ++run) {
            enter(other.files_[run->file]);
            const std::size_t end = run + 1 == other.runs_.end() ? other.size_ : run[1].row;
            push_back(run->lead + static_cast<std::int64_t>(run->row), end - run->row);
        }
    }
    /// A further row on the line of an earlier one.
    void repeat(std::size_t row) {
        const Run run = run_of(row);
        runs_.push_back({size_, (*this)[row] - static_cast<std::int64_t>(size_), run.file});
        ++size_;
    }

private:
    struct Run {
        std::size_t row = 0;
        std::int64_t lead = 0;  ///< of the lines over the rows, from this row on
        std::size_t file = 0;
    };

    [[nodiscard]] const Run& run_of(std::size_t row) const {
        return std::ranges::upper_bound(runs_, row, {}, &Run::row)[-1];
    }

    std::vector<std::filesystem::path> files_;
    std::vector<Run> runs_;
    std::size_t size_ = 0;
};

}  // namespace pathsweep::records
