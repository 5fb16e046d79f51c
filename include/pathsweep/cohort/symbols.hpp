#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "pathsweep/core/symbol.hpp"
#include "pathsweep/records/events.hpp"

namespace pathsweep::cohort {

/// Rules that give codes a symbol. A code that ends in * stands for all that start so.
struct MappingRule {
    std::string code;
    std::string symbol;  ///< empty to leave the code out
};

/// From a table with the columns `code` and `symbol`.
[[nodiscard]] std::vector<MappingRule> read_mapping(const std::filesystem::path& path);

struct SymbolOptions {
    std::filesystem::path mapping;
    std::filesystem::path stages;  ///< the output folder of `infer` on the same events
    bool all_codes = false;        ///< every code column, not only the main one
};

/// Where `infer` keeps the row_digests() of the events that it labelled.
inline constexpr const char* kRowDigests = "private/row_digests.csv";

/// Digests of which row has which time and code, by what each is of. They tell a file from the same
/// one in another order, to which stages that are kept by row do not apply.
[[nodiscard]] std::map<std::string, std::string> row_digests(const EventLog& events);

/// The files that name_symbols reads.
[[nodiscard]] std::vector<std::filesystem::path> files_of(const SymbolOptions& options);

/// Symbols are numbered from the one that most patients have, and by name among equals.
struct Alphabet {
    std::vector<std::string> names;
    std::vector<records::Text> titles;  ///< for people to read; may be empty
    std::vector<std::size_t> patients;
    std::vector<std::vector<Symbol>> of_event;  ///< for each code column in use; may be kNone
    std::size_t codes = 0;                      ///< in those columns
    std::size_t unmapped_codes = 0;             ///< that a mapping lacks; each is its own symbol
    std::string warning;  ///< names the mapping's rows that match nothing; not for shared pages
};

/// `labels` are those of the main codes, or empty.
[[nodiscard]] Alphabet name_symbols(const EventLog& events,
                                    const std::vector<records::CodeLabel>& labels,
                                    const SymbolOptions& options);

}  // namespace pathsweep::cohort
