// Matrix products and the weights' gradients. A block of threads computes one tile of a result in
// its registers, from slices of the two factors that pass through its shared memory.
// cuBLAS cannot leave out each model's own padding, nor add the bias and its gradient on the way.

using Quad = Short<float, 4>;

constexpr int kTileColumns = 64;
constexpr int kSliceDepth = 32;

/// A row-major matrix in the GPU's main memory. Whatever lies outside it reads as zero.
struct Stored {
    float* values;
    int rows, columns;

    [[nodiscard]] PATHSWEEP_KERNEL float* at(int row, int column) const {
        return values + Index{row} * columns + column;
    }
    /// Whether the four values from this place on lie inside, and are aligned.
    [[nodiscard]] PATHSWEEP_KERNEL bool has_quad(int row, int column) const {
        return columns % 4 == 0 && row < rows && column < columns;
    }
    [[nodiscard]] PATHSWEEP_KERNEL Quad load(int row, int column) const {
        if (has_quad(row, column)) return Quad::load(at(row, column));
        return Quad::of(
            [&](int i) { return row < rows && column + i < columns ? at(row, column)[i] : 0; });
    }
    PATHSWEEP_KERNEL void store(Quad quad, int row, int column) const {
        if (has_quad(row, column)) return quad.store(at(row, column));
        PATHSWEEP_UNROLL
        for (int i = 0; i < 4; ++i) {
            if (row < rows && column + i < columns) at(row, column)[i] = quad[i];
        }
    }
};

PATHSWEEP_KERNEL Stored stored(Values array, Index model, Index rows, Index columns) {
    return {array[model], static_cast<int>(rows), static_cast<int>(columns)};
}

/// kSliceDepth terms of the sums, for kSpan of the result's rows or columns, in shared memory.
/// If kAlongDepth, each row of the factor runs along the depth, and otherwise across it.
template <int kSpan, bool kAlongDepth>
class Slice {
public:
    /// Starts to copy the part of `factor` that begins at place `first` and term `depth`.
    PATHSWEEP_KERNEL void fetch(const Stored& factor, int first, int depth) {
        constexpr int kQuadsInRow = (kAlongDepth ? kSliceDepth : kSpan) / 4;
        PATHSWEEP_UNROLL
        for (int round = 0; round < kSpan * kSliceDepth / 4 / kBlockThreads; ++round) {
            const int row = thread_index() / kQuadsInRow + round * (kBlockThreads / kQuadsInRow);
            const int column = thread_index() % kQuadsInRow * 4;
            float* to = values_ + (kAlongDepth ? offset(row, column) : offset(column, row));
            const int from_row = row + (kAlongDepth ? first : depth);
            const int from_column = column + (kAlongDepth ? depth : first);
            if (factor.has_quad(from_row, from_column)) {
                start_copy_of_quad(factor.at(from_row, from_column), to);
            } else {
                factor.load(from_row, from_column).store(to);
            }
        }
    }

    [[nodiscard]] PATHSWEEP_KERNEL float at(int place, int term) const {
        return values_[offset(place, term)];
    }

    /// square[t][p] becomes term `term` + t of place 4 x `quad` + p.
    PATHSWEEP_KERNEL void read(int quad, int term, Quad (&square)[4]) const {
        PATHSWEEP_UNROLL
        for (int i = 0; i < 4; ++i) {
            if constexpr (kAlongDepth) {
                const Quad terms = Quad::load(values_ + (i * kSpan / 4 + quad) * kPitch + term);
                PATHSWEEP_UNROLL
                for (int t = 0; t < 4; ++t) square[t].values[i] = terms[t];
            } else {
                square[i] = Quad::load(values_ + offset(4 * quad, term + i));
            }
        }
    }

private:
    static constexpr int kPitch = kAlongDepth ? kSliceDepth + 4 : kSliceDepth;

