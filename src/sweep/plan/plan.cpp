#include "sweep/plan/plan.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "pathsweep/core/digest.hpp"
#include "pathsweep/core/random.hpp"
#include "pathsweep/store/bytes.hpp"

namespace pathsweep::sweep {
namespace {

using Choices = std::shared_ptr<store::Rows>;

/// Each task's variant of one part.
Choices choices_of(const Plan& plan, std::uint32_t Task::* part) {
    auto choices = std::make_shared<store::Rows>(plan.task_count());
    for (std::size_t row = 0; row < choices->size(); ++row) (*choices)[row] = plan.task(row).*part;
    return choices;
}

template <class Part>
void add_settings(store::Table& table, const std::vector<Part>& variants, const Choices& choices) {
    std::map<std::string, std::vector<store::Cell>> columns;
    for (std::size_t variant = 0; variant < variants.size(); ++variant) {
        for (const auto& [key, cell] : variants[variant].settings) {
            columns.try_emplace(key, variants.size(), double{NAN}).first->second[variant] = cell;
        }
    }
    for (const auto& [key, cells] : columns) table.set_column(key, {cells, choices});
}

void add_methods(store::Table& table, const Plan& plan) {
    const Choices choices = choices_of(plan, &Task::method);
    std::vector<store::Cell> labels;
    std::vector<store::Cell> budgets;
    std::vector<store::Cell> versions;
    for (const MethodVariant& variant : plan.methods) {
        labels.emplace_back(variant.label);
        versions.emplace_back(variant.traits.version);
        budgets.emplace_back(variant.traits.reduced_budget);
    }
    table.set_column("method", {labels, choices});
    table.set_column("method.version", {versions, choices});
    table.set_column("reduced_budget", {budgets, choices});
    add_settings(table, plan.methods, choices);
}

/// Text that changes the ids of tasks on real records. Release 0.1.0 seeded their methods in
/// another way, so its stored results must not be reused.
std::string_view seeding_mark(const Plan& plan, const Task& task) {
    return plan.data[task.data].input != nullptr && plan.methods[task.method].method ? " itself"
                                                                                     : "";
}

/// Likewise for a truth without edges, against which release 0.1.0 stored graph scores.
std::string_view graph_mark(const DataVariant& data) {
    return data.is_labelled() && data.input->truth.pathway.edges.empty() ? " without a graph" : "";
}

}  // namespace

Task Plan::task(std::size_t row) const {
    auto digit = [rest = static_cast<std::uint32_t>(row)](std::uint32_t base) mutable {
        return std::exchange(rest, rest / base) % base;
    };
    Task task;
    task.run = digit(runs.size());
    task.method = digit(methods.size());
    task.seed = seeds[digit(seeds.size())];
    task.data = digit(data.size());
    return task;
}

std::size_t Plan::first_row_with(std::size_t row, std::uint32_t Variant::* first) const {
    const Task own = task(row);
    const std::size_t seed = row / (methods.size() * runs.size()) % seeds.size();
    const std::size_t dataset = data[own.data].*first * seeds.size() + seed;
    return (dataset * methods.size() + methods[own.method].*first) * runs.size() +
           runs[own.run].*first;
}

std::uint64_t Plan::method_seed(const Task& task) const {
    // Synthetic records are drawn with the task's seed, and a method must not share their draws.
    const DataVariant& records = data[task.data];
    return records.input != nullptr ? task.seed : derive_seed(task.seed, records.identity);
}

std::string Plan::id(const Task& task) const {
    const MethodVariant& method = methods[task.method];
    const RunVariant& run = runs[task.run];
    const bool is_own_rule = run.graph.rule == method.traits.edge_rule;
    return digest(fmt::format(FMT_COMPILE("{} {} {} {}{}{}"), data[task.data].identity,
                              method.identity,
                              is_own_rule ? run.identity_under_own_rule : run.identity, task.seed,
                              seeding_mark(*this, task), graph_mark(data[task.data])));
}

std::string Plan::fit_id(const Task& task) const {
    return digest(fmt::format("{} {} {} {}{}", data[task.data].identity,
                              methods[task.method].fit_identity, runs[task.run].fit_identity,
                              task.seed, seeding_mark(*this, task)));
}

std::string Plan::fingerprint() const {
    store::ByteWriter all;
    all(layout().ranks_per_task, layout().models_per_pass, seeds);
    for (const Variant& variant : data) all(variant.identity);
    for (const Variant& variant : methods) all(variant.identity);
    for (const Variant& variant : runs) all(variant.identity);
    return digest(all.bytes);
}

double Plan::estimated_seconds(const Task& task) const {
    constexpr double kSecondsPerEvent = 2e-7;  // to draw and to score, whatever the method
    const DataVariant& records = data[task.data];
    const std::size_t events = records.input != nullptr ? records.input->events.event_count()
                                                        : expected_events(records.source.generator);
    const methods::Traits& method = methods[task.method].traits;
    const double search = runs[task.run].stage_count_given ? 1 : method.cost_of_unknown_count;
    return search * method.seconds(events) + kSecondsPerEvent * events;
}

store::Table Plan::table() const {
    store::Rows sharing(task_count());
    for (std::size_t row = 0; row < task_count(); ++row) ++sharing[first_with_fit(row)];

    store::Table planned(task_count());
    store::Column& ids = planned.edit("task");
    store::Column& datasets = planned.edit("dataset");
    store::Column& seed_numbers = planned.edit("seed");
    store::Column& estimates = planned.edit("estimated_seconds");
    std::string dataset;
    for (std::size_t row = 0; row < task_count(); ++row) {
        const Task own = task(row);
        if (own.method == 0 && own.run == 0) {
            dataset = digest(fmt::format(FMT_COMPILE("{} {}"), data[own.data].identity, own.seed));
        }
        ids.set(row, id(own));
        datasets.set(row, dataset);
        seed_numbers.set(row, static_cast<double>(own.seed));
        estimates.set(row, estimated_seconds(own) / sharing[first_with_fit(row)]);
    }
    // It depends on the job's other seeds, so it must not be carried over from an earlier job.
    if (!std::ranges::all_of(data, &DataVariant::has_truth)) {
        planned.set_column("agreement", store::Column(task_count()));
    }
    add_methods(planned, *this);
    add_settings(planned, data, choices_of(*this, &Task::data));
    add_settings(planned, runs, choices_of(*this, &Task::run));
    return planned;
}

}  // namespace pathsweep::sweep
