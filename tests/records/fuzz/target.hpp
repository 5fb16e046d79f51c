#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

/// Each target defines this.
void fuzz(std::string_view);

inline void require(bool holds) {
    if (!holds) std::abort();
}

// NOLINTNEXTLINE(misc-definitions-in-headers): a target is one source file
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz({reinterpret_cast<const char*>(data), size});
    return 0;
}
