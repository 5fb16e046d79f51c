#include "records/steps/coded_column.hpp"

#include <algorithm>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cstring>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include "pathsweep/core/random.hpp"

namespace pathsweep::records {
namespace {

struct Place {
    std::uint64_t letters = 0;  ///< eight of the word's, as one number
    std::int32_t code = 0;
};

std::size_t shared_length(std::span<const Place> places, const TextColumn& words) {
    std::string_view shared = words[places.front().code];
    for (const Place& place : places) {
        const auto end = std::ranges::mismatch(shared, words[place.code]).in1;
        shared = {shared.begin(), end};
    }
    return shared.size();
}

/// Sorts by the first eight letters in which the words differ, and then each run of ties, so that
/// few comparisons visit the text. Few words, or runs within many runs, are compared whole.
void sort_by_text(std::span<Place> places, const TextColumn& words, int rounds = 4) {
    if (places.size() < 16 || rounds == 0) {
        std::ranges::sort(places, {}, [&](const Place& place) { return words[place.code]; });
        return;
    }
    const std::size_t start = shared_length(places, words);
    for (Place& place : places) {
        const std::string_view word = words[place.code];
        for (std::size_t at = start; at < start + sizeof place.letters; ++at) {
            place.letters <<= 8U;
            if (at < word.size()) place.letters |= static_cast<std::uint8_t>(word[at]);
        }
    }
    boost::sort::pdqsort_branchless(
        places.begin(), places.end(),
        [](const Place& one, const Place& other) { return one.letters < other.letters; });
    for (auto first = places.begin(), last = first; first != places.end(); first = last) {
        while (last != places.end() && last->letters == first->letters) ++last;
        if (last - first > 1) sort_by_text({first, last}, words, rounds - 1);
    }
}

}  // namespace

// A key that was returned would be read whole just after its bytes were written one by one, which
// stalls the processor for longer than the rest of a cell takes.
void CodedColumn::write_key(std::string_view word, Key& key) {
    key = {};
    if (word.size() < key.size()) {
        word.copy(key.data(), word.size());
    } else {
        const std::size_t hash = std::hash<std::string_view>()(word);
        std::memcpy(key.data(), &hash, sizeof hash);
    }
    key.back() = static_cast<char>(std::min(word.size(), key.size()));
}

CodedColumn::Key CodedColumn::key_of(std::string_view word) {
    Key key;
    write_key(word, key);
    return key;
}

std::size_t CodedColumn::home_of(const Key& key) const {
    const auto parts = std::bit_cast<std::array<std::uint32_t, 3>>(key);
    const std::uint64_t head = std::uint64_t{parts[0]} << 32U | parts[1];
    return Random(head + 0x9E3779B97F4A7C15U * parts[2])() & (slots_.size() - 1);
}

std::size_t CodedColumn::find(const Key& key, std::string_view word) const {
    for (std::size_t at = home_of(key);; at = (at + 1) & (slots_.size() - 1)) {
        const Slot& slot = slots_[at];
        if (slot.code == kMissingCode) return at;
        if (std::memcmp(slot.key.data(), key.data(), key.size()) != 0) continue;
        if (word.size() < key.size() || words_[slot.code] == word) return at;
    }
}

void CodedColumn::grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (slot.code == kMissingCode) continue;
        std::size_t at = home_of(slot.key);
        while (slots_[at].code != kMissingCode) at = (at + 1) & (slots_.size() - 1);
        slots_[at] = slot;
    }
}

std::int32_t CodedColumn::code_for(const Key& key, std::string_view word) {
    Slot& slot = slots_[find(key, word)];
    if (slot.code != kMissingCode || word.empty()) return slot.code;
    slot = {key, word_count()};
    words_.push_back(word);
    if (3 * words_.size() > 2 * slots_.size()) grow();
    return word_count() - 1;
}

std::int32_t CodedColumn::code_for(std::string_view word) { return code_for(key_of(word), word); }

void CodedColumn::code_text(const TextColumn& cells, std::vector<std::int32_t>& coded) {
    constexpr std::size_t kAhead = 16;
    std::vector<Key> keys(cells.size() + kAhead);
    for (std::size_t row = 0; row < cells.size(); ++row) write_key(cells[row], keys[row]);
    for (std::size_t row = 0; row < cells.size(); ++row) {
        __builtin_prefetch(&slots_[home_of(keys[row + kAhead])]);
        coded.push_back(code_for(keys[row], cells[row]));
    }
}

/// A dictionary may have words that no row has, so each is coded when it is first met.
void CodedColumn::append_indexed(const TextColumn& words,
                                 const std::vector<std::int32_t>& indices) {
    constexpr std::int32_t kNotMet = -2;
    std::vector<std::int32_t> of_index(words.size() + 1, kNotMet);
    of_index.front() = kMissingCode;
    codes.resize(codes.size() + indices.size());
    auto next = codes.end() - std::ssize(indices);
    for (const std::int32_t index : indices) {
        std::int32_t& code = of_index[std::max(index, -1) + 1];
        if (code == kNotMet) code = code_for(words[index]);
        *next++ = code;
    }
}

