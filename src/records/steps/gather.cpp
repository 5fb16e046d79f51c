#include <fmt/format.h>

#include <array>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/parallel.hpp"
#include "records/limits.hpp"
#include "records/steps/rows.hpp"

namespace pathsweep::records {

Rows gather_rows(Source& source, const Options& options, const Control& control) {
    Rows rows{.path = source.path, .may_have_decimal_commas = source.may_have_decimal_commas};
    const Plan plan = choose_columns(source, options, rows);

    // One thread parses the next batch while the others code the columns of this one.
    std::array<Table, 2> batches;
    for (bool more = source.next(plan.columns, batches[0]); more;
         std::swap(batches[0], batches[1])) {
        control.throw_if_cancelled();
        for (const std::int64_t line : batches[0].lines) rows.lines.push_back(line);
        if (rows.lines.size() > kMaxRows) {
            throw InputError(source.path.string(),
                             fmt::format("there are more rows than the limit of {}", kMaxRows),
                             "split the file by patient");
        }
        parallel_for(1 + plan.takers.size(), control.threads, [&](std::size_t job) {
            if (job == 0) {
                more = source.next(plan.columns, batches[1]);
            } else {
                plan.takers[job - 1](batches[0].columns[job - 1]);
            }
        });
    }
    rows.malformed_lines = std::move(source.malformed_lines);
    rows.notes = std::move(source.notes);
    return rows;
}

}  // namespace pathsweep::records
