#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "pathsweep/core/parallel.hpp"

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

/// So many zeros. The kernel clears each page when it is first touched, which the threads share.
template <class Value>
std::vector<Value> large_vector(std::size_t count, int threads) {
    constexpr std::size_t kPage = 4096;
    constexpr std::size_t kBytesAJob = 8U << 20U;
    std::vector<Value> values;
    reserve_large(values, count);
    auto* const bytes = reinterpret_cast<volatile char*>(values.data());
    parallel_for(count * sizeof(Value) / kBytesAJob, threads, [&](std::size_t job) {
        for (std::size_t at = 0; at < kBytesAJob; at += kPage) bytes[job * kBytesAJob + at] = 0;
    });
    values.resize(count);
    return values;
}

}  // namespace pathsweep::records