    /// Along the depth, the places that neighbouring threads read together lie next to each other,
    /// and the odd pitch then puts them in different banks of the shared memory.
    static PATHSWEEP_KERNEL int offset(int place, int term) {
        return kAlongDepth ? (place % 4 * (kSpan / 4) + place / 4) * kPitch + term
                           : term * kSpan + place;
    }

    alignas(Quad) float values_[kSpan * kPitch];
};

/// Two pairs of slices, so that one pair arrives while the other is used.
template <class Left, class Right>
struct Slices {
    Left left[2];
    Right right[2];

    /// Calls use(left, right) for each slice of the depth. The whole block must call it.
    template <class Use>
    PATHSWEEP_KERNEL void for_each(const Stored& left_factor, int first_row,
                                   const Stored& right_factor, int first_column, int depth,
                                   const Use& use) {
        PATHSWEEP_KEEP_LOOP
        for (int first = 0, turn = 0; first < depth + kSliceDepth;
             first += kSliceDepth, turn ^= 1) {
            if (first < depth) {
                if (left_factor.values != nullptr) left[turn].fetch(left_factor, first_row, first);
                right[turn].fetch(right_factor, first_column, first);
            }
            await_earlier_copies();
            if (first == 0) continue;
            await_block();
            use(left[turn ^ 1], right[turn ^ 1]);
            await_block();
        }
    }
};

/// One thread's part of a tile of kRows x kTileColumns: four columns of a few groups of four rows.
template <int kRows>
class Tile {
public:
    PATHSWEEP_KERNEL Tile(int first_row, int first_column)
        : first_row_(first_row), column_(first_column + 4 * column_quad()) {}

    /// Calls visit(sums, row, column) for each four neighbouring sums.
    template <class Visit>
    PATHSWEEP_KERNEL void for_each(const Visit& visit) {
        PATHSWEEP_UNROLL
        for (int own = 0; own < 4 * kGroups; ++own)
            visit(sums_[own], first_row_ + 4 * row_quad(own / 4) + own % 4, column_);
    }

    template <class Left, class Right>
    PATHSWEEP_KERNEL void add_product(const Left& left, const Right& right) {
        PATHSWEEP_UNROLL
        for (int term = 0; term < kSliceDepth; term += 4) {
            Quad columns[4];
            right.read(column_quad(), term, columns);
            PATHSWEEP_UNROLL
            for (int group = 0; group < kGroups; ++group) {
                Quad rows[4];
                left.read(row_quad(group), term, rows);
                PATHSWEEP_UNROLL
                for (int pair = 0; pair < 16; ++pair) {
                    Quad& sums = sums_[4 * group + pair % 4];
                    sums =
                        Own::mul_add(Own::all(rows[pair / 4][pair % 4]), columns[pair / 4], sums);
                }
            }
        }
    }

private:
    using Own = Lanes<1, 4>;
    static constexpr int kAcross = kTileColumns / 4;
    static constexpr int kDown = kBlockThreads / kAcross;
    static constexpr int kGroups = kRows / 4 / kDown;

    static PATHSWEEP_KERNEL int column_quad() { return thread_index() % kAcross; }
    static PATHSWEEP_KERNEL int row_quad(int group) {
        return thread_index() / kAcross + group * kDown;
    }

    int first_row_, column_;
    Quad sums_[4 * kGroups];
};

template <int kRows, bool kRightTransposed>
struct ProductTiles {
    using Shared = Slices<Slice<kRows, true>, Slice<kTileColumns, kRightTransposed>>;
    static constexpr int kResidentBlocks = 4;

    Product product;

    [[nodiscard]] Blocks blocks() const {
        return {covering(product.batch.row_count, kRows), product.batch.models,
                covering(product.columns, kTileColumns)};
    }

