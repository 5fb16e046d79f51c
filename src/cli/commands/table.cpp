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

std::vector<std::string> all_of(const Invocation& invocation, const std::string& flag) {
    return invocation.has(flag) ? invocation.flags.at(flag) : std::vector<std::string>();
}

tables::Spread chosen_spread(const std::string& name) {
    using enum tables::Spread;
    tables::Spread spread = none;
    options::Binder binder({{"--spread", options::parse_word(name, "command line")}});
    binder.add_choice("--spread", spread,
                      {{"none", none}, {"deviation", deviation}, {"interval", interval}}, "");
    binder.finish();
    return spread;
}

tables::Query read_query(const Invocation& invocation, const store::Job& job) {
    tables::Query query{
        .format = chosen_format(invocation),
        .by = names_in(invocation, "pivot"),
        .pool = names_in(invocation, "pool"),
        .where = all_of(invocation, "where"),
        .scores = names_in(invocation, "score"),
        .tune_on = invocation.has("tune-on") ? all_of(invocation, "tune-on") : job.tune_on,
        .tune_score =
            invocation.has("tune-score") ? invocation.value("tune-score") : job.tune_score};
    if (invocation.has("pivot") && query.by.empty()) {
        throw InputError("--pivot", "no key is named", "write it as in --pivot data.zipf");
    }
    for (std::string& key : names_in(invocation, "by")) query.by.push_back(std::move(key));
    if (invocation.has("no-tuning")) query.tune_on.clear();
    if (invocation.has("spread")) query.spread = chosen_spread(invocation.value("spread"));
    return query;
}

store::Contents read_stores(const Invocation& invocation) {
    std::vector<store::Contents> stores;
    stores.reserve(invocation.operands.size());
    for (const std::string& path : invocation.operands) stores.push_back(store::read_store(path));
    if (stores.size() == 1 && (!invocation.has("all") || stores[0].earlier.row_count() == 0)) {
        return std::move(stores[0]);
    }
    return store::combine(std::move(stores), invocation.has("all"));
}

tables::Sheet choose_sheet(const Invocation& invocation, store::Contents& sweep,
                           const tables::Query& query) {
    if (invocation.has("tasks")) return tables::list_tasks(sweep, query);
    if (invocation.has("pivot")) return tables::pivot(sweep, query);
    if (invocation.has("compare")) {
        const std::vector<std::string> methods = names_in(invocation, "compare");
        if (methods.size() != 2) {
            throw InputError("--compare",
                             fmt::format("'{}' is not two methods", invocation.value("compare")),
                             "write it as in --compare defrag,lda");
        }
        return tables::compare(sweep, methods[0], methods[1], query);
    }
    if (invocation.has("published")) {
        sweep.job.published = tables::read_published(invocation.value("published"));
    }
    return tables::summarise(sweep, query);
}

ExitStatus run_table(const Invocation& invocation) {
    if (invocation.has("tasks") + invocation.has("pivot") + invocation.has("compare") +
            invocation.has("published") >
        1) {
        throw InputError("table",
                         "--tasks, --pivot, --compare and --published give different tables",
                         "choose one of them");
    }
    store::Contents sweep = read_stores(invocation);
    const tables::Query query = read_query(invocation, sweep.job);
    print_sheet(choose_sheet(invocation, sweep, query), query.format);
    return kDone;
}

}  // namespace

Command table_command() {
    return {
        .name = "table",
        .summary = "Print sweeps' scores: means, pivot tables, single tasks, or comparisons",
        .operands = {"STORE.h5..."},
        .flags = {{"by", "KEY,...", "Divide each method's row by these keys"},
                  {"pivot", "KEY", "A row for each value of the key, and a column for each method"},
                  {.name = "tasks", .help = "One row for each finished task"},
                  {"compare", "A,B", "Paired differences of two methods"},
                  {"published", "FILE", "A CSV file of figures to print beside ours"},
                  {"score", "NAME,...", "Only these scores, or any columns of numbers"},
                  {.name = "where",
                   .value = "KEY=VALUE,...",
                   .help = "Only these tasks",
                   .repeatable = true},
                  {.name = "all", .help = "Also the tasks of jobs that ran before the last"},
                  {"pool", "KEY,...", "Average over these settings, in place of a row for each"},
                  {.name = "tune-on",
                   .value = "KEY=VALUE,...",
                   .help =
                       "Choose each method's settings on these datasets, and report on the others",
                   .repeatable = true},
                  {"tune-score", "NAME", "The score that chooses (default: the first)"},
                  {.name = "no-tuning", .help = "Ignore the job's table.tune_on"},
                  {"spread", "KIND",
                   "Beside each mean: deviation, interval (the default for latex) or none"},
                  format_flag()},
        .run = run_table};
}

}  // namespace pathsweep::cli
