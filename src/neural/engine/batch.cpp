#include "neural/engine/batch.hpp"

#include <algorithm>
#include <cstddef>

namespace pathsweep::neural {
namespace {

class Packer {
public:
    /// `head` gives the first row's event, slot and position.
    void add_segment(Row head, std::int32_t length) {
        const std::int32_t first = starts_.back();
        for (std::int32_t index = 0; index < length; ++index) {
            rows_.push_back({head.event + index, first, first + length, head.slot + index,
                             head.position + index});
        }
        starts_.push_back(first + length);
    }

    [[nodiscard]] Batch finish(const Backend& backend) const {
        return {.row_count = std::ssize(rows_),
                .segment_count = std::ssize(starts_) - 1,
                .rows = backend.upload(rows_),
                .starts = backend.upload(starts_)};
    }

private:
    std::vector<Row> rows_;
    std::vector<std::int32_t> starts_{0};
};

template <class Field>
Tensor field(const Batch& batch, std::size_t offset) {
    return batch.rows.bytes.view(c10::CppTypeToScalarType<Field>::value)
        .view({batch.models, -1, sizeof(Row) / sizeof(Field)})
        .narrow(1, 0, batch.row_count)
        .select(2, offset / sizeof(Field));
}

}  // namespace

Tensor Batch::slots() const {
    return field<std::int32_t>(*this, offsetof(Row, slot)).to(at::kLong);
}

Tensor Batch::holds_event() const { return field<std::int64_t>(*this, offsetof(Row, event)).ge(0); }

Batch padded_batch(const Backend& backend, Index models, Index segments, int length) {
    return {.models = models,
            .row_count = segments * length,
            .segment_count = segments,
            .rows = backend.upload(std::vector<Row>(models * segments * length)),
            .starts = backend.upload(std::vector<std::int32_t>(models * (segments + 1)))};
}

Piece piece_with_context(const Backend& backend, const EventLog& events, std::size_t first,
                         std::size_t last, std::size_t context) {
    auto record = std::ranges::upper_bound(events.offsets, first) - 1;
    const std::size_t start = first - std::min(context, first - *record);
    Packer packer;
    for (std::size_t begin = start; *record < last; begin = *++record) {
        packer.add_segment({.event = static_cast<std::int64_t>(begin),
                            .slot = static_cast<std::int32_t>(begin - start),
                            .position = static_cast<std::int32_t>(begin - *record)},
                           static_cast<std::int32_t>(std::min(record[1], last + context) - begin));
    }
    return {packer.finish(backend), static_cast<Index>(first - start)};
}

}  // namespace pathsweep::neural
