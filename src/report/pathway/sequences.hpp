#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/output/editions.hpp"
#include "report/pathway/summary.hpp"

/// Figures of single patients, for private/ alone.
namespace pathsweep::report {

struct Sequence {
    /// A patient's events at one time in one stage.
    struct Mark {
        double time = 0;  ///< since the record's start
        int stage = 0;
        std::size_t events = 0;
        std::vector<std::string_view> codes;  ///< the first few
    };

    std::string_view patient;
    std::vector<Mark> marks;  ///< by time
};

/// "sequences", an index plot of the sample, and "timelines" of a few from across it.
[[nodiscard]] Files draw_sequences(std::vector<Sequence> sample, std::size_t records,
                                   const Summary& summary);

}  // namespace pathsweep::report