template <class Number>
void CodedColumn::append_numbers(const Cells& cells, const std::vector<Number>& numbers) {
    const std::pair type(cells.kind, cells.single_precision);
    if (std::exchange(type_of_bits_, type) != type || cells.labels) of_bits_ = {};
    const auto bits = [&](std::size_t row) { return std::bit_cast<std::int64_t>(numbers[row]); };
    // A patient's rows often come together, so only the first of each run is looked up.
    std::vector<std::uint32_t> runs(numbers.size() + 1);
    std::size_t count = numbers.empty() ? 0 : 1;
    for (std::size_t row = 1; row < numbers.size(); ++row) {
        runs[count] = static_cast<std::uint32_t>(row);
        count += bits(row) != bits(row - 1) ? 1 : 0;
    }
    runs[count] = static_cast<std::uint32_t>(numbers.size());

    const std::size_t start = codes.size();
    codes.resize(start + numbers.size());
    std::int32_t* const added = codes.data() + start;
    TextColumn new_words;
    std::vector<std::int64_t> new_bits;
    for (std::size_t run = 0; run < count; ++run) {
        constexpr std::size_t kAhead = 16;
        if (run + kAhead < count) of_bits_.prefetch(bits(runs[run + kAhead]));
        std::int32_t& code = of_bits_[bits(runs[run])];
        if (code == NumberCodes::kNew) {
            // Until it is coded, a new number has its place in `new_words`, counted down from -2.
            code = -2 - static_cast<std::int32_t>(new_bits.size());
            new_words.push_back(cells.spelled(runs[run]));
            new_bits.push_back(bits(runs[run]));
        }
        added[runs[run]] = code;
        if (runs[run] + 1 < runs[run + 1])
            std::fill(added + runs[run], added + runs[run + 1], code);
    }
    if (new_bits.empty()) return;
    std::vector<std::int32_t> new_codes;
    code_text(new_words, new_codes);
    for (std::size_t word = 0; word < new_bits.size(); ++word)
        of_bits_[new_bits[word]] = new_codes[word];
    for (std::int32_t& code : std::span(added, numbers.size())) {
        if (code < kMissingCode) code = new_codes[-2 - code];
    }
}

void CodedColumn::append(const Cells& cells) {
    if (cells.kind == Cells::Kind::text) {
        code_text(cells.text, codes);
    } else if (cells.kind == Cells::Kind::indexed) {
        append_indexed(cells.text, cells.indices);
    } else if (cells.kind == Cells::Kind::integers) {
        append_numbers(cells, cells.integers);
    } else {
        append_numbers(cells, cells.values);
    }
}

void CodedColumn::append(const CodedColumn& other) { append_indexed(other.words_, other.codes); }

std::vector<std::size_t> CodedColumn::counts() const {
    std::vector<std::size_t> rows(words_.size());
    for (const std::int32_t code : codes) {
        if (code != kMissingCode) ++rows[code];
    }
    return rows;
}

void CodedColumn::respell(const Respelling& changes) {
    if (changes.empty()) return;
    std::vector<std::int32_t> becomes(words_.size());
    std::iota(becomes.begin(), becomes.end(), 0);
    for (const auto& [code, word] : changes) becomes[code] = code_for(word);
    for (std::int32_t& code : codes) {
        if (code != kMissingCode) code = becomes[code];
    }
}

std::int32_t CodedColumn::code_of(std::string_view word) const {
    return slots_[find(key_of(word), word)].code;
}

std::vector<std::string> CodedColumn::sort_words() {
    slots_ = CodedColumn().slots_;
    of_bits_ = {};
    const TextColumn words = std::exchange(words_, {});
    std::vector<std::uint8_t> used(words.size());
    for (const std::int32_t code : codes) {
        if (code != kMissingCode) used[code] = 1;
    }
    std::vector<Place> places;
    places.reserve(words.size());
    for (std::int32_t code = 0; code < std::ssize(used); ++code) {
        if (used[code] != 0) places.push_back({.code = code});
    }
    sort_by_text(places, words);

    std::vector<std::string> sorted;
    sorted.reserve(places.size());
    std::vector<std::int32_t> ranks(words.size());
    for (const Place& place : places) {
        ranks[place.code] = static_cast<std::int32_t>(sorted.size());
        sorted.emplace_back(words[place.code]);
    }
    for (std::int32_t& code : codes) {
        if (code != kMissingCode) code = ranks[code];
    }
    return sorted;
}

}  // namespace pathsweep::records
