// Products whose factors are rounded to bf16, a float's upper half, and whose sums stay floats.
// AVX-512 BF16 multiplies two such pairs in each lane at once, which doubles the speed.

/// Where the processor cannot, the factors are rounded all the same: results must not depend on it.
void multiply_rounded(Matrices product, float* scratch) {
    const auto rounded = [&](const float* values, Index count) {
        float* const copy = std::exchange(scratch, scratch + count);
        for (Index at = 0; at < count; ++at) {
            const auto bits = std::bit_cast<std::uint32_t>(values[at]);
            const std::uint32_t to_even = 0x7FFFU + (bits >> 16U & 1U);
            copy[at] = std::bit_cast<float>((bits + to_even) & 0xFFFF0000U);
        }
        return copy;
    };
    product.left = rounded(product.left, product.rows * product.depth);
    product.right = rounded(product.right, product.depth * product.columns);
    multiply_in_fp32(product, scratch);
}

#if HWY_TARGET == HWY_AVX3

/// Each lane holds two successive terms of a sum. The two instructions are written out, because
/// Highway has them only in a further target, which would compile every kernel once more.
struct PairLanes : Lanes<kWidest> {
    static HWY_INLINE Floats mul_add(Floats a, Floats b, Floats sums) {
        asm("vdpbf16ps %2, %1, %0" : "+v"(sums.raw) : "v"(a.raw), "v"(b.raw));
        return sums;
    }
    /// All of `first` and then all of `second`, as bf16.
    static HWY_INLINE Floats narrow(Floats first, Floats second) {
        Floats both = all(0);
        asm("vcvtne2ps2bf16 %1, %2, %0" : "=v"(both.raw) : "v"(first.raw), "v"(second.raw));
        return both;
    }
};

/// Pairs each value with the next. `count` is a multiple of the lanes.
void pair_columns(const float* values, Index count, float* pairs) {
    using L = PairLanes;
    for (Index at = 0; at < count; at += 2 * L::kCount) {
        const L::Floats second =
            at + L::kCount < count ? L::load(values + at + L::kCount) : L::all(0);
        L::store(L::narrow(L::load(values + at), second), pairs + at / 2);
    }
}

/// Pairs each row with the next, and an odd last row with zeros.
void pair_rows(const float* values, Index rows, Index columns, float* pairs) {
    using L = PairLanes;
    const hn::Repartition<std::uint16_t, L::Tag> halves;
    const auto place = hn::Iota(halves, 0);
    const auto interleaved = hn::IndicesFromVec(
        halves, hn::ShiftRight<1>(place) + hn::ShiftLeft<4>(place & hn::Set(halves, 1)));
    for (Index row = 0; row < rows; row += 2) {
        for (Index column = 0; column < columns; column += L::kCount) {
            const float* upper = values + row * columns + column;
            const L::Floats both =
                L::narrow(L::load(upper), row + 1 < rows ? L::load(upper + columns) : L::all(0));
            L::store(
                hn::BitCast(L::Tag(), hn::TableLookupLanes(hn::BitCast(halves, both), interleaved)),
                pairs + row / 2 * columns + column);
        }
    }
}

void multiply_in_bf16(Matrices product, float* scratch) {
    const Index left_columns = product.left_transposed ? product.rows : product.depth;
    if (!__builtin_cpu_supports("avx512bf16") || left_columns % PairLanes::kCount != 0 ||
        product.columns % PairLanes::kCount != 0) {
        return multiply_rounded(product, scratch);
    }
    const auto paired = [&](const float* values, Index span, bool rows_run_along_depth) HWY_ATTR {
        // The extra lanes take the zeros that pair_columns() may write past the end.
        const Index room =
            ((product.depth + 1) / 2 * span / PairLanes::kCount + 1) * PairLanes::kCount;
        float* const pairs = std::exchange(scratch, scratch + room);
        if (rows_run_along_depth) {
            pair_columns(values, span * product.depth, pairs);
        } else {
            pair_rows(values, product.depth, span, pairs);
        }
        return pairs;
    };
    product.left = paired(product.left, product.rows, !product.left_transposed);
    product.right = paired(product.right, product.columns, product.right_transposed);
    product.depth = (product.depth + 1) / 2;
    untranspose_right(product, scratch);
    multiply_panels<PairLanes>(product);
}

#else

void multiply_in_bf16(const Matrices& product, float* scratch) {
    multiply_rounded(product, scratch);
}

#endif
