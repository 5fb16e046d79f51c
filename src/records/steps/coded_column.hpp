#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pathsweep/core/event_log.hpp"
#include "pathsweep/records/cells.hpp"
#include "records/steps/number_codes.hpp"

namespace pathsweep::records {

/// Ids or codes. It takes a file's cells a batch at a time, and keeps each different text once.
class CodedColumn {
public:
    /// Words, by their codes, and what each becomes; "" for missing.
    using Respelling = std::vector<std::pair<std::int32_t, std::string>>;

    void append(const Cells& cells);
    void append(const CodedColumn& other);

    [[nodiscard]] std::int32_t word_count() const {
        return static_cast<std::int32_t>(words_.size());
    }
    [[nodiscard]] std::string_view word(std::int32_t code) const {
        return code == kMissingCode ? "" : words_[code];
    }
    /// kMissingCode if no cell has this text.
    [[nodiscard]] std::int32_t code_of(std::string_view word) const;
    /// Adds the word if it is new.
    std::int32_t code_for(std::string_view word);
    /// How many rows have each word.
    [[nodiscard]] std::vector<std::size_t> counts() const;

    /// The old words stay, without rows.
    void respell(const Respelling& changes);

    /// Hands over the words that any row has, sorted, and codes the rows anew.
    [[nodiscard]] std::vector<std::string> sort_words();

    std::vector<std::int32_t> codes;  ///< one a row; kMissingCode for an empty cell

private:
    /// A short word itself, or a longer one's hash; then the length.
    using Key = std::array<char, 12>;

    struct Slot {
        Key key{};
        std::int32_t code = kMissingCode;
    };

    static void write_key(std::string_view word, Key& key);
    [[nodiscard]] static Key key_of(std::string_view word);
    [[nodiscard]] std::size_t home_of(const Key& key) const;
    /// The word's slot, or the free one where it would go.
    [[nodiscard]] std::size_t find(const Key& key, std::string_view word) const;
    void grow();
    std::int32_t code_for(const Key& key, std::string_view word);
    void code_text(const TextColumn& cells, std::vector<std::int32_t>& coded);
    void append_indexed(const TextColumn& words, const std::vector<std::int32_t>& indices);
    template <class Number>
    void append_numbers(const Cells& cells, const std::vector<Number>& numbers);

    TextColumn words_;  ///< by code
    /// Open addressing. With millions of ids every look-up misses the cache, and no library's map
    /// can be told to fetch a place ahead of time.
    std::vector<Slot> slots_ = std::vector<Slot>(64);
    NumberCodes of_bits_;  ///< so that each number is spelled once
    std::pair<Cells::Kind, bool> type_of_bits_;
};

}  // namespace pathsweep::records
