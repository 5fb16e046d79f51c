#include "records/steps/value_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace pathsweep::records {

void Evidence::add(std::size_t row, std::string_view text, const Readings& readings) {
    if (readings.first == readings.second && !readings.proves_nothing) return;
    while (differs.size() < row) differs.push_back(false);
    differs.push_back(true);
    if (readings.second != kUnreadable) second_readings.emplace_back(row, readings.second);
    const bool doubtful = readings.proves_nothing ||
                          (readings.first != kUnreadable && readings.second != kUnreadable);
    auto& example = doubtful ? either : readings.second == kUnreadable ? only_first : only_second;
    if (!example) example = Example{row, std::string(text)};
    if (doubtful && !either_with_comma && text.find(',') != std::string_view::npos) {
        either_with_comma = Example{row, std::string(text)};
    }
}

Readings ValueColumn::date_in(std::string_view cell) const {
    if (takes_ == Takes::numbers) return {};
    if (pattern_.empty()) return read_date(cell);
    const Readings date = read_date(cell, pattern_);
    return date.readable() || takes_ == Takes::pattern_only ? date : read_date(cell);
}

void ValueColumn::append_text(std::string_view cell) {
    constexpr std::size_t kExamples = 100;
    const std::size_t row = values.size();
    Readings readings = date_in(cell);
    forms.push_back(!readings.readable() ? Form::number
                    : readings.has_clock ? Form::moment
                                         : Form::date);
    const bool is_date = readings.readable();
    if (!is_date && takes_ != Takes::pattern_only) readings = read_number(cell);
    if (is_date) {
        ++date_count;
        zoned_dates += readings.has_zone ? 1 : 0;
        has_short_years |= readings.has_short_year;
        dates_.add(row, cell, readings);
    } else if (readings.readable()) {
        ++number_count;
        numbers_.add(row, cell, readings);
    } else if (marks_missing(cell)) {
        readings.first = kMissing;
    } else if (unreadable_.size() < kExamples) {
        unreadable_.emplace(row, cell);
    }
    values.push_back(readings.first);
}

void ValueColumn::append_typed(const Cells& cells) {
    const std::size_t start = values.size();
    if (cells.kind == Cells::Kind::integers) {
        values.resize(start + cells.size());
        std::ranges::transform(cells.integers, values.data() + start, [](std::int64_t number) {
            return number == kMissingInteger ? kMissing : static_cast<double>(number);
        });
    } else {
        values.insert(values.end(), cells.values.begin(), cells.values.end());
    }
    const Form form = cells.kind == Cells::Kind::dates     ? Form::date
                      : cells.kind == Cells::Kind::moments ? Form::moment
                                                           : Form::number;
    forms.resize(values.size(), form);
    const bool fits = form == Form::number || takes_ != Takes::numbers;
    std::size_t count = 0;
    for (double& value : std::span(values).subspan(start)) {
        value = value == -kUnreadable || (!fits && !std::isnan(value)) ? kUnreadable : value;
        count += std::isfinite(value) ? 1 : 0;
    }
    (form == Form::number ? number_count : date_count) += count;
}

void ValueColumn::append(const Cells& cells) {
    using enum Cells::Kind;
    if (cells.kind == text) {
        for (std::size_t row = 0; row < cells.text.size(); ++row) append_text(cells.text[row]);
    } else if (cells.kind == indexed) {
        for (const std::int32_t index : cells.indices)
            append_text(index < 0 ? "" : cells.text[index]);
    } else if (!pattern_.empty() && (cells.kind == integers || cells.kind == numbers)) {
        for (std::size_t row = 0; row < cells.size(); ++row) append_text(cells.spelled(row));
    } else {
        append_typed(cells);
    }
}

bool ValueColumn::keep_commoner_kind() {
    holds_dates_ = date_count > 0 && date_count >= number_count;
    if (date_count > 0 && number_count > 0) {
        for (std::size_t row = 0; row < values.size(); ++row) {
            if ((forms[row] != Form::number) != holds_dates_ && !std::isnan(values[row]))
                values[row] = kUnreadable;
        }
    }
    return holds_dates_;
}

void ValueColumn::turn_into_dates(Readings (*read)(double)) {
    holds_dates_ = true;
    dates_ = {};
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (!std::isfinite(values[row])) continue;
        const Readings date = read(values[row]);
        if (date.first != date.second) dates_.add(row, fmt::format("{:08.0f}", values[row]), date);
        values[row] = date.first;
        forms[row] = date.has_clock ? Form::moment : Form::date;
    }
}

void ValueColumn::take_second_readings() {
    for (std::size_t row = 0; row < evidence().differs.size(); ++row) {
        if (evidence().differs[row]) values[row] = kUnreadable;
    }
    for (const auto& [row, value] : evidence().second_readings) values[row] = value;
}

std::optional<Example> ValueColumn::unreadable_at(std::size_t row) const {
    const auto found = unreadable_.find(row);
    return found == unreadable_.end() ? std::nullopt : std::optional(Example{row, found->second});
}

}  // namespace pathsweep::records
