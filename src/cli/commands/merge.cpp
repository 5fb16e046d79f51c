#include <fmt/format.h>

#include "cli/console.hpp"
#include "pathsweep/cli/command.hpp"
#include "pathsweep/store/store.hpp"

namespace pathsweep::cli {
namespace {

ExitStatus run_merge(const Invocation& invocation) {
    const std::string& out = invocation.value("out");
    const store::StatusCounts tasks =
        store::merge({invocation.operands.begin(), invocation.operands.end()}, out);
    say(fmt::format("{}: {} done, {} failed, {} pending\n", out, tasks.done, tasks.failed,
                    tasks.pending));
    return kDone;
}

}  // namespace

Command merge_command() {
    return {.name = "merge",
            .summary = "Put every task of several stores into one",
            .operands = {"STORE.h5..."},
            .flags = {{.name = "out",
                       .value = "STORE.h5",
                       .help = "The store to write; it may be one of them",
                       .required = true}},
            .run = run_merge};
}

}  // namespace pathsweep::cli
