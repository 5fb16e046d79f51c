#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace pathsweep::records {

/// One column's cells as text, without padding. A missing value is empty.
class TextColumn {
public:
    [[nodiscard]] std::size_t size() const { return ends_.size() - 1; }
    [[nodiscard]] std::string_view operator[](std::size_t row) const {
        return {text_.data() + ends_[row], ends_[row + 1] - ends_[row]};
    }
    void push_back(std::string_view cell) {
        text_ += cell;
        ends_.push_back(text_.size());
    }
    /// Of all the cells together.
    [[nodiscard]] std::size_t bytes() const { return text_.size(); }
    void clear() {
        text_.clear();
        ends_.resize(1);
    }

private:
    std::string text_;
    std::vector<std::size_t> ends_{0};
};

/// Some columns of a file of any format, without its header and its empty rows.
struct Table {
    std::filesystem::path path;
    std::vector<TextColumn> columns;  ///< in the order asked for
    std::vector<std::int64_t> lines;  ///< each row's line in the file

    [[nodiscard]] std::size_t row_count() const { return lines.size(); }
    /// "truth.csv:14", for a message about that row.
    [[nodiscard]] std::string place(std::size_t row) const;
    /// The cell as a whole number, or an InputError with its place and its value.
    [[nodiscard]] std::int64_t integer(std::size_t column, std::size_t row) const;
    /// The same for any finite number.
    [[nodiscard]] double number(std::size_t column, std::size_t row) const;
    /// The same for a date that can be read in one way only, as seconds since 1970.
    [[nodiscard]] double date(std::size_t column, std::size_t row) const;
};

/// Reads the named columns, whatever their letter case, from a file whose text is UTF-8.
/// The columns of `optional` follow those of `required`; one that the file lacks has empty cells.
/// A required column that is missing, or a row of the wrong width, is an InputError.
[[nodiscard]] Table read_table(const std::filesystem::path& path,
                               const std::vector<std::string>& required,
                               const std::vector<std::string>& optional = {});

/// The same rows, handed over some thousands at a time, for a file too large to hold.
void scan_table(const std::filesystem::path& path, const std::vector<std::string>& required,
                const std::vector<std::string>& optional,
                const std::function<void(const Table&)>& take);

}  // namespace pathsweep::records
