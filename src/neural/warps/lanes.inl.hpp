// All that the kernels know of a GPU. Neighbouring threads of a warp take the place of a CPU's
// vector lanes, so a row is read in whole cache lines and summed without leaving the registers.

/// One thread's neighbouring values, aligned so that one instruction loads them all.
template <class T, int kSize>
struct alignas(sizeof(T) * kSize) Short {
    T values[kSize];

    /// Value i is element(i).
    template <class Element>
    static PATHSWEEP_KERNEL Short of(const Element& element) {
        Short result;
        PATHSWEEP_UNROLL
        for (int i = 0; i < kSize; ++i) result.values[i] = element(i);
        return result;
    }
    static PATHSWEEP_KERNEL Short load(const T* from) {
        return *reinterpret_cast<const Short*>(from);
    }
    PATHSWEEP_KERNEL void store(T* to) const { *reinterpret_cast<Short*>(to) = *this; }

    PATHSWEEP_KERNEL T operator[](int i) const { return values[i]; }
    PATHSWEEP_KERNEL Short operator+(Short b) const {
        return of([&](int i) { return values[i] + b[i]; });
    }
    PATHSWEEP_KERNEL Short operator-(Short b) const {
        return of([&](int i) { return values[i] - b[i]; });
    }
    PATHSWEEP_KERNEL Short operator*(Short b) const {
        return of([&](int i) { return values[i] * b[i]; });
    }
    PATHSWEEP_KERNEL Short operator/(Short b) const {
        return of([&](int i) { return values[i] / b[i]; });
    }
    PATHSWEEP_KERNEL Short operator^(Short b) const {
        return of([&](int i) { return values[i] ^ b[i]; });
    }
    PATHSWEEP_KERNEL void operator+=(Short b) { *this = *this + b; }
};

/// A team of kTeam threads within one warp, each with kEach neighbouring lanes. All of them run a
/// kernel with the same Share, and so take the same branches.
template <int kTeam, int kEach>
struct Lanes {
    using Floats = Short<float, kEach>;
    using Bits = Short<std::uint32_t, kEach>;

    static constexpr int kThreads = kTeam;
    static constexpr Index kCount = Index{kTeam} * kEach;
    static constexpr bool kInWarp = true;

    static PATHSWEEP_KERNEL Floats all(float value) {
        return Floats::of([&](int) { return value; });
    }
    static PATHSWEEP_KERNEL Floats load(const float* from) {
        return Floats::load(from + first_lane());
    }
    static PATHSWEEP_KERNEL void store(Floats values, float* to) {
        values.store(to + first_lane());
    }
    /// No other thread may add to these values, so that the order of the additions is fixed.
    static PATHSWEEP_KERNEL void add(Floats values, float* to) {
        for (int i = 0; i < kEach; ++i) add_without_waiting(values[i], to + first_lane() + i);
    }
    /// Every thread of the team gets the same bits.
    static PATHSWEEP_KERNEL float sum(Floats values) {
        float total = values[0];
        for (int i = 1; i < kEach; ++i) total += values[i];
        for (int distance = kTeam / 2; distance > 0; distance /= 2)
            total += exchange(total, distance, teammates());
        return total;
    }

    // Single numbers that the team adds to. Each has one thread that clears it and adds to it.
    static PATHSWEEP_KERNEL void clear_entries(float* entries, Index count) {
        for (Index entry = member(); entry < count; entry += kTeam) entries[entry] = 0;
    }
    static PATHSWEEP_KERNEL void add_to_entry(float value, float* entries, Index entry) {
        if ((entry & (kTeam - 1)) == member()) add_without_waiting(value, entries + entry);
    }

    static PATHSWEEP_KERNEL Floats mul_add(Floats a, Floats b, Floats c) {
        return Floats::of([&](int i) { return std::fma(a[i], b[i], c[i]); });
    }
    static PATHSWEEP_KERNEL Floats max(Floats a, Floats b) {
        return Floats::of([&](int i) { return a[i] > b[i] ? a[i] : b[i]; });
    }
    static PATHSWEEP_KERNEL Floats sqrt(Floats values) {
        return Floats::of([&](int i) { return std::sqrt(values[i]); });
    }
    static PATHSWEEP_KERNEL Floats log2(Floats values) {
        return Floats::of([&](int i) { return std::log2(values[i]); });
    }
    static PATHSWEEP_KERNEL Floats exp2(Floats powers) {
        return Floats::of([&](int i) { return std::exp2(powers[i]); });
    }
    static PATHSWEEP_KERNEL Floats where_positive(Floats test, Floats values) {
        return Floats::of([&](int i) { return test[i] > 0 ? values[i] : 0; });
    }

    static PATHSWEEP_KERNEL Bits all_bits(std::uint32_t value) {
        return Bits::of([&](int) { return value; });
    }
    static PATHSWEEP_KERNEL Bits count_from(std::uint32_t first) {
        return Bits::of([&](int i) { return first + first_lane() + i; });
    }
    template <int kShift>
    static PATHSWEEP_KERNEL Bits shift_right(Bits bits) {
        return Bits::of([&](int i) { return bits[i] >> kShift; });
    }
    static PATHSWEEP_KERNEL Floats unless_below(Bits bits, Bits limit, Floats values) {
        return Floats::of([&](int i) { return bits[i] < limit[i] ? 0 : values[i]; });
    }

private:
    static PATHSWEEP_KERNEL int member() { return thread_index() & (kTeam - 1); }
    static PATHSWEEP_KERNEL int first_lane() { return member() * kEach; }
    /// A bit for each of the team's threads within their warp.
    static PATHSWEEP_KERNEL std::uint32_t teammates() {
        return (~0U >> (kWarpThreads - kTeam)) << (thread_index() & (kWarpThreads - kTeam));
    }
};
