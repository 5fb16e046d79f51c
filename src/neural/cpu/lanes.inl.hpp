// All that the kernels know of a CPU. Like them, it is compiled once for each instruction set.

constexpr std::size_t kWidest = std::min<std::size_t>(HWY_LANES(float), 16);

/// Up to kMost floats that are worked on at once.
template <std::size_t kMost>
struct Lanes {
    using Tag = hn::CappedTag<float, kMost>;
    using Floats = hn::Vec<Tag>;
    using BitsTag = hn::RebindToUnsigned<Tag>;
    using Bits = hn::Vec<BitsTag>;

    static constexpr Index kCount = hn::MaxLanes(Tag());
    static constexpr bool kInWarp = false;
    static constexpr int kRegisters = kCount == 16 ? 32 : 16;

    static HWY_INLINE Floats all(float value) { return hn::Set(Tag(), value); }
    static HWY_INLINE Floats load(const float* from) { return hn::LoadU(Tag(), from); }
    static HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, Tag(), to); }
    static HWY_INLINE void add(Floats values, float* to) { store(load(to) + values, to); }
    static HWY_INLINE float sum(Floats values) { return hn::ReduceSum(Tag(), values); }

    /// a x b + c
    static HWY_INLINE Floats mul_add(Floats a, Floats b, Floats c) { return hn::MulAdd(a, b, c); }
    static HWY_INLINE Floats max(Floats a, Floats b) { return hn::Max(a, b); }
    static HWY_INLINE Floats sqrt(Floats values) { return hn::Sqrt(values); }
    static HWY_INLINE Floats log2(Floats values) { return hn::Log2(Tag(), values); }
    static HWY_INLINE Floats where_positive(Floats test, Floats values) {
        return hn::IfThenElseZero(test > all(0), values);
    }

    /// 2^x for x up to about 0, to 2 parts in 10^7. A softmax needs none of the range handling
    /// that makes the library's version twice as long.
    static HWY_INLINE Floats exp2(Floats power) {
        power = max(power, all(-120));
        const Floats shifted = power + all(0x1.8p23F);  // rounds to a whole number, in the low bits
        const Floats fraction = power - (shifted - all(0x1.8p23F));
        // The terms are ln(2)^n / n!, paired so that few steps wait for one another.
        const Floats square = fraction * fraction;
        const Floats low = mul_add(fraction, all(std::numbers::ln2_v<float>), all(1));
        const Floats middle = mul_add(fraction, all(5.5504109e-2F), all(0.24022651F));
        const Floats high = mul_add(square, all(1.5403530e-4F),
                                    mul_add(fraction, all(1.3333558e-3F), all(9.6181291e-3F)));
        const Floats series = mul_add(square * square, high, mul_add(square, middle, low));
        const Bits exponent = hn::ShiftLeft<23>(hn::BitCast(BitsTag(), shifted));
        return hn::BitCast(Tag(), hn::BitCast(BitsTag(), series) + exponent);
    }

    static HWY_INLINE Bits all_bits(std::uint32_t value) { return hn::Set(BitsTag(), value); }
    static HWY_INLINE Bits count_from(std::uint32_t first) {
        return hn::Iota(BitsTag(), 0) + all_bits(first);
    }
    template <int kShift>
    static HWY_INLINE Bits shift_right(Bits bits) {
        return hn::ShiftRight<kShift>(bits);
    }
    static HWY_INLINE Floats unless_below(Bits bits, Bits limit, Floats values) {
        return hn::IfThenZeroElse(hn::RebindMask(Tag(), bits < limit), values);
    }
};

/// Calls `work` with the widest lanes that divide `count`, so that no kernel has a remainder.
template <class Work>
HWY_INLINE void with_lanes(Index count, const Work& work) {
    if (count % kWidest == 0) return work(Lanes<kWidest>());
    if constexpr (kWidest > 4) {
        if (count % 4 == 0) return work(Lanes<4>());
    }
    if constexpr (kWidest > 1) work(Lanes<1>());
}
