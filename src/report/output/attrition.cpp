#include "report/output/attrition.hpp"

#include "pathsweep/core/csv_writer.hpp"
#include "report/output/canvas.hpp"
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

std::string attrition_svg(const publish::AttritionTable& table) {
    constexpr double kWidth = 340;
    constexpr double kMiddle = 1 + kWidth / 2;
    Canvas canvas;
    double y = 1;
    for (const publish::AttritionRow& row : table.rows) {
        if (&row != table.rows.data()) {
            canvas.line(fmt::format("M{} {}v36m0 -16h110", kMiddle, y), kFaintInk, 1.2);
            canvas.area(fmt::format("M{} {}l-4 -8h8z", kMiddle, y + 42), kFaintInk, 1);
            canvas.label(
                kMiddle + 116, y + 20,
                "Left out: " + (row.left_out ? with_commas(*row.left_out) : "few or none"));
            y += 42;
        }
        const std::vector<std::string> lines = wrap_to_width(row.kept, kWidth - 20, 12);
        const double height = 30 + 15.0 * lines.size();
        canvas.box({1, y, kWidth, height}, &row == &table.rows.back() ? "#eaf2fa" : "#ffffff",
                   kFaintInk);
        std::string heading = "Patients: " + count_text(row.patients);
        if (!table.episode_name.empty()) {
            heading += fmt::format(", {}: {}", table.episode_name, count_text(row.episodes));
        }
        canvas.label(kMiddle, y + 15, heading, {.anchor = "middle", .is_bold = true});
        for (std::size_t at = 0; at < lines.size(); ++at) {
            canvas.label(kMiddle, y + 31 + 15.0 * at, lines[at], {.anchor = "middle"});
        }
        y += height;
    }
    return canvas.svg(kWidth + 70, y + 1, "Patients who are left after each rule of the cohort");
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
