#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "pathsweep/segment/segment.hpp"
#include "segment/codebook.hpp"

namespace pathsweep::segment {

/// A longer record is read as several, which bounds the memory of a pass.
inline constexpr std::size_t kLongestRecord = 4096;
/// Gaps between visits fall into so many classes, each 2.5 times as long as the one before.
inline constexpr int kGapClasses = 16;
/// As a stride: a run of equal visits is one step, however long it is.
inline constexpr std::size_t kWholeRuns = std::size_t{1} << 24U;

/// How events become steps. A fit chooses it, and its model keeps it.
struct Reading {
    Codebook codebook;
    std::size_t stride = 1;  ///< the most equal visits in a row that make one step
    /// With kWholeRuns, a run of n visits has this weight times the square root of n.
    float run_weight = 1;
    float usual_gap = 0;                  ///< the middle of the gaps' classes; 0 ignores gaps
    std::size_t cutoff = kLongestRecord;  ///< a record of so many steps or more may have gone on
};

/// A token in one record, however many of its steps have it.
struct Term {
    std::int32_t token = 0;
    std::int32_t variable = 0;
};

/// A token in one step.
struct Entry {
    std::int32_t token = 0;
    std::int32_t term = 0;  ///< among its record's
    float weight = 0;
};

struct Step {
    std::size_t first_event = 0;
    std::size_t end_event = 0;
    float gap = 0;  ///< the time since the visit before; 0 at a patient's first
    std::uint32_t visits = 1;
    std::uint8_t gap_class = 0;
    std::int16_t known_stage = kUnknownStage;
    bool repeats = false;  ///< it has the same tokens as the step before
};

/// Records as the model reads them. A step is a visit, or a few equal visits in a row, so the order
/// of tied events plays no part. A variable is a set of tokens that share one distribution.
struct Steps {
    std::vector<std::size_t> first_tokens;      ///< variable v has tokens [first[v], first[v + 1])
    std::vector<std::size_t> first_steps{0};    ///< likewise of each record
    std::vector<std::size_t> first_entries{0};  ///< likewise of each step
    std::vector<std::size_t> first_terms{0};    ///< likewise of each record
    std::vector<Entry> entries;
    std::vector<Term> terms;
    std::vector<Step> about;
    std::size_t cutoff = kLongestRecord;  ///< as in Reading

    [[nodiscard]] std::size_t size() const { return about.size(); }
    /// Of all entries.
    [[nodiscard]] double weight() const;
    [[nodiscard]] std::size_t records() const { return first_steps.size() - 1; }
    [[nodiscard]] std::size_t variables() const { return first_tokens.size() - 1; }
    [[nodiscard]] std::span<const Entry> operator[](std::size_t step) const {
        return {entries.data() + first_entries[step], entries.data() + first_entries[step + 1]};
    }
    [[nodiscard]] std::size_t length(std::size_t record) const {
        return first_steps[record + 1] - first_steps[record];
    }
    [[nodiscard]] std::span<const Term> terms_of(std::size_t record) const {
        return {terms.data() + first_terms[record], terms.data() + first_terms[record + 1]};
    }
};

[[nodiscard]] Steps make_steps(const EventLog& events, const Reading& reading,
                               std::span<const std::size_t> patients);

/// Whole records, drawn without replacement until either limit is reached.
[[nodiscard]] Steps sample_records(const Steps& all, std::size_t most_steps,
                                   std::size_t most_entries, std::uint64_t seed);

}  // namespace pathsweep::segment
