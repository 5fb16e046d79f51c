// The page's tables of a study. The CSV files, which hold every row, are made in report/study.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/output/text.hpp"
#include "report/pathway/study.hpp"
#include "report/pathway/tables.hpp"
#include "report/pathway/views.hpp"

namespace pathsweep::report {
namespace {

using enum Column::Kind;
using publish::Figure;
using publish::Times;

constexpr std::size_t kMostPaths = 12;
constexpr std::size_t kMostValuesOfStage = 8;
/// Of a table for each group, and of one for all groups together.
constexpr std::size_t kMostRowsOfGroup = 80;
constexpr std::size_t kMostRows = 240;

/// To three significant digits, and never with an exponent where people would not write one.
Cell figure_cell(const Figure& figure) {
    if (!figure) return {};
    return {fmt::format("{:.7g}", *figure), std::abs(*figure) >= 100
                                                ? fmt::format("{:.0f}", *figure)
                                                : fmt::format("{:.3g}", *figure)};
}

/// Differences and risks can be small, and then get a decimal.
Cell percent_cell(const Figure& share) {
    return share ? Cell{fmt::format("{:.7g}", *share),
                        fmt::format("{:.{}f}%", 100 * *share, decimals_of_percent(*share))}
                 : Cell{};
}

class StudyTables {
public:
    explicit StudyTables(const Summary& summary) : summary_(summary), study_(summary.study) {}

    [[nodiscard]] Table paths() const {
        Table table{"paths.csv", {{"path", "Path", text}, {"patients", "Patients"}, {"", "Share"}}};
        std::vector<std::size_t> taken(study_.groups.size());
        for (const publish::GroupPath& row : study_.paths) {
            if (taken[row.group]++ >= kMostPaths) continue;
            const double share =
                std::min(1.0, 1.0 * row.patients / study_.groups[row.group].patients);
            table.rows.push_back(
                {{steps_cell(row.path, row.steps), count_cell(row.patients), share_cell(share)},
                 name(row)});
        }
        return table;
    }

    [[nodiscard]] Table lines() const {
        Table table{"lines.csv",
                    {{"line", "Line"},
                     {"stage", "Stage", text},
                     {"patients", "Patients"},
                     {"with_line", "Of those with this line"},
                     {"share", "Share"}}};
        std::vector<std::size_t> taken(study_.groups.size());
        for (const publish::Line& row : study_.lines) {
            if (row.share < 0.03 || taken[row.group]++ >= kMostRowsOfGroup) continue;
            table.rows.push_back(
                {{count_cell(row.line), stage_cell(summary_, row.stage), count_cell(row.patients),
                  count_cell(row.with_line), share_cell(row.share)},
                 name(row)});
        }
        return table;
    }

    [[nodiscard]] Table times() const {
        Table table{"times.csv", with_times({{"stage", "Stage", text},
                                             {"measure", "Measure", text},
                                             {"censored", "Cut off"}})};
        const std::vector<int> listed = listed_stages(summary_);
        for (const publish::StageTimes& row : study_.times) {
            if (!std::ranges::binary_search(listed, row.stage)) continue;
            const Cell stage = stage_cell(summary_, row.stage);
            table.rows.push_back(
                {with_times({stage, {"to_reach", "Time to reach it"}, {}}, row.to_reach),
                 name(row)});
            table.rows.push_back({with_times({stage,
                                              {"in_stage", std::string(heading_of_stay(summary_))},
                                              count_cell(row.censored)},
                                             row.in_stage),
                                  name(row)});
        }
        return table;
    }

    [[nodiscard]] Table between() const {
        Table table{"between.csv", with_times({kGroup,
                                               {"from", "From", text},
                                               {"to", "To", text},
                                               {"with_from", "Patients with From"}})};
        for (const publish::Between& row : study_.between) {
            table.rows.push_back({with_times(
                {group(row), text_cell(row.from), text_cell(row.to), count_cell(row.with_first)},
                row.times)});
        }
        return cut(std::move(table));
    }

    [[nodiscard]] Table baseline() const {
        Table table{"baseline.csv",
                    {{"variable", "Variable", text},
                     {"level", "Level", text},
                     kGroup,
                     {"patients", "Patients"},
                     {"value", "Share or mean"},
                     {"deviation", "Standard deviation"},
                     {"standardised_difference", "Standardised difference"}}};
        for (const publish::Characteristic& row : study_.baseline) {
            if (row.group == 0 && study_.groups.size() > 1) continue;
            table.rows.push_back(
                {{text_cell(row.variable), text_cell(row.level), group(row),
                  count_cell(row.patients),
                  row.level.empty() ? figure_cell(row.value) : share_cell(row.value),
                  figure_cell(row.deviation), figure_cell(row.standardised_difference)}});
        }
        return cut(std::move(table));
    }

