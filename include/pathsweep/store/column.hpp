#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace pathsweep::store {

using Cell = std::variant<double, std::string>;
using Rows = std::vector<std::uint32_t>;

inline constexpr std::uint32_t kNoRow = ~std::uint32_t{0};

/// Numbers are spelled in full, and NaN as nothing.
[[nodiscard]] std::string to_text(const Cell& cell);

/// Numbers or text; one that is given both becomes text. A missing cell is NaN or empty.
/// Most of a sweep's columns have few distinct cells, so rows point at shared ones.
class Column {
public:
    Column() = default;
    /// Every row has `cell`, which takes no memory for the rows.
    explicit Column(std::size_t rows, const Cell& cell = double{NAN});
    explicit Column(std::vector<double> numbers);
    /// Row r has cells[choices[r]]. Columns may share their choices.
    Column(const std::vector<Cell>& cells, std::shared_ptr<Rows> choices);

    /// The cells at `places` among all those of `parts`, end to end, and `otherwise` for kNoRow.
    [[nodiscard]] static Column gather(std::span<const Column> parts,
                                       std::span<const std::uint32_t> places,
                                       const Cell& otherwise = double{NAN});

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool holds_text() const { return !bounds_.empty(); }

    /// NaN in a column of text.
    [[nodiscard]] double number(std::size_t row) const {
        return holds_text() ? NAN : numbers_[slot(row)];
    }
    /// Empty in a column of numbers. It lasts until the column changes.
    [[nodiscard]] std::string_view text(std::size_t row) const {
        return holds_text() ? text_in(slot(row)) : std::string_view();
    }
    [[nodiscard]] Cell cell(std::size_t row) const;

    [[nodiscard]] bool is_missing(std::size_t row) const {
        return holds_text() ? text(row).empty() : std::isnan(number(row));
    }
    /// Missing numbers are equal.
    [[nodiscard]] bool is_same(std::size_t row, const Column& other, std::size_t other_row) const {
        return same(number(row), other.number(other_row)) && text(row) == other.text(other_row);
    }
    /// Whether all rows have the same cell.
    [[nodiscard]] bool is_uniform() const;
    [[nodiscard]] bool is_blank() const { return is_uniform() && (size_ == 0 || is_missing(0)); }
    bool operator==(const Column& other) const;

    void set(std::size_t row, double number);
    void set(std::size_t row, std::string_view text);
    /// A missing cell leaves this column's kind as it is.
    void copy(std::size_t row, const Column& source, std::size_t source_row);

private:
    static bool same(double first, double second) {
        return first == second || (std::isnan(first) && std::isnan(second));
    }
    [[nodiscard]] std::size_t slot(std::size_t row) const {
        if (slots_) return (*slots_)[row];
        return numbers_.size() > 1 ? row : 0;
    }
    [[nodiscard]] std::string_view text_in(std::size_t slot) const {
        return {letters_.data() + bounds_[slot], bounds_[slot + 1] - bounds_[slot]};
    }
    [[nodiscard]] std::size_t slot_count() const {
        return holds_text() ? bounds_.size() - 1 : numbers_.size();
    }
    std::uint32_t append(std::string_view text);
    std::uint32_t find_or_append(std::string_view text);

    std::size_t size_ = 0;
    std::shared_ptr<Rows> slots_;  ///< null with one slot for all rows, or one number for each
    std::vector<double> numbers_;
    std::string letters_;              ///< the slots' texts, end to end
    std::vector<std::size_t> bounds_;  ///< where each starts, and where the last ends
    Rows recent_;  ///< slots by their texts' hashes. It forgets, so equal texts may have two
};

}  // namespace pathsweep::store
