#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pathsweep/records/cells.hpp"
#include "records/cells/values.hpp"

namespace pathsweep::records {

struct Example {
    std::size_t row = 0;
    std::string text;
};

/// What a column's cells say about which of two conventions they follow.
struct Evidence {
    std::optional<Example> only_first;
    std::optional<Example> only_second;
    std::optional<Example> either;  ///< both can read it, with different results
    std::optional<Example> either_with_comma;
    std::vector<bool> differs;  ///< by row, up to the last whose two readings do
    std::vector<std::pair<std::size_t, double>> second_readings;  ///< of those, the readable ones

    void add(std::size_t row, std::string_view text, const Readings& readings);
};

/// How a cell gave its value.
enum class Form : std::uint8_t { number, date, moment };

/// Numbers or dates. Until its convention is chosen, `values` has each cell's first reading.
class ValueColumn {
public:
    enum class Takes { numbers, anything, pattern_only };

    /// `pattern` is one of strptime, for dates; it may be empty.
    explicit ValueColumn(Takes takes = Takes::numbers, std::string pattern = "")
        : takes_(takes), pattern_(std::move(pattern)) {}

    void append(const Cells& cells);

    /// Whether most cells are dates. The cells of the other kind become unreadable.
    bool keep_commoner_kind();
    /// For the kind that was kept.
    [[nodiscard]] const Evidence& evidence() const { return holds_dates_ ? dates_ : numbers_; }
    void take_second_readings();
    /// Reads each number again, as the digits of a date.
    void turn_into_dates(Readings (*read)(double));

    /// The text of an unreadable cell, if it is among the first few.
    [[nodiscard]] std::optional<Example> unreadable_at(std::size_t row) const;

    std::vector<double> values;  ///< one a row: a value, kMissing, kUnreadable or kPlaceholder
    std::vector<Form> forms;     ///< one a row
    std::size_t date_count = 0;
    std::size_t number_count = 0;
    std::size_t zoned_dates = 0;
    bool has_short_years = false;

private:
    void append_text(std::string_view cell);
    void append_typed(const Cells& cells);
    [[nodiscard]] Readings date_in(std::string_view cell) const;

    Takes takes_;
    std::string pattern_;
    bool holds_dates_ = false;
    Evidence dates_;
    Evidence numbers_;
    std::map<std::size_t, std::string> unreadable_;
};

}  // namespace pathsweep::records
