#include "records/formats/arrow_cells.hpp"

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <arrow/util/utf8.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "pathsweep/core/event_log.hpp"
#include "records/cells/text.hpp"
#include "records/cells/values.hpp"

namespace pathsweep::records {
namespace {

using ArrayPointer = std::shared_ptr<arrow::Array>;
using Kind = Cells::Kind;

/// `Stored` is the type of the array's values in memory.
template <class Stored, class Value>
void copy_values(const arrow::Array& array, std::vector<Value>& values, Value missing) {
    const auto* stored = array.data()->GetValues<Stored>(1);
    values.assign(stored, stored + array.length());
    if (array.null_count() == 0) return;
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (array.IsNull(static_cast<std::int64_t>(row))) values[row] = missing;
    }
}

template <class Stored>
arrow::Status take_integers(const arrow::Array& array, Cells& cells) {
    cells.kind = Kind::integers;
    copy_values<Stored>(array, cells.integers, kMissingInteger);
    return arrow::Status::OK();
}

template <class Stored>
arrow::Status take_values(const arrow::Array& array, Kind kind, Cells& cells) {
    cells.kind = kind;
    cells.single_precision = std::is_same_v<Stored, float>;
    copy_values<Stored>(array, cells.values, kMissing);
    return arrow::Status::OK();
}

double ticks_a_second(arrow::TimeUnit::type unit) { return std::pow(1000, static_cast<int>(unit)); }

/// Whole seconds are split off first, as nanoseconds since 1970 have more digits than a double.
arrow::Status take_ticks(const arrow::Array& array, double per_unit, Kind kind, Cells& cells) {
    ARROW_RETURN_NOT_OK(take_values<std::int64_t>(array, kind, cells));
    constexpr std::int64_t kNanoseconds = 1'000'000'000;
    if (per_unit != kNanoseconds) {
        for (double& value : cells.values) value /= per_unit;
        return arrow::Status::OK();
    }
    const auto* ticks = array.data()->GetValues<std::int64_t>(1);
    for (std::size_t row = 0; row < cells.values.size(); ++row) {
        if (std::isnan(cells.values[row])) continue;
        const std::int64_t seconds = ticks[row] / kNanoseconds;
        cells.values[row] = seconds + static_cast<double>(ticks[row] % kNanoseconds) / per_unit;
    }
    return arrow::Status::OK();
}

template <class Array>
arrow::Status take_text(const arrow::Array& array, Cells& cells) {
    const auto& words = static_cast<const Array&>(array);
    ARROW_RETURN_NOT_OK(words.ValidateUTF8());
    for (std::int64_t row = 0; row < words.length(); ++row) {
        cells.text.push_back(words.IsNull(row) ? "" : trimmed(words.GetView(row)));
    }
    return arrow::Status::OK();
}

/// Some writers store text as bytes. Other bytes, such as a UUID's, become hexadecimal.
arrow::Status take_bytes(const arrow::Array& array, Cells& cells) {
    ARROW_ASSIGN_OR_RAISE(const auto cast, arrow::compute::Cast(array, arrow::large_binary()));
    const auto& values = static_cast<const arrow::LargeBinaryArray&>(*cast);
    arrow::util::InitializeUTF8();
    for (std::int64_t row = 0; row < values.length(); ++row) {
        const std::string_view bytes = values.IsNull(row) ? "" : values.GetView(row);
        const auto is_control = [](unsigned char byte) { return byte < ' '; };
        if (std::ranges::none_of(bytes, is_control) && arrow::util::ValidateUTF8(bytes)) {
            cells.text.push_back(trimmed(bytes));
        } else {
            const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
            cells.text.push_back(fmt::format("{:02x}", fmt::join(first, first + bytes.size(), "")));
        }
    }
    return arrow::Status::OK();
}

arrow::Status take_as(const arrow::Array& array, const std::shared_ptr<arrow::DataType>& type,
                      Cells& cells) {
    ARROW_ASSIGN_OR_RAISE(const auto cast, arrow::compute::Cast(array, type));
    return take_cells(cast, cells);
}

arrow::Status take_dictionary(const arrow::DictionaryArray& array, Cells& cells) {
    Cells words;
    ARROW_RETURN_NOT_OK(take_cells(array.dictionary(), words));
    ARROW_ASSIGN_OR_RAISE(const auto indices,
                          arrow::compute::Cast(*array.indices(), arrow::int32()));
    copy_values<std::int32_t>(*indices, cells.indices, kMissingCode);
    if (!cells.indices.empty() && std::ranges::max(cells.indices) >= array.dictionary()->length()) {
        return arrow::Status::Invalid("an index lies outside its dictionary");
    }
    if (words.kind == Kind::text) {
        cells.kind = Kind::indexed;
        cells.text = std::move(words.text);
        return arrow::Status::OK();
    }
    // Categories that are numbers or dates.
    cells.kind = words.kind;
    cells.single_precision = words.single_precision;
    for (const std::int32_t index : std::exchange(cells.indices, {})) {
        if (words.kind == Kind::integers) {
            cells.integers.push_back(index < 0 ? kMissingInteger : words.integers[index]);
        } else {
            cells.values.push_back(index < 0 ? kMissing : words.values[index]);
        }
    }
    return arrow::Status::OK();
}

/// Databases export ids as decimals, whose digits a double would not keep.
arrow::Status take_wide_numbers(const arrow::Array& array, Cells& cells) {
    if (take_as(array, arrow::int64(), cells).ok()) return arrow::Status::OK();
    const bool has_fraction = arrow::is_decimal(array.type_id()) &&
                              static_cast<const arrow::DecimalType&>(*array.type()).scale() > 0;
    return take_as(array, has_fraction ? arrow::float64() : arrow::large_utf8(), cells);
}

}  // namespace

