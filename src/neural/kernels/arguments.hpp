#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <variant>

// What each kernel reads and writes: plain row-major arrays on the device, a row an event.
// Everything is constexpr because that is also what lets CUDA threads call it.
namespace pathsweep::neural {

using Index = std::ptrdiff_t;

inline constexpr int kMostHeadWidth = 128;

/// An array for each model of a bundle.
template <class T>
struct PerModel {
    T* first = nullptr;
    Index stride = 0;

    constexpr T* operator[](Index model) const { return first + model * stride; }
};

using Values = PerModel<float>;

/// A kernel's work: for each model, independent parts (rows or segments) of independent columns.
struct Extent {
    Index models, parts, columns;
    bool whole_rows = false;  ///< one call must do all of a part's columns
    /// Where the parts are rows: how many of each model's hold events. The rest are left alone.
    PerModel<const std::int32_t> used_parts;

    [[nodiscard]] constexpr Index parts_of(Index model) const {
        return used_parts.first != nullptr ? *used_parts[model] : parts;
    }
};

/// What one call of a kernel does: all of a model on a CPU, one part on a GPU.
struct Share {
    Index model;
    Index first, last;  ///< parts
    Index column, column_step;
};

/// One row of a batch.
struct Row {
    std::int64_t event;        ///< negative in padding
    std::int32_t first, last;  ///< the rows of its segment's events; none for padding
    std::int32_t slot;         ///< its row in the whole batch, were that padded and not sharded
    std::int32_t position;
};

/// Each model's segments lie end to end, and all of its padding comes after them. Short records
/// make half of a batch padding, which no kernel reads or writes.
struct BatchView {
    Index models, row_count, segment_count;
    PerModel<Row> rows;
    PerModel<std::int32_t> starts;  ///< segment s is rows [starts[s], starts[s + 1])

    [[nodiscard]] constexpr PerModel<const std::int32_t> used_rows() const {
        return {starts.first + segment_count, starts.stride};
    }
    [[nodiscard]] constexpr Extent by_rows(Index columns, bool whole_rows = false) const {
        return {models, row_count, columns, whole_rows, used_rows()};
    }
};

/// How far a model's training has come. It stays on the device, so no step waits for the host.
struct Clock {
    std::uint64_t batch_seed, dropout_seed;
    std::int64_t first_patient, patient_count;
    std::int32_t step;
};

/// Whether an element is kept is a hash of its model's seed and step, the site, its slot and its
/// column. No mask is stored, and neither ranks, bundles nor restarts change one.
struct Dropout {
    const Clock* clocks = nullptr;
    std::uint32_t site = 0;
    float rate = 0;
};

/// Consecutive events of one patient.
struct Segment {
    std::int64_t first_event;
    std::int32_t length;
};

/// Draws each segment's patient and then its start, both uniformly.
struct Sample {
    BatchView batch;
    PerModel<Segment> segments;
    const Clock* clocks;
    const std::int64_t* offsets;  ///< as in EventLog
    Index first_segment;          ///< of this rank's shard
    std::int32_t room;            ///< the most events in a segment

    [[nodiscard]] constexpr Extent extent() const { return {batch.models, batch.segment_count, 1}; }
};

/// Lays the sampled segments end to end, as the batch's rows and starts.
struct Pack : Sample {};

/// One variable of one event. Its vector is table[row] + value x table[0], or zeros if missing.
struct Feature {
    std::int32_t row;  ///< negative if missing
    float value;
};

struct Lookup {
    BatchView batch;
    Index variables, width;
    const Feature* features;            ///< events x variables
    const std::int64_t* table_offsets;  ///< within `tables`
    Values tables;
    Values joined;  ///< rows x variables x width

    [[nodiscard]] constexpr Extent extent() const { return batch.by_rows(width); }
};

struct LookupBackward {
    Lookup gradients;  ///< its `tables` are added to

    [[nodiscard]] constexpr Extent extent() const {
        return {gradients.batch.models, gradients.variables, gradients.width};
    }
};

/// Adds the sinusoids of Vaswani et al. (2017).
struct AddPositions {
    BatchView batch;
    Index width;
    Values vectors;

    [[nodiscard]] constexpr Extent extent() const { return batch.by_rows(1); }
};

/// Multi-head attention within each segment. Value d of head h is in column d * heads + h, so
/// that each head has a lane and no arithmetic crosses lanes.
struct Attention {
    BatchView batch;
    Index width, heads, window;
    bool skip_diagonal;
    Index reach;           ///< offsets are clipped to [-reach, reach]
    Index relative_count;  ///< the values in `relative`
    Values relative;       ///< (2 * reach + 1) x (width / heads), shared by the heads
    Values queries;        ///< rows x width
    Values memory;         ///< rows x (2 * width): keys, then values
    Values out;            ///< rows x width; zero where a row may attend to nothing
    Values log_totals;     ///< rows x heads: base-2 logarithms of the softmax's denominators

    [[nodiscard]] constexpr const Attention& shape() const { return *this; }
    [[nodiscard]] constexpr Extent extent() const { return batch.by_rows(heads); }
};

struct AttentionBackward {
    Attention forward;
    Values out, queries, memory;  ///< gradients
    /// The gradient of `forward.relative` is a sum over all rows. Atomic additions would be the
    /// simplest way to it, but their order, and so its last bits, would differ from run to run.
    /// So a GPU writes each row's part of it to `relative_parts` (rows x relative_count), for a
    /// WeightGradient. A CPU keeps each head's part there (relative_count x heads), and adds those
    /// to `relative` itself.
    Values relative_parts, relative;

