#include "pathsweep/core/csv_writer.hpp"
#include "pathsweep/report/report.hpp"
#include "report/output/attrition.hpp"
#include "report/output/cells.hpp"
#include "report/output/editions.hpp"
#include "report/output/text.hpp"

namespace pathsweep::report {

using publish::MimicSummary;

std::vector<std::string> mimic_files() {
    return in_both_editions({"attrition.csv", "unmapped.csv"}, {"events.csv"});
}

void write(OutputFolder& folder, const publish::Publication<MimicSummary>& publication) {
    write_editions(folder, publication, 1, [](const MimicSummary& summary) {
        CsvWriter csv;
        csv.row("kind", "code", "patients", "rows");
        for (const auto& [kind, code, patients, rows] : summary.unmapped)
            csv.row(kind, code, patients, rows);
        return Files{{"attrition.csv", attrition_csv(summary.attrition)},
                     {"unmapped.csv", csv.text()}};
    });
}

std::string describe(const MimicSummary& summary) {
    return fmt::format("{}\nRows without an ICD-9 equivalent: diagnoses {}, procedures {}\n{}",
                       attrition_text(summary.attrition), count_text(summary.unmapped_diagnoses),
                       count_text(summary.unmapped_procedures),
                       paragraph(summary.edition.statement));
}

}  // namespace pathsweep::report
