#include "pathsweep/records/cells.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "pathsweep/records/events.hpp"

namespace pathsweep::records {
namespace {

/// Whole numbers are written in full, unless their type is too short to have kept every digit.
/// Those get an exponent, by which later checks know a damaged id or code.
std::string spell_number(double number, bool single_precision) {
    if (std::isnan(number)) return "";
    if (std::abs(number) >= (single_precision ? 0x1p24 : 0x1p53)) {
        return single_precision ? fmt::format("{:.6E}", number) : fmt::format("{:.14E}", number);
    }
    if (number == std::floor(number)) return fmt::to_string(static_cast<std::int64_t>(number));
    return single_precision ? fmt::to_string(static_cast<float>(number)) : fmt::to_string(number);
}

}  // namespace

std::size_t Cells::size() const {
    switch (kind) {
        case Kind::text:
            return text.size();
        case Kind::indexed:
            return indices.size();
        case Kind::integers:
            return integers.size();
        default:
            return values.size();
    }
}

std::string Cells::spelled(std::size_t row) const {
    switch (kind) {
        case Kind::text:
            return std::string(text[row]);
        case Kind::indexed:
            return indices[row] < 0 ? "" : std::string(text[indices[row]]);
        case Kind::integers:
            return integers[row] == kMissingInteger ? "" : fmt::to_string(integers[row]);
        case Kind::numbers:
            if (labels && !std::isnan(values[row]) && labels->contains(values[row])) {
                return labels->at(values[row]);
            }
            return spell_number(values[row], single_precision);
        default:
            return std::isfinite(values[row]) ? format_time(values[row], TimeScale::seconds) : "";
    }
}

std::int64_t Cells::integer(std::size_t row) const {
    if (kind == Kind::integers) return integers[row];
    const std::string cell = spelled(row);
    // pandas ends whole numbers in .0, in a column that has a missing value.
    const char* last = cell.data() + cell.size() - (cell.ends_with(".0") ? 2 : 0);
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(cell.data(), last, number);
    return error == std::errc() && end == last ? number : kMissingInteger;
}

void Cells::clear() {
    kind = Kind::text;
    text.clear();
    indices.clear();
    integers.clear();
    values.clear();
    single_precision = false;
    labels.reset();
}

}  // namespace pathsweep::records