arrow::Status take_cells(const ArrayPointer& array, Cells& cells) {
    const arrow::DataType& type = *array->type();
    switch (type.id()) {
        using enum arrow::Type::type;
        case INT64:
            return take_integers<std::int64_t>(*array, cells);
        case INT32:
            return take_integers<std::int32_t>(*array, cells);
        case INT8:
        case INT16:
        case UINT8:
        case UINT16:
        case UINT32:
            return take_as(*array, arrow::int64(), cells);
        case UINT64:
        case DECIMAL32:
        case DECIMAL64:
        case DECIMAL128:
        case DECIMAL256:
            return take_wide_numbers(*array, cells);
        case DOUBLE:
            return take_values<double>(*array, Kind::numbers, cells);
        case FLOAT:
            return take_values<float>(*array, Kind::numbers, cells);
        case HALF_FLOAT:
            return take_as(*array, arrow::float32(), cells);
        case DATE32:
            ARROW_RETURN_NOT_OK(take_values<std::int32_t>(*array, Kind::dates, cells));
            for (double& value : cells.values) value *= kSecondsPerDay;
            return arrow::Status::OK();
        case DATE64:
            return take_ticks(*array, 1000, Kind::dates, cells);
        case TIMESTAMP:  // stored in UTC, whatever its zone
            return take_ticks(*array,
                              ticks_a_second(static_cast<const arrow::TimestampType&>(type).unit()),
                              Kind::moments, cells);
        case DURATION:  // in days
            return take_ticks(
                *array,
                kSecondsPerDay *
                    ticks_a_second(static_cast<const arrow::DurationType&>(type).unit()),
                Kind::numbers, cells);
        case STRING:
            return take_text<arrow::StringArray>(*array, cells);
        case LARGE_STRING:
            return take_text<arrow::LargeStringArray>(*array, cells);
        case BINARY:
        case LARGE_BINARY:
        case BINARY_VIEW:
        case FIXED_SIZE_BINARY:
            return take_bytes(*array, cells);
        case DICTIONARY:
            return take_dictionary(static_cast<const arrow::DictionaryArray&>(*array), cells);
        case EXTENSION:
            return take_cells(static_cast<const arrow::ExtensionArray&>(*array).storage(), cells);
        default:
            return take_as(*array, arrow::large_utf8(), cells);
    }
}

}  // namespace pathsweep::records