    [[nodiscard]] constexpr const Attention& shape() const { return forward; }
    [[nodiscard]] constexpr Extent extent() const {
        return forward.batch.by_rows(forward.heads, true);
    }
};

/// Attention or its backward pass, with the heads and the values of each known to the compiler.
/// They then stay in registers. Both are 0 where they are known only at run time.
template <class Arguments, int kHeads, int kValues>
struct Shaped : Arguments {};

/// Calls `preset` with Shaped arguments if the kernel is attention in one of the presets' shapes.
/// Otherwise it calls `other`, with the arguments that run<L>() takes.
template <class Arguments, class Preset, class Other>
void with_shape(const Arguments& arguments, const Preset& preset, const Other& other) {
    if constexpr (std::is_same_v<Arguments, Attention> ||
                  std::is_same_v<Arguments, AttentionBackward>) {
        const auto has = [&](Index heads, Index values) {
            return arguments.shape().heads == heads && arguments.shape().width == heads * values;
        };
        if (has(16, 4)) return preset(Shaped<Arguments, 16, 4>{arguments});
        if (has(16, 8)) return preset(Shaped<Arguments, 16, 8>{arguments});
        if (has(32, 8)) return preset(Shaped<Arguments, 32, 8>{arguments});
        other(Shaped<Arguments, 0, 0>{arguments});
    } else {
        other(arguments);
    }
}

/// out = layer_norm(residual + dropout(branch)).
struct ResidualNorm {
    BatchView batch;
    Index width;
    Dropout dropout;
    Values gain, bias;
    Values normalised;          ///< rows x width: before gain and bias
    Values inverse_deviations;  ///< rows
    Values residual, branch, out;

    [[nodiscard]] constexpr Extent extent() const { return batch.by_rows(width, true); }
};

/// `residual`, `branch` and `out` are gradients here.
struct ResidualNormBackward : ResidualNorm {};

/// values = dropout(relu(values)).
struct Activate {
    BatchView batch;
    Index width;
    Dropout dropout;
    Values values;

    [[nodiscard]] constexpr Extent extent() const { return batch.by_rows(width); }
};

struct ActivateBackward : Activate {
    Values gradients;  ///< changed in place
};

/// From each row to the next of its segment.
struct StepDistances {
    BatchView batch;
    Index width;
    Values rows, distances;

    [[nodiscard]] constexpr Extent extent() const { return batch.by_rows(width, true); }
};

struct StloTerms {
    bool clo = false;
    bool sep = false;
    bool con = false;
    double eta = 20;
};

struct Stlo {
    BatchView batch;
    StloTerms terms;
    Values distances;
    Values losses;  ///< segments
    Values pulls;   ///< rows: the loss's slope in each distance, over that distance

    [[nodiscard]] constexpr Extent extent() const { return {batch.models, batch.segment_count, 1}; }
};

struct StloBackward {
    BatchView batch;
    Index width;
    Values rows, pulls;
    Values loss_gradients, row_gradients;

    [[nodiscard]] constexpr Extent extent() const {
        return {batch.models, batch.segment_count, width};
    }
};

struct Schedule {
    int steps;
    double learning_rate, warm_up;
    bool decay;
    double weight_decay;

    /// `step` counts from 0.
    [[nodiscard]] constexpr double learning_rate_at(int step) const {
        const double rising = warm_up * steps;
        if (step + 1 < rising) return learning_rate * (step + 1) / rising;
        if (!decay || step < rising) return learning_rate;
        return learning_rate * (steps - step) / (steps - rising);
    }
};

struct AdamRates {
    float shrink;        ///< 1 - learning rate x weight decay
    float step_size;     ///< the learning rate over the means' bias correction
    float square_scale;  ///< one over the squares' bias correction
};

/// Records the step's loss, sets its rates and moves the clock on. A finished model stands still.
struct Tick {
    Index models;
    Schedule schedule;
    Values losses;   ///< one a model
    Values history;  ///< steps
    Clock* clocks;
    AdamRates* rates;

    [[nodiscard]] constexpr Extent extent() const { return {models, 1, 1}; }
};

/// One AdamW update, which also clears the gradients.
struct Adam {
    Index models, count;
    const AdamRates* rates;
    Values weights, gradients, means, squares;

    [[nodiscard]] constexpr Extent extent() const { return {models, 1, count}; }
};

using Kernel = std::variant<Sample, Pack, Lookup, LookupBackward, AddPositions, Attention,
                            AttentionBackward, ResidualNorm, ResidualNormBackward, Activate,
                            ActivateBackward, StepDistances, Stlo, StloBackward, Tick, Adam>;

// The rest is matrix arithmetic, which a CPU and a GPU each divide into tiles in their own way.

/// out = left x right, plus `bias` in every row, or plus what `out` held if `accumulate`.
/// `left` and `out` have a row for each of the batch's.
struct Product {
    BatchView batch;
    Index depth, columns;
    Values left, right, out;
    Values bias;
    bool right_transposed = false;  ///< stored as columns x depth
    bool accumulate = false;
    bool in_bf16 = false;  ///< the factors are rounded to bf16 first; only a CPU does this
};

/// Adds sums over the batch's rows to the gradients of weights that map `inputs` to outputs.
struct WeightGradient {
    enum class Map : std::uint8_t {
        shift,  ///< outputs = bias
        scale,  ///< outputs = inputs x weights + bias, column by column
        matrix  ///< outputs = inputs x weights + bias, as matrices
    };

    BatchView batch;
    Map map;
    Index input_columns, columns;
    Values inputs, output_gradients;
    Values weights, bias;  ///< gradients
    bool in_bf16 = false;  ///< as for a Product
};

}  // namespace pathsweep::neural
