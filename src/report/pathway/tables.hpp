#pragma once

#include <map>
#include <string>

#include "pathsweep/report/report.hpp"
#include "report/output/table.hpp"
#include "report/pathway/summary.hpp"

namespace pathsweep::report {

/// By a short name. A table's parts are populations' names, unless its function says otherwise.
using Tables = std::map<std::string, Table>;

/// These two are written even where the cohort is too small to show.
[[nodiscard]] Table stages_table(const Summary& summary);
[[nodiscard]] Table edges_table(const Summary& summary);

/// All else that is known of the pathway, each with a file of its own.
[[nodiscard]] Tables pathway_tables(const Summary& summary, const Provenance& provenance);

/// The page's views of a study's files.
[[nodiscard]] Tables study_tables(const Summary& summary);

/// The part of the table "arrows" that one population has at one level.
[[nodiscard]] std::string arrows_part(const Population& population, std::size_t level);

/// A stage's number on its colour.
[[nodiscard]] std::string badge(int stage);

/// The value is the stage's number, or "start" or "end".
[[nodiscard]] Cell stage_cell(const Summary& summary, int stage);

/// Empty where its name is made of codes and too long to repeat at every step.
[[nodiscard]] std::string name_in_path(const Stage& stage);

/// The value is the stages' numbers, as in "1 > 2+3".
[[nodiscard]] Cell path_cell(const Summary& summary, const Path& path);

}  // namespace pathsweep::report
