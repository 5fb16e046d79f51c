#include "report/study/tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "pathsweep/core/csv_writer.hpp"
#include "report/output/cells.hpp"

namespace pathsweep::report {
namespace {

using publish::Figure;

/// A table whose rows start with a group and end with the column "exact".
class Table {
public:
    template <class... Names>
    explicit Table(const publish::PathwaySummary& summary, const Names&... columns)
        : summary_(summary) {
        csv_.row(columns..., "exact");
    }

    template <class... Cells>
    void row(const Cells&... cells) {
        (put(cells), ...);
        csv_.row(summary_.edition.is_exact ? 1 : 0);
    }

    [[nodiscard]] std::string text() && { return std::move(csv_).text(); }

private:
    void put(std::string_view text) { csv_.cell(text); }
    void put(std::integral auto number) { csv_.cell(number); }
    void put(const publish::Count& count) { csv_.cell(cell(count)); }
    void put(const Figure& figure) { figure ? put(*figure) : put(""); }
    void put(const std::optional<publish::Gap>& gap) { gap ? put(gap->days) : put(""); }

    void put(double number) {
        // A minus before an exponent would be taken for a formula, and get an apostrophe.
        constexpr double kSmallestPlain = 1e-4;
        csv_.cell(number < 0 && number > -kSmallestPlain ? fmt::format("{:.12f}", number)
                                                         : fmt::format("{:.10g}", number + 0.0));
    }

    const publish::PathwaySummary& summary_;
    CsvWriter csv_;
};

class Writer {
public:
    explicit Writer(const publish::PathwaySummary& summary)
        : summary_(summary), study_(summary.study) {
        for (const publish::Stage& stage : summary.stages) stages_.push_back(stage.full_name());
    }

    [[nodiscard]] std::string paths() const {
        Table table(summary_, "group", "path", "patients");
        for (const auto& row : study_.paths) table.row(group(row), row.path, row.patients);
        return std::move(table).text();
    }

    [[nodiscard]] std::string lines() const {
        Table table(summary_, "group", "line", "stage", "name", "patients", "with_line", "share");
        for (const auto& row : study_.lines) {
            table.row(group(row), row.line, row.stage + 1, stages_[row.stage], row.patients,
                      row.with_line, row.share);
        }
        return std::move(table).text();
    }

    [[nodiscard]] std::string times() const {
        Table table(summary_, "group", "stage", "name", "measure", "patients", "censored",
                    "median_days", "low_quartile", "high_quartile", "within");
        for (const auto& row : study_.times) {
            const auto add = [&](const char* measure, const publish::Times& times,
                                 const publish::Count& censored) {
                table.row(group(row), row.stage + 1, stages_[row.stage], measure, times.patients,
                          censored, times.median, times.low_quartile, times.high_quartile,
                          times.within);
            };
            add("to_reach", row.to_reach, {});
            add("in_stage", row.in_stage, row.censored);
        }
        return std::move(table).text();
    }

    [[nodiscard]] std::string between() const {
        Table table(summary_, "group", "from", "to", "patients", "median_days", "low_quartile",
                    "high_quartile", "with_from", "within");
        for (const auto& row : study_.between) {
            const publish::Times& times = row.times;
            const bool is_shown = times.patients > 0 || summary_.edition.is_exact;
            table.row(group(row), row.from, row.to,
                      is_shown ? publish::Count(times.patients) : std::nullopt, times.median,
                      times.low_quartile, times.high_quartile, row.with_first, times.within);
        }
        return std::move(table).text();
    }

    [[nodiscard]] std::string baseline() const {
        Table table(summary_, "group", "variable", "level", "patients", "value", "deviation",
                    "standardised_difference");
        for (const auto& row : study_.baseline) {
            table.row(group(row), row.variable, row.level, row.patients, row.value, row.deviation,
                      row.standardised_difference);
        }
        return std::move(table).text();
    }

    [[nodiscard]] std::string comparison() const {
        Table table(summary_, "group", "measure", "item", "value", "difference", "low", "high", "p",
                    "q", "patients", "among");
        for (const auto& row : study_.comparisons) {
            table.row(group(row), row.measure, row.item, row.value, row.difference, row.low,
                      row.high, row.p, row.q, row.patients, row.among);
        }
        return std::move(table).text();
    }

    [[nodiscard]] std::string tests() const {
        Table table(summary_, "of", "test", "groups", "statistic", "degrees_of_freedom", "p");
        for (const auto& row : study_.tests) {
            table.row(row.of, row.name, row.groups, row.statistic, row.degrees_of_freedom, row.p);
        }
        return std::move(table).text();
    }

    [[nodiscard]] std::string risks(std::vector<publish::Risk> publish::RiskCurve::* times) const {
        Table table(summary_, "group", "time", "at_risk", "risk", "low", "high", "standard_error");
        for (const publish::RiskCurve& curve : study_.risks) {
            for (const publish::Risk& row : curve.*times) {
                table.row(group(curve), row.time, row.at_risk, row.risk, row.low, row.high,
                          row.standard_error);
            }
        }
        return std::move(table).text();
    }

    [[nodiscard]] std::string values() const {
        Table table(summary_, "stage", "name", "code", "variable", "patients", "median",
                    "low_quartile", "high_quartile");
        // The values were read as floats, which have no more digits than these.
        const auto text = [](double value) { return fmt::format("{:.7g}", value); };
        for (const auto& row : study_.values) {
            table.row(row.stage + 1, stages_[row.stage], row.code, row.variable, row.patients,
                      text(row.median), text(row.low_quartile), text(row.high_quartile));
        }
        return std::move(table).text();
    }

private:
    [[nodiscard]] const std::string& group(const auto& row) const {
        return study_.groups[row.group].name;
    }

    const publish::PathwaySummary& summary_;
    const publish::StudySummary& study_;
    std::vector<std::string> stages_;
};

}  // namespace

std::vector<std::string> study_file_names() {
    return {"paths.csv",      "lines.csv", "times.csv",    "between.csv", "baseline.csv",
            "comparison.csv", "tests.csv", "outcomes.csv", "curves.csv",  "values.csv"};
}

Files study_files(const publish::PathwaySummary& summary) {
    const publish::StudySummary& study = summary.study;
    const Writer write(summary);
    Files files;
    files["paths.csv"] = write.paths();
    files["lines.csv"] = write.lines();
    if (summary.time_scale != TimeScale::none) files["times.csv"] = write.times();
    if (!study.between.empty()) files["between.csv"] = write.between();
    if (!study.baseline.empty()) files["baseline.csv"] = write.baseline();
    if (!study.values.empty()) files["values.csv"] = write.values();
    if (!study.by.empty()) {
        files["comparison.csv"] = write.comparison();
        files["tests.csv"] = write.tests();
    }
    if (!study.outcome.empty()) {
        files["outcomes.csv"] = write.risks(&publish::RiskCurve::listed);
        files["curves.csv"] = write.risks(&publish::RiskCurve::steps);
    }
    return files;
}

}  // namespace pathsweep::report
