#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace pathsweep::records {

/// Reserves room, and asks for huge pages in it. With pages of 4 KiB, faults take more time than
/// all that is done with a column of millions of rows.
template <class Value>
void reserve_large(std::vector<Value>& values, std::size_t count) {
    constexpr std::size_t kHugePage = 2U << 20U;
    values.reserve(count);
    const std::size_t bytes = values.capacity() * sizeof(Value);
    if (bytes < 4 * kHugePage) return;
    auto* start = reinterpret_cast<char*>(values.data());
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(start) % kHugePage;
    madvise(start + lead, (bytes - lead) / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace pathsweep::records
