#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "pathsweep/tables/tables.hpp"
#include "tables/grouping.hpp"

// The scores that tables show, and what must be said beside them.
namespace pathsweep::tables {

struct Score {
    std::string column;
    std::string title;
    int direction = 1;  ///< 1 where more is better, -1 where less is, and 0 where neither is
    std::string exact;  ///< the column that is 0 where this score is only an upper bound
};

[[nodiscard]] const std::vector<Score>& all_scores();

/// Those that the tasks have. CSV always has the paper's three, for scripts to rely on.
[[nodiscard]] std::vector<Score> scores_of(const store::Table& tasks, Format format);

/// One of all_scores(), or any other column of numbers. Throws an InputError for `flag`.
[[nodiscard]] Score score_named(const store::Table& tasks, const std::string& name,
                                const std::string& flag);

[[nodiscard]] std::size_t count_bounds(const store::Table& tasks, const Rows& rows,
                                       const Score& score);

/// What a reader must know about the state of these tasks.
[[nodiscard]] std::vector<std::string> caveats(const store::Contents& sweep, const Rows& rows);
[[nodiscard]] std::optional<std::string> note_on_earlier(const store::Contents& sweep);

/// The row of `published` that describes all these tasks, which were grouped by `keys`.
[[nodiscard]] std::optional<std::size_t> find_published(const store::Table& published,
                                                        const store::Table& tasks, const Rows& rows,
                                                        const std::vector<std::string>& keys);

}  // namespace pathsweep::tables
