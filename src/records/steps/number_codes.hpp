#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace pathsweep::records {

/// The codes of typed cells, by their bits. Like CodedColumn's table of words, it can be told to
/// fetch a place ahead of time, which a shuffled file's ids need.
class NumberCodes {
public:
    static constexpr std::int32_t kNew = INT32_MIN;

    void prefetch(std::int64_t bits) const { __builtin_prefetch(&slots_[home_of(bits)]); }

    /// For a new number this is kNew, and the caller must set it.
    std::int32_t& operator[](std::int64_t bits) {
        Slot* slot = &find(bits);
        if (slot->code != kNew) return slot->code;
        if (2 * ++size_ > slots_.size()) {
            grow();
            slot = &find(bits);
        }
        slot->bits = bits;
        return slot->code;
    }

private:
    struct Slot {
        std::int64_t bits = 0;
        std::int32_t code = kNew;
    };

    /// Fibonacci hashing, after a fold that brings a double's high bits down.
    [[nodiscard]] std::size_t home_of(std::int64_t bits) const {
        const auto key = static_cast<std::uint64_t>(bits);
        return (key ^ key >> 32U) * 0x9E3779B97F4A7C15U >> shift_;
    }

    Slot& find(std::int64_t bits) {
        std::size_t at = home_of(bits);
        while (slots_[at].code != kNew && slots_[at].bits != bits)
            at = (at + 1) & (slots_.size() - 1);
        return slots_[at];
    }

    void grow() {
        --shift_;
        for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
            if (slot.code != kNew) find(slot.bits) = slot;
        }
    }

    std::vector<Slot> slots_ = std::vector<Slot>(2);
    unsigned shift_ = 63;
    std::size_t size_ = 0;
};

}  // namespace pathsweep::records
