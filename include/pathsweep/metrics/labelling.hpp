#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "pathsweep/core/pathway.hpp"

namespace pathsweep::metrics {

/// A truth or a result, as its two files give it (docs/scores.md).
struct Labelling {
    std::vector<std::int64_t> rows;  ///< ascending
    Labels stages;                   ///< in that order
    Pathway pathway;                 ///< over every stage that either file names
    std::filesystem::path labels_file;
    std::vector<std::int64_t> lines;  ///< of each row in that file
};

/// Reads the columns row,stage and from,to, or throws an InputError.
/// If `edges_file` is empty there are no edges.
[[nodiscard]] Labelling read_labelling(const std::filesystem::path& labels_file,
                                       const std::filesystem::path& edges_file);

/// truth.csv in `folder`, and truth_edges.csv if it is there.
[[nodiscard]] Labelling read_truth(const std::filesystem::path& folder);

/// The truth of events whose `stages` are places in `names`. Its edges are those of
/// truth_edges.csv in `folder`, or none if `folder` is empty. `source` is for messages.
[[nodiscard]] Truth make_truth(const Labels& stages, const std::vector<std::string>& names,
                               const std::filesystem::path& folder,
                               const std::filesystem::path& source);

/// Throws an InputError that names a row which only one of them has.
void require_same_rows(const Labelling& truth, const Labelling& result);

}  // namespace pathsweep::metrics