    PATHSWEEP_KERNEL void operator()(Block block, Shared& slices) const {
        const Index model = block.model;
        const int first_row = block.part * kRows;
        const int first_column = block.layer * kTileColumns;
        const int rows = *product.batch.used_rows()[model];
        if (first_row >= rows) return;
        const Stored out = stored(product.out, model, rows, product.columns);
        const Stored bias =
            stored(product.bias, model, product.bias.first != nullptr ? 1 : 0, product.columns);
        Tile<kRows> tile(first_row, first_column);
        tile.for_each([&](Quad& sums, int row, int column) {
            sums = product.accumulate ? out.load(row, column) : bias.load(0, column);
        });
        slices.for_each(
            stored(product.left, model, rows, product.depth), first_row,
            kRightTransposed ? stored(product.right, model, product.columns, product.depth)
                             : stored(product.right, model, product.depth, product.columns),
            first_column, static_cast<int>(product.depth),
            [&](const auto& left, const auto& right) { tile.add_product(left, right); });
        tile.for_each([&](Quad sums, int row, int column) { out.store(sums, row, column); });
    }
};

/// Many WeightGradients in one launch. A block takes one tile of one job, over all of the batch's
/// rows, so no two blocks add to the same value.
struct GradientTiles {
    using Map = WeightGradient::Map;
    using Square = Slice<kTileColumns, false>;
    using Shared = Slices<Square, Square>;

    static constexpr int kResidentBlocks = 4;
    static constexpr int kMostJobs = 96;  ///< a kernel's arguments may take 32 KB

    WeightGradient jobs[kMostJobs];
    int count;

    static constexpr Index tiles_of(const WeightGradient& job) {
        return covering(job.columns, kTileColumns) *
               (job.map == Map::matrix ? covering(job.input_columns, kTileColumns) : 1);
    }

    [[nodiscard]] Blocks blocks() const {
        Index most = 0;
        for (int job = 0; job < count; ++job) most = std::max(most, tiles_of(jobs[job]));
        return {most, jobs[0].batch.models, count};
    }

    PATHSWEEP_KERNEL void operator()(Block block, Shared& slices) const {
        const WeightGradient& job = jobs[block.layer];
        if (block.part >= tiles_of(job)) return;
        const Index model = block.model;
        const auto across = static_cast<int>(covering(job.columns, kTileColumns));
        const int first_column = block.part % across * kTileColumns;
        const int first_row = block.part / across * kTileColumns;
        const int rows = *job.batch.used_rows()[model];
        const bool is_matrix = job.map == Map::matrix;

        // Half of the threads sum a column each for the bias, and the other half for its scale.
        static_assert(kBlockThreads == 2 * kTileColumns);
        const int column = thread_index() % kTileColumns;
        const bool for_bias = thread_index() < kTileColumns && first_row == 0;
        const bool for_scale = thread_index() >= kTileColumns && job.map == Map::scale;
        float total = 0;

        const Stored weights =
            stored(job.weights, model, is_matrix ? job.input_columns : 0, job.columns);
        Tile<kTileColumns> tile(first_row, first_column);
        tile.for_each([&](Quad& sums, int row, int at) { sums = weights.load(row, at); });
        slices.for_each(stored(job.inputs, model, rows, job.input_columns),
                        is_matrix ? first_row : first_column,
                        stored(job.output_gradients, model, rows, job.columns), first_column, rows,
                        [&](const Square& inputs, const Square& gradients) {
                            if (is_matrix) tile.add_product(inputs, gradients);
                            for (int row = 0; for_bias && row < kSliceDepth; ++row)
                                total += gradients.at(column, row);
                            for (int row = 0; for_scale && row < kSliceDepth; ++row)
                                total += gradients.at(column, row) * inputs.at(column, row);
                        });
        tile.for_each([&](Quad sums, int row, int at) { weights.store(sums, row, at); });
        if ((for_bias || for_scale) && first_column + column < job.columns)
            (for_bias ? job.bias : job.weights)[model][first_column + column] += total;
    }
};
