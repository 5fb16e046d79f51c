#include "report/pathway/tables.hpp"

namespace pathsweep::report {

Tables study_tables(const Summary& summary) {
    Table paths{"routes.csv", {{"", "Whole path", Column::Kind::text}, {"", "Patients"}}};
    for (const auto& [path, patients] : summary.paths) {
        paths.rows.push_back({{path_cell(summary, path), count_cell(patients)}, "all"});
    }
    return {{"paths", paths}};
}

}  // namespace pathsweep::report
