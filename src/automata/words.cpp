#include "pathsweep/automata/words.hpp"

namespace pathsweep::automata {

Words subset(const Words& words, std::span<const std::size_t> chosen) {
    Words part{.day = words.day, .fixed_first = words.fixed_first, .fixed_last = words.fixed_last};
    for (const std::size_t word : chosen) {
        part.offsets.push_back(part.offsets.back() + words[word].size());
    }
    part.symbols.reserve(part.offsets.back());
    part.gaps.reserve(part.offsets.back());
    for (const std::size_t word : chosen) {
        part.symbols.insert(part.symbols.end(), words[word].begin(), words[word].end());
        part.gaps.insert(part.gaps.end(), words.gaps.data() + words.offsets[word],
                         words.gaps.data() + words.offsets[word + 1]);
    }
    return part;
}

}  // namespace pathsweep::automata
