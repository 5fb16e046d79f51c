#pragma once

#include <vector>

#include "report/pathway/summary.hpp"

/// What fits on a page. The CSV files hold the rest.
namespace pathsweep::report {

/// The described stages, ascending; the largest ones where there are very many.
[[nodiscard]] std::vector<int> listed_stages(const Summary& summary);

/// The edges between listed stages, by (from, to); the strongest ones where there are very many.
[[nodiscard]] std::vector<Move> listed_edges(const Summary& summary);

/// The listed stages; where they would crowd the pathway's figure, only those on an edge.
[[nodiscard]] std::vector<int> drawn_stages(const Summary& summary);

/// The listed edges and the commonest starts and ends. A stage that these leave with no way in or
/// no way out gets its commonest one, so that it does not seem to stand apart.
[[nodiscard]] std::vector<Move> drawn_moves(const Summary& summary);

}  // namespace pathsweep::report
