#include "cli/column_flags.hpp"

namespace pathsweep::cli {

std::vector<Flag> column_flags(const std::vector<Flag>& others) {
    std::vector<Flag> flags = {
        {.name = "patient", .value = "COL", .key = "data.patient"},
        {.name = "time", .value = "COL", .key = "data.time"},
        {.name = "code", .value = "COL", .key = "data.code", .repeatable = true},
        {.name = "numeric", .value = "COL", .key = "data.numeric", .repeatable = true},
        {.name = "title", .value = "COL", .key = "data.title"},
        {.name = "group", .value = "COL", .key = "data.group"},
        {.name = "encoding", .value = "NAME", .key = "data.encoding"},
        {.name = "date-order", .value = "ORDER", .key = "data.date_order"},
        {.name = "decimal", .value = "MARK", .key = "data.decimal"},
        {.name = "end", .value = "COL", .key = "data.end"},
        {.name = "fallback", .value = "COL", .key = "data.fallback"},
        {.name = "lifecycle", .value = "COL", .key = "data.lifecycle"},
        {.name = "time-format", .value = "FORMAT", .key = "data.time_format"},
        {.name = "missing", .value = "WORD", .key = "data.missing", .repeatable = true},
        {.name = "sheet", .value = "NAME", .key = "data.sheet"},
        {.name = "ids", .value = "RULE", .key = "data.ids"},
        {.name = "spelling", .value = "RULE", .key = "data.spelling"},
        {.name = "date-only", .value = "RULE", .key = "data.date_only"},
        {.name = "domain", .value = "NAME", .key = "data.domain", .repeatable = true},
        {.name = "roll-up", .value = "TO", .key = "data.roll_up", .repeatable = true},
        {.name = "patient-table", .value = "FILE", .key = "data.patient_table"},
    };
    flags.insert(flags.end(), others.begin(), others.end());
    return flags;
}

}  // namespace pathsweep::cli
