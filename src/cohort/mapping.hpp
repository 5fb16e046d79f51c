#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "pathsweep/cohort/symbols.hpp"
#include "pathsweep/records/dictionary.hpp"

namespace pathsweep::cohort {

/// A mapping's rules. They also match other spellings of a code, as C50.9 does C509.
class Mapping {
public:
    /// An empty path gives no rules.
    explicit Mapping(std::filesystem::path path);

    [[nodiscard]] bool empty() const { return rules_.empty(); }

    /// For each code, the symbol of its own rule, or else of its longest prefix's; null for
    /// neither.
    [[nodiscard]] std::vector<const std::string*> symbols_of(const std::vector<std::string>& codes);

    /// Names the rules that have matched no code so far; "" if all have.
    [[nodiscard]] std::string describe_unused() const;

private:
    [[nodiscard]] const MappingRule* prefix_rule(const std::string& code);

    std::filesystem::path path_;
    std::vector<MappingRule> rules_;
    std::vector<bool> used_;
    records::Dictionary<std::vector<std::size_t>> of_prefix_;  ///< by the prefix, and by its key
    std::size_t longest_prefix_ = 0;
};

}  // namespace pathsweep::cohort
