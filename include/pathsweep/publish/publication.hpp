#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

/// Plain data for pages, figures and tables, which see nothing else.
namespace pathsweep::publish {

/// Empty where it is withheld.
using Count = std::optional<std::size_t>;

/// Which of a publication's two copies this is, in words for its pages.
struct Edition {
    bool is_exact = true;
    std::string too_few;    ///< "fewer than 5"
    std::string statement;  ///< of how its figures differ from the exact ones; empty if they do not
};

template <class Summary>
struct Publication {
    Summary shared;  ///< under the privacy rule
    Summary exact;   ///< for the data's owner alone
};

struct AttritionRow {
    std::string kept;
    Count patients;
    Count episodes;
    Count events;
    Count left_out;  ///< patients; there is none in the first row
};

struct AttritionTable {
    std::string episode_name;  ///< empty where only patients count
    std::vector<AttritionRow> rows;
};

/// A median time between events.
struct Gap {
    double time = 0;  ///< on the log's time scale
    double days = 0;  ///< the same in days, or in the unit of plain times
};

}  // namespace pathsweep::publish
