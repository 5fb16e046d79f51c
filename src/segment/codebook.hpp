#pragma once

#include <cstdint>
#include <vector>

#include "pathsweep/core/event_log.hpp"

namespace pathsweep::segment {

// Columns that a log has besides its variables.
inline constexpr std::int32_t kTimeSinceStart = -1;
inline constexpr std::int32_t kDuration = -2;

/// What a stage can emit: one code of a categorical column, or one range of a numeric column.
struct Token {
    std::int32_t column = 0;  ///< the categorical ones count first
    /// For a range, the main code whose values it divides; kMissingCode for all codes without
    /// ranges of their own.
    std::int32_t owner = kMissingCode;
    float value = 0;  ///< the code, or the lowest value of the range
};

/// Tokens of one column and owner stand together, and share one distribution in each stage.
/// Ranges ascend.
using Codebook = std::vector<Token>;

/// Leaves out what cannot tell stages apart: redundant columns, and codes on nearly every visit.
/// The tokens' order does not depend on the codes' names.
/// Events without any code or value are an InputError.
[[nodiscard]] Codebook make_codebook(const EventLog& events);

/// Adds ranges of the time since the start. Stages would be spent on merely telling that time, so
/// it suits only a fit whose stages are given.
void add_time_since_start(const EventLog& events, Codebook& codebook);

/// Finds events' tokens.
class Encoder {
public:
    static constexpr std::int32_t kNoToken = -1;

    /// Throws an InputError if the codebook has a column that the events lack.
    Encoder(const EventLog& events, const Codebook& codebook);

    /// Appends the event's tokens. A code that the codebook lacks has none.
    void append(std::size_t patient, std::size_t event, std::vector<std::int32_t>& tokens) const;

private:
    /// The tokens [first, end).
    struct Ranges {
        std::int32_t first = 0;
        std::int32_t end = 0;
    };

    [[nodiscard]] std::int32_t token_in(Ranges ranges, float value) const;

    const EventLog& events_;
    const Codebook& codebook_;
    // For each column, by code less kMissingCode.
    std::vector<std::vector<std::int32_t>> tokens_;
    std::vector<std::vector<Ranges>> ranges_;  ///< the last column is the duration
    Ranges times_;
};

}  // namespace pathsweep::segment
