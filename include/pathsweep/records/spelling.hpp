#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// When two spellings are one code. The reader joins such codes, so whatever looks a user's or a
// model's code up in a vocabulary must allow for the same differences.
namespace pathsweep::records {

/// Without letter case, spacing, a closing full stop or the dot of an ICD code. Spellings of one
/// code share it.
[[nodiscard]] std::string spelling_key(std::string_view code);

/// Whether two spellings with one key are surely one code. Short codes can differ by their case, as
/// Read codes do, and two dots in different places are two codes.
[[nodiscard]] bool surely_same(std::string_view one, std::string_view other);

/// Whether a code begins with `prefix`, allowing for the same differences.
[[nodiscard]] bool begins_with(std::string_view code, std::string_view prefix);

/// A column's name without its letter case or what is between its words: `code_title`,
/// `Code Title`, `CodeTitle` and R's `code.title` share it.
[[nodiscard]] std::string column_key(std::string_view name);

/// The places of the columns that `name` stands for. Of those with its key, only the ones that are
/// spelled most like it count.
[[nodiscard]] std::vector<std::size_t> columns_named(std::span<const std::string> names,
                                                     std::string_view name);

/// Looks codes up in a list of them, which must outlive it.
class CodeFinder {
public:
    explicit CodeFinder(std::span<const std::string> codes);

    /// The places of that very spelling, or failing that of those that are surely the same code.
    [[nodiscard]] std::vector<std::size_t> find(std::string_view code) const;

private:
    std::span<const std::string> codes_;
    std::multimap<std::string, std::size_t> of_key_;
};

}  // namespace pathsweep::records