    /// The clearest differences first.
    [[nodiscard]] Table comparison() const {
        Table table{"comparison.csv",
                    {{"measure", "Kind", text},
                     {"item", "Stages", text},
                     kGroup,
                     {"patients", "Patients"},
                     {"value", "Share"},
                     {"difference", "Difference"},
                     {"low", "95% interval from"},
                     {"high", "to"},
                     {"", "Marked", text}}};
        std::vector<const publish::Comparison*> rows;
        for (const publish::Comparison& row : study_.comparisons) {
            if (row.difference) rows.push_back(&row);
        }
        std::ranges::stable_sort(rows, {},
                                 [](const publish::Comparison* row) { return row->q.value_or(1); });
        rows.resize(std::min(rows.size(), kMostRows));
        for (const publish::Comparison* row : rows) {
            const Cell item = row->measure == "reach"
                                  ? Cell{row->item, stage_cell(summary_, row->steps[0][0]).markup}
                                  : steps_cell(row->item, row->steps);
            table.rows.push_back(
                {{text_cell(row->measure), item, group(*row), count_cell(row->patients),
                  share_cell(row->value), percent_cell(row->difference), percent_cell(row->low),
                  percent_cell(row->high), text_cell(is_marked(*row) ? "Yes" : "")}});
        }
        return table;
    }

    [[nodiscard]] Table outcomes() const {
        Table table{"outcomes.csv",
                    {kGroup,
                     {"time", summary_.time_scale == TimeScale::seconds ? "By day" : "By time"},
                     {"at_risk", "Still at risk"},
                     {"risk", "Risk"},
                     {"low", "95% interval from"},
                     {"high", "to"}}};
        for (const publish::RiskCurve& curve : study_.risks) {
            for (const publish::Risk& row : curve.listed) {
                table.rows.push_back({{group(curve), text_cell(fmt::format("{:g}", row.time)),
                                       count_cell(row.at_risk), percent_cell(row.risk),
                                       percent_cell(row.low), percent_cell(row.high)}});
            }
        }
        return cut(std::move(table));
    }

    [[nodiscard]] Table tests() const {
        Table table{"tests.csv",
                    {{"of", "Of", text},
                     {"test", "Test", text},
                     {"statistic", "Statistic"},
                     {"degrees_of_freedom", "Degrees of freedom"},
                     {"p", "p"}}};
        for (const publish::GroupTest& row : study_.tests) {
            table.rows.push_back(
                {{text_cell(row.of), text_cell(row.name), figure_cell(row.statistic),
                  figure_cell(row.degrees_of_freedom), figure_cell(row.p)}});
        }
        return table;
    }

    /// Its parts are the stages' numbers.
    [[nodiscard]] Table values() const {
        Table table{"values.csv",
                    {{"code", "Values at", text},
                     {"variable", "Of", text},
                     {"patients", "Patients"},
                     {"median", "Median"},
                     {"low_quartile", "Lower quartile"},
                     {"high_quartile", "Upper quartile"}}};
        std::vector<publish::Values> rows = study_.values;
        std::ranges::stable_sort(rows, std::greater(), &publish::Values::patients);
        std::vector<std::size_t> taken(summary_.stages.size());
        for (const publish::Values& row : rows) {
            if (taken[row.stage]++ >= kMostValuesOfStage) continue;
            table.rows.push_back({{text_cell(row.code), text_cell(row.variable),
                                   count_cell(row.patients), figure_cell(row.median),
                                   figure_cell(row.low_quartile), figure_cell(row.high_quartile)},
                                  std::to_string(row.stage + 1)});
        }
        return table;
    }

private:
    static inline const Column kGroup{"group", "Group", text};

    [[nodiscard]] static Table cut(Table table) {
        for (std::size_t row = kMostRows; row < table.rows.size(); ++row)
            table.rows[row].part = kNotOnPage;
        return table;
    }

    [[nodiscard]] const std::string& name(const auto& row) const {
        return study_.groups[row.group].name;
    }

    [[nodiscard]] Cell group(const auto& row) const {
        return row.group == 0 ? Cell{name(row), "All patients"} : text_cell(name(row));
    }

    [[nodiscard]] Cell steps_cell(const std::string& words, const Path& steps) const {
        return steps.empty() ? text_cell(words) : Cell{words, path_cell(summary_, steps).markup};
    }

    [[nodiscard]] std::vector<Column> with_times(std::vector<Column> columns) const {
        const double within = study_.within.value_or(0) * day_length(summary_.time_scale);
        columns.insert(columns.end(),
                       {{"patients", "Patients"},
                        {"median_days", "Median"},
                        {"low_quartile", "Lower quartile"},
                        {"high_quartile", "Upper quartile"},
                        {"within", "Within " + format_gap(within, summary_.time_scale)}});
        return columns;
    }

    [[nodiscard]] std::vector<Cell> with_times(std::vector<Cell> cells, const Times& times) const {
        const TimeScale scale = summary_.time_scale;
        const bool is_withheld = times.patients == 0 && !summary_.edition.is_exact;
        cells.insert(cells.end(),
                     {count_cell(is_withheld ? Count() : times.patients),
                      time_cell(times.median, scale), time_cell(times.low_quartile, scale),
                      time_cell(times.high_quartile, scale), share_cell(times.within)});
        return cells;
    }

    const Summary& summary_;
    const publish::StudySummary& study_;
};

}  // namespace

Tables study_tables(const Summary& summary) {
    const StudyTables make(summary);
    return {{"paths", make.paths()},       {"lines", make.lines()},
            {"times", make.times()},       {"between", make.between()},
            {"baseline", make.baseline()}, {"comparison", make.comparison()},
            {"outcomes", make.outcomes()}, {"tests", make.tests()},
            {"values", make.values()}};
}

}  // namespace pathsweep::report
