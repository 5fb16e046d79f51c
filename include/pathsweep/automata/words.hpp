#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "pathsweep/core/symbol.hpp"

namespace pathsweep::automata {

/// A sequence of symbols for each patient. Each place in one is a step.
struct Words {
    std::vector<std::size_t> offsets{0};  ///< word w has the steps [offsets[w], offsets[w + 1])
    std::vector<Symbol> symbols;
    std::vector<float> gaps;   ///< the time since the step before; 0 at a word's first
    double day = 1;            ///< in the unit of the gaps
    bool fixed_first = false;  ///< every word starts with an index code, which must stay first
    bool fixed_last = false;   ///< a word's last symbol may be a target, and must stay last

    [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
    [[nodiscard]] std::span<const Symbol> operator[](std::size_t word) const {
        return {symbols.data() + offsets[word], symbols.data() + offsets[word + 1]};
    }
};

[[nodiscard]] Words subset(const Words& words, std::span<const std::size_t> chosen);

}  // namespace pathsweep::automata
