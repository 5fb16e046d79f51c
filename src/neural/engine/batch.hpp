#pragma once

#include "neural/engine/backend.hpp"
#include "pathsweep/core/event_log.hpp"

namespace pathsweep::neural {

/// Segments of consecutive events, for each model, on the device.
struct Batch {
    Index models = 1;
    Index row_count = 0;
    Index segment_count = 0;
    Array<Row> rows;
    Array<std::int32_t> starts;

    [[nodiscard]] BatchView view() const {
        return {models,
                row_count,
                segment_count,
                {rows.data(), row_count},
                {starts.data(), segment_count + 1}};
    }

    /// Of each row (models x rows): its slot, and whether it holds an event.
    [[nodiscard]] Tensor slots() const;
    [[nodiscard]] Tensor holds_event() const;
};

/// Room for the Pack kernel to fill: a fixed shape, as a CUDA graph and a bundle need.
[[nodiscard]] Batch padded_batch(const Backend& backend, Index models, Index segments, int length);

/// The events [first, last), with up to `context` more of the same patient on each side.
struct Piece {
    Batch batch;
    Index first_row;  ///< of event `first`
};

[[nodiscard]] Piece piece_with_context(const Backend& backend, const EventLog& events,
                                       std::size_t first, std::size_t last, std::size_t context);

}  // namespace pathsweep::neural
