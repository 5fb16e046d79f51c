#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pathsweep/cohort/cohort.hpp"
#include "pathsweep/inference/inference.hpp"

namespace pathsweep::study {

/// A run of visits in one stage, or one line of therapy.
struct Stay {
    double start = 0;
    double end = 0;  ///< of its last event
    std::int32_t stage = 0;
    std::uint32_t events : 29 = 0;
    bool is_tied : 1 = false;      ///< it starts with the stay before, in the same step of the path
    bool is_resumed : 1 = false;   ///< it takes the line before up again, and so is no new step
    bool is_censored : 1 = false;  ///< the record does not show it ending
};

struct Stays {
    std::vector<Stay> all;                ///< by record and start
    std::vector<std::size_t> offsets{0};  ///< of each record's

    [[nodiscard]] std::span<const Stay> of(std::size_t record) const {
        return std::span(all).subspan(offsets[record], offsets[record + 1] - offsets[record]);
    }
};

[[nodiscard]] Stays find_stays(const cohort::Cohort& cohort, const inference::Result& result);

/// The path of a patient who enters no stage.
inline constexpr const char* kNoPath = "(none)";

/// A record's stays as "A > B + C > D", where B and C are entered at one time.
[[nodiscard]] std::string path_text(std::span<const Stay> stays,
                                    const std::vector<std::string>& stage_names);

}  // namespace pathsweep::study
