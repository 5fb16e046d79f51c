#include "cli/column_flags.hpp"
#include "cli/console.hpp"
#include "cli/format_flag.hpp"
#include "pathsweep/sweep/sweep.hpp"
#include "pathsweep/tables/tables.hpp"

namespace pathsweep::cli {
namespace {

ExitStatus run_plan(const Invocation& invocation) {
    const tables::Format format = chosen_format(invocation);
    const store::Contents planned =
        sweep::preview({.job = invocation.operands[0],
                        .overrides = invocation.settings,
                        .store = invocation.has("out") ? invocation.value("out") : "",
                        .threads = invocation.threads,
                        .say = say});
    print_sheet(invocation.has("tasks") ? tables::list_plan(planned, format)
                                        : tables::progress_by_method(planned, format),
                format);
    return kDone;
}

}  // namespace

Command plan_command() {
    return {.name = "plan",
            .summary = "Check a job, and show its tasks, what is done and the estimated cost",
            .operands = {"JOB.toml"},
            .flags = column_flags(
                {{.name = "out", .value = "STORE.h5", .help = "The store to look for results in"},
                 {.name = "tasks", .help = "One row for each task"},
                 format_flag()}),
            .run = run_plan,
            .declare_keys = sweep::declare_keys};
}

}  // namespace pathsweep::cli
