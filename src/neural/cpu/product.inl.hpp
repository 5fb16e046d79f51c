// Matrix products. The matrices are so small that a BLAS spends half its time
// packing them.

/// One model's out = left x right, plus `bias` in every row, or plus what `out` held.
struct Matrices {
    Index rows, depth, columns;
    const float* left;
    const float* right;
    float* out;
    const float* bias = nullptr;
    bool left_transposed = false;   ///< stored as depth x rows
    bool right_transposed = false;  ///< stored as columns x depth
    bool accumulate = false;
};

/// One tile of the output, kept in registers over the depths [first, last).
template <class L, int kRows, int kVectors>
HWY_INLINE void multiply_tile(const Matrices& product, Index row, Index column, Index first,
                              Index last) {
    const Index columns = product.columns;
    const Index row_step = product.left_transposed ? 1 : product.depth;
    const Index depth_step = product.left_transposed ? product.rows : 1;
    float* out = product.out + row * columns + column;
    const bool from_out = product.accumulate || first > 0;
    const bool with_bias = product.bias != nullptr && first == 0;

    typename L::Floats sums[kRows][kVectors];
    HWY_UNROLL(8)
    for (int r = 0; r < kRows; ++r) {
        HWY_UNROLL(8)
        for (int v = 0; v < kVectors; ++v) {
            sums[r][v] = with_bias ? L::load(product.bias + column + v * L::kCount) : L::all(0);
            // The tile is read or written last, so its memory has the whole loop to arrive.
            hwy::Prefetch(out + r * columns + v * L::kCount);
        }
    }
    const float* left = product.left + row * row_step + first * depth_step;
    const float* right = product.right + first * columns + column;
    for (Index depth = first; depth < last; ++depth, left += depth_step, right += columns) {
        // Saved activations have left the cache by the time that their gradient comes.
        if (product.left_transposed) hwy::Prefetch(left + 16);
        typename L::Floats factors[kVectors];
        HWY_UNROLL(8)
        for (int v = 0; v < kVectors; ++v) factors[v] = L::load(right + v * L::kCount);
        HWY_UNROLL(8)
        for (int r = 0; r < kRows; ++r) {
            const auto factor = L::all(left[r * row_step]);
            HWY_UNROLL(8)
            for (int v = 0; v < kVectors; ++v)
                sums[r][v] = L::mul_add(factor, factors[v], sums[r][v]);
        }
    }
    HWY_UNROLL(8)
    for (int r = 0; r < kRows; ++r) {
        HWY_UNROLL(8)
        for (int v = 0; v < kVectors; ++v) {
            float* to = out + r * columns + v * L::kCount;
            L::store(from_out ? sums[r][v] + L::load(to) : sums[r][v], to);
        }
    }
}

template <class L, int kVectors>
HWY_NOINLINE void multiply_panel(const Matrices product, Index column, Index first, Index last) {
    Index row = 0;
    for (; row + 6 <= product.rows; row += 6)
        multiply_tile<L, 6, kVectors>(product, row, column, first, last);
    for (; row + 2 <= product.rows; row += 2)
        multiply_tile<L, 2, kVectors>(product, row, column, first, last);
    if (row < product.rows) multiply_tile<L, 1, kVectors>(product, row, column, first, last);
}

/// With `right` as it is stored.
template <class L>
void multiply_panels(const Matrices& product) {
    constexpr int kVectors = L::kRegisters / 8;
    constexpr Index kPanel = kVectors * L::kCount;
    constexpr Index kDepth = 128;  // a panel of `right` then stays in the L1 cache
    for (Index first = 0; first < product.depth; first += kDepth) {
        const Index last = std::min(first + kDepth, product.depth);
        Index column = 0;
        for (; column + kPanel <= product.columns; column += kPanel)
            multiply_panel<L, kVectors>(product, column, first, last);
        for (; column < product.columns; column += L::kCount)
            multiply_panel<L, 1>(product, column, first, last);
    }
}

/// A square of as many rows as lanes. Each round shuffles its halves together like cards.
template <class L>
HWY_INLINE void transpose_square(const float* in, Index in_step, float* out, Index out_step) {
    typename L::Floats rows[L::kCount];
    for (Index row = 0; row < L::kCount; ++row) rows[row] = L::load(in + row * in_step);
#if HWY_TARGET != HWY_SCALAR
    if constexpr (constexpr Index kHalf = L::kCount / 2; kHalf > 0) {
        HWY_UNROLL(4)
        for (Index done = 1; done < L::kCount; done *= 2) {
            typename L::Floats mixed[L::kCount];
            for (Index row = 0; row < kHalf; ++row) {
                mixed[2 * row] =
                    hn::InterleaveWholeLower(typename L::Tag(), rows[row], rows[row + kHalf]);
                mixed[2 * row + 1] =
                    hn::InterleaveWholeUpper(typename L::Tag(), rows[row], rows[row + kHalf]);
            }
            for (Index row = 0; row < L::kCount; ++row) rows[row] = mixed[row];
        }
    }
#endif
    for (Index row = 0; row < L::kCount; ++row) L::store(rows[row], out + row * out_step);
}

void transpose(const float* in, Index rows, Index columns, float* out) {
    with_lanes(std::gcd(rows, columns), [&]<class L>(L) HWY_ATTR {
        for (Index row = 0; row < rows; row += L::kCount) {
            for (Index column = 0; column < columns; column += L::kCount) {
                transpose_square<L>(in + row * columns + column, columns, out + column * rows + row,
                                    rows);
            }
        }
    });
}

/// Makes `right` depth x columns, in `scratch` if it has to move.
void untranspose_right(Matrices& product, float* scratch) {
    if (!std::exchange(product.right_transposed, false)) return;
    transpose(product.right, product.columns, product.depth, scratch);
    product.right = scratch;
}

void multiply_in_fp32(Matrices product, float* scratch) {
    untranspose_right(product, scratch);
    with_lanes(product.columns, [&]<class L>(L) HWY_ATTR { multiply_panels<L>(product); });
}
