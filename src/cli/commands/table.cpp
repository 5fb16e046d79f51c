#include <fmt/format.h>

#include <sstream>

#include "cli/format_flag.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/tables/published.hpp"
#include "pathsweep/tables/tables.hpp"

namespace pathsweep::cli {
namespace {

std::vector<std::string> names_in(const Invocation& invocation, const std::string& flag) {
    std::vector<std::string> names;
    std::istringstream list(invocation.has(flag) ? invocation.value(flag) : "");
    for (std::string name; std::getline(list >> std::ws, name, ',');) names.push_back(name);
    return names;
}

tables::Sheet choose_sheet(const Invocation& invocation, store::Contents& sweep,
                           tables::Format format) {
    const std::vector<std::string> by = names_in(invocation, "by");
    if (invocation.has("tasks")) return tables::list_tasks(sweep, by, format);
    if (invocation.has("compare")) {
        const std::vector<std::string> methods = names_in(invocation, "compare");
        if (methods.size() != 2) {
            throw InputError("--compare",
                             fmt::format("'{}' is not two methods", invocation.value("compare")),
                             "write it as in --compare defrag,lda");
        }
        return tables::compare(sweep, methods[0], methods[1], by, format);
    }
    if (invocation.has("published")) {
        sweep.job.published = tables::read_published(invocation.value("published"));
    }
    return tables::summarise(sweep, by, format);
}

ExitStatus run(const Invocation& invocation) {
    if (invocation.has("tasks") + invocation.has("compare") + invocation.has("published") > 1) {
        throw InputError("table", "--tasks, --compare and --published give different tables",
                         "choose one of them");
    }
    const tables::Format format = chosen_format(invocation);
    store::Contents sweep = store::read_store(invocation.operands[0]);
    print_sheet(choose_sheet(invocation, sweep, format), format);
    return kDone;
}

}  // namespace

Command table_command() {
    return {
        .name = "table",
        .summary = "Print a sweep's scores: means and deviations, single tasks, or comparisons",
        .operands = {"STORE.h5"},
        .flags = {{.name = "by",
                   .value = "KEY,...",
                   .help = "Divide each method's row by these keys"},
                  {.name = "tasks", .help = "One row for each finished task"},
                  {.name = "compare", .value = "A,B", .help = "Paired differences of two methods"},
                  {.name = "published",
                   .value = "FILE",
                   .help = "A CSV file of figures to print beside ours"},
                  format_flag()},
        .run = run};
}

}  // namespace pathsweep::cli
