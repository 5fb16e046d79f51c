#include "store/combination.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace pathsweep::store {
namespace {

using Tables = std::vector<Table>;

/// Release 0.1.0 recorded neither methods' versions nor the edge rule that "auto" stood for.
/// This fills both in, so that tables can tell whether an old task and a new one are comparable.
void complete_settings(Table& tasks) {
    if (tasks.row_count() == 0) return;
    if (!tasks.has("method.version"))
        tasks.set_column("method.version", Column(tasks.row_count(), "1"));
    const Column versions = tasks["method.version"];
    const Column rules = tasks["graph.rule"];
    for (std::size_t row = 0; row < tasks.row_count(); ++row) {
        if (versions.is_missing(row)) tasks.set("method.version", row, "1");
    }
    if (rules.is_uniform() && rules.text(0) != "auto") return;
    const Column& names = tasks["method.name"];
    Column& settled = tasks.edit("graph.rule");
    for (std::size_t row = 0; row < tasks.row_count(); ++row) {
        if (rules.text(row) != "auto") continue;
        settled.set(row, names.text(row) == "segment" ? "evidence" : "thresholded");
    }
}

Column gather(const Tables& tables, const std::string& name, const Rows& places) {
    std::vector<Column> parts;
    parts.reserve(tables.size());
    for (const Table& table : tables) parts.push_back(table.copy_of(name));
    return Column::gather(parts, places);
}

/// The rows at `places`. Each column is made on its first use.
Table gather(const std::shared_ptr<const Tables>& tables, const Rows& places) {
    const auto shared_places = std::make_shared<const Rows>(places);
    Table all(places.size());
    for (const Table& table : *tables) {
        for (const std::string& name : table.names()) {
            all.set_column_on_demand(name, [=] { return gather(*tables, name, *shared_places); });
        }
    }
    return all;
}

Rows every_place(const Tables& tables) {
    Rows places;
    for (const Table& table : tables) places.resize(places.size() + table.row_count());
    std::iota(places.begin(), places.end(), 0);
    return places;
}

/// Picks the rows to keep, as indices into all tables laid end to end. Of duplicates, the most
/// complete stays. `tables` alternate between a store's current tasks and its earlier ones.
Rows choose_places(const Tables& tables, bool with_earlier) {
    const Rows all = every_place(tables);
    std::vector<bool> is_earlier;
    for (std::size_t at = 0; at < tables.size(); ++at) {
        is_earlier.resize(is_earlier.size() + tables[at].row_count(), at % 2 == 1);
    }
    const Column ids = gather(tables, "task", all);
    const Column labels = gather(tables, "method", all);
    const Column statuses = gather(tables, "status", all);
    const Column accuracies = gather(tables, "accuracy", all);
    const auto merit = [&](std::uint32_t place) {
        const std::string_view status = statuses.text(place);
        // Of two equal results, one from a later release may have more scores.
        return std::tuple(status == kDone, status == kFailed, !accuracies.is_missing(place),
                          !is_earlier[place], kNoRow - place);
    };
    const RowIndex index(ids);
    Rows places;
    for (const std::uint32_t place : all) {
        bool is_kept = !is_earlier[place] || (with_earlier && statuses.text(place) != kPending);
        index.find(ids.text(place), [&](std::uint32_t other) {
            if (other == place || (is_earlier[other] && !with_earlier)) return;
            // A label that only an earlier job used gives way to any other.
            const bool competes = is_earlier[place] || labels.is_same(place, labels, other);
            if (competes && merit(other) > merit(place)) is_kept = false;
        });
        if (is_kept) places.push_back(place);
    }
    return places;
}

void add_job(Contents& combined, Job job) {
    const auto is_same = [&](const Job& other) { return same_job(other, job); };
    if (job.is_combined() || std::ranges::any_of(combined.earlier_jobs, is_same)) return;
    combined.earlier_jobs.push_back(std::move(job));
}

void take_description(Job& combined, const Job& job) {
    combined.file += (combined.file.empty() ? "" : " + ") + job.file;
    if (job.access == Access::owner_only) combined.access = job.access;
    if (combined.tune_on.empty()) {
        combined.tune_on = job.tune_on;
        combined.tune_score = job.tune_score;
    }
    for (const std::string& axis : job.axes) {
        if (std::ranges::count(combined.axes, axis) == 0) combined.axes.push_back(axis);
    }
}

}  // namespace

Combination combine_stores(std::vector<Contents> stores, bool with_earlier) {
    Combination combination;
    Contents& combined = combination.contents;
    const auto tables = std::make_shared<Tables>();
    const auto published = std::make_shared<Tables>();
    std::size_t hidden = 0;
    for (Contents& store : stores) {
        take_description(combined.job, store.job);
        published->push_back(store.job.published);
        for (Job& job : store.earlier_jobs) add_job(combined, std::move(job));
        add_job(combined, std::move(store.job));
        if (!with_earlier) hidden += store.earlier.row_count();
        for (Table* table : {&store.tasks, &store.earlier}) {
            complete_settings(tables->emplace_back(std::move(*table)));
        }
    }
    combination.places = choose_places(*tables, with_earlier);
    combined.tasks = gather(tables, combination.places);
    combined.earlier = Table(hidden);
    combined.job.published = gather(published, every_place(*published));
    return combination;
}

Contents combine(std::vector<Contents> stores, bool with_earlier) {
    return combine_stores(std::move(stores), with_earlier).contents;
}

}  // namespace pathsweep::store
