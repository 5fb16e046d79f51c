#include "report/output/attrition.hpp"

#include "pathsweep/core/csv_writer.hpp"
#include "report/output/cells.hpp"

namespace pathsweep::report {

std::string attrition_csv(const publish::AttritionTable& table) {
    CsvWriter csv;
    const auto add = [&](const auto& kept, const auto& patients, const auto& episodes,
                         const auto& events, const auto& left_out) {
        table.episode_name.empty() ? csv.row(kept, patients, left_out)
                                   : csv.row(kept, patients, episodes, events, left_out);
    };
    add("kept", "patients", table.episode_name, "events", "left_out");
    for (const publish::AttritionRow& row : table.rows) {
        add(row.kept, cell(row.patients), cell(row.episodes), cell(row.events), cell(row.left_out));
    }
    return csv.text();
}

std::string attrition_text(const publish::AttritionTable& table) {
    std::string text;
    const auto add = [&](const auto& patients, const auto& episodes, const auto& events,
                         const auto& kept) {
        text += table.episode_name.empty()
                    ? fmt::format("{:>10}  {}\n", patients, kept)
                    : fmt::format("{:>10}  {:>10}  {:>10}  {}\n", patients, episodes, events, kept);
    };
    add("patients", table.episode_name, "events", "kept");
    for (const publish::AttritionRow& row : table.rows) {
        add(count_text(row.patients), count_text(row.episodes), count_text(row.events), row.kept);
    }
    return text;
}

}  // namespace pathsweep::report
