#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pathsweep/cohort/cohort.hpp"

namespace pathsweep::cohort {

/// Finds the events that have one of some names. A name is a symbol's, or else a raw code.
class Marks {
public:
    Marks(const EventLog& events, const Alphabet& alphabet, const std::vector<std::string>& names);

    [[nodiscard]] Anchor at(std::size_t event) const;
    /// The first event of [begin, end) that has a name, or `end`.
    [[nodiscard]] std::size_t first_in(std::size_t begin, std::size_t end) const;

    /// Whether any event has one of the names.
    [[nodiscard]] bool any() const { return any_; }
    /// Throws an UnknownCode if there are names and no event has any. `role` is their option.
    void require_some(const char* role) const;
    /// Adds a note if there are names that no event has.
    void note_absent(const char* role, std::vector<std::string>& notes) const;

private:
    const EventLog& events_;
    const Alphabet& alphabet_;
    bool any_ = false;
    std::vector<Index> of_symbol_;
    std::vector<std::vector<Index>> of_code_;  ///< for each column in use
    std::vector<std::string> absent_;
};

}  // namespace pathsweep::cohort
