#include "pathsweep/store/column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <optional>
#include <utility>

namespace pathsweep::store {
namespace {

constexpr std::size_t kRecentTexts = 4096;

}  // namespace

std::string to_text(const Cell& cell) {
    const auto* number = std::get_if<double>(&cell);
    if (number == nullptr) return std::get<std::string>(cell);
    return std::isnan(*number) ? "" : fmt::to_string(*number);
}

Column::Column(std::size_t rows, const Cell& cell) : size_(rows) {
    if (const auto* number = std::get_if<double>(&cell)) {
        numbers_ = {*number};
    } else {
        append(std::get<std::string>(cell));
    }
}

Column::Column(std::vector<double> numbers) : size_(numbers.size()), numbers_(std::move(numbers)) {}

Column::Column(const std::vector<Cell>& cells, std::shared_ptr<Rows> choices)
    : size_(choices->size()), slots_(std::move(choices)) {
    const bool has_text = std::ranges::any_of(
        cells, [](const Cell& cell) { return std::holds_alternative<std::string>(cell); });
    if (std::ranges::count(cells, cells.front()) == std::ssize(cells)) {
        *this = Column(size_, cells.front());
    } else if (has_text) {
        for (const Cell& cell : cells) append(to_text(cell));
    } else {
        for (const Cell& cell : cells) numbers_.push_back(std::get<double>(cell));
    }
}

Column Column::gather(std::span<const Column> parts, std::span<const std::uint32_t> places,
                      const Cell& otherwise) {
    bool has_text = std::holds_alternative<std::string>(otherwise);
    std::optional<Cell> common;
    bool is_uniform = true;
    const auto meet = [&](const Column& column) {
        if (column.size_ == 0) return;
        has_text = has_text || column.holds_text();
        if (!common) common = column.cell(0);
        is_uniform =
            is_uniform && column.slot_count() == 1 && column.is_same(0, Column(1, *common), 0);
    };
    std::ranges::for_each(parts, meet);
    if (std::ranges::find(places, kNoRow) != places.end()) meet(Column(1, otherwise));
    if (is_uniform) return Column(places.size(), common.value_or(otherwise));

    // No text is compared: the parts' slots are laid end to end, after one for `otherwise`.
    Column all(places.size(), has_text ? Cell(to_text(otherwise)) : otherwise);
    Rows slot_of_place;
    for (const Column& part : parts) {
        const std::size_t first = all.slot_count();
        if (!has_text)
            all.numbers_.insert(all.numbers_.end(), part.numbers_.begin(), part.numbers_.end());
        for (std::size_t slot = 0; has_text && slot < part.slot_count(); ++slot) {
            part.holds_text() ? all.append(part.text_in(slot))
                              : all.append(to_text(part.numbers_[slot]));
        }
        for (std::size_t row = 0; row < part.size_; ++row)
            slot_of_place.push_back(first + part.slot(row));
    }
    all.slots_ = std::make_shared<Rows>(places.size());
    std::ranges::transform(places, all.slots_->begin(), [&](std::uint32_t place) {
        return place == kNoRow ? 0 : slot_of_place[place];
    });
    // A column in which no text is left counts as a missing one.
    if (all.is_blank() && std::holds_alternative<double>(otherwise)) return Column(places.size());
    return all;
}

Cell Column::cell(std::size_t row) const {
    return holds_text() ? Cell(std::string(text(row))) : Cell(number(row));
}

bool Column::is_uniform() const {
    for (std::size_t row = 1; row < size_ && slot_count() > 1; ++row) {
        if (slot(row) != slot(0) && !is_same(row, *this, 0)) return false;
    }
    return true;
}

bool Column::operator==(const Column& other) const {
    if (size_ != other.size_) return false;
    const bool one_cell = slot_count() == 1 && other.slot_count() == 1;
    for (std::size_t row = 0; row < (one_cell ? std::min<std::size_t>(size_, 1) : size_); ++row) {
        if (!is_same(row, other, row)) return false;
    }
    return true;
}

void Column::set(std::size_t row, double number) {
    if (holds_text()) return set(row, to_text(number));
    if (same(this->number(row), number)) return;
    if (slots_ || numbers_.size() != size_) {
        std::vector<double> each(size_);
        for (std::size_t other = 0; other < size_; ++other) each[other] = this->number(other);
        *this = Column(std::move(each));
    }
    numbers_[row] = number;
}

void Column::set(std::size_t row, std::string_view text) {
    if (!holds_text()) {
        const Column numbers = std::exchange(*this, Column(size_, ""));
        for (std::size_t other = 0; other < size_; ++other) copy(other, numbers, other);
    }
    if (this->text(row) == text) return;
    if (!slots_) slots_ = std::make_shared<Rows>(size_);
    if (slots_.use_count() > 1) slots_ = std::make_shared<Rows>(*slots_);
    (*slots_)[row] = find_or_append(text);
}

void Column::copy(std::size_t row, const Column& source, std::size_t source_row) {
    if (source.is_missing(source_row)) {
        if (!is_missing(row)) set(row, double{NAN});
    } else if (source.holds_text()) {
        set(row, source.text(source_row));
    } else {
        set(row, source.number(source_row));
    }
}

std::uint32_t Column::append(std::string_view text) {
    if (bounds_.empty()) bounds_.push_back(0);
    letters_ += text;
    bounds_.push_back(letters_.size());
    return slot_count() - 1;
}

std::uint32_t Column::find_or_append(std::string_view text) {
    recent_.resize(kRecentTexts);
    std::uint32_t& slot = recent_[boost::hash<std::string_view>()(text) % kRecentTexts];
    if (text_in(slot) != text) slot = append(text);
    return slot;
}

}  // namespace pathsweep::store
