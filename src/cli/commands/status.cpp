#include "cli/format_flag.hpp"
#include "pathsweep/tables/tables.hpp"

namespace pathsweep::cli {
namespace {

ExitStatus run_status(const Invocation& invocation) {
    const tables::Format format = chosen_format(invocation);
    const store::Contents sweep = store::read_store(invocation.operands[0]);
    print_sheet(tables::progress_by_method(sweep, format), format);
    return kDone;
}

}  // namespace

Command status_command() {
    return {.name = "status",
            .summary = "Show how far a sweep is and why tasks failed, also while it runs",
            .operands = {"STORE.h5"},
            .flags = {format_flag()},
            .run = run_status};
}

}  // namespace pathsweep::cli
