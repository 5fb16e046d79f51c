#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

#include "pathsweep/store/store.hpp"

namespace pathsweep::store {
namespace {

/// The cells of a column at `places` among all of `tasks`, then `earlier`.
Column gather(const Contents& stored, const std::string& name,
              std::span<const std::uint32_t> places, const Cell& otherwise = double{NAN}) {
    const std::array parts{stored.tasks.copy_of(name), stored.earlier.copy_of(name)};
    return Column::gather(parts, places, otherwise);
}

bool same_table(const Table& first, const Table& second) {
    return first.names() == second.names() &&
           std::ranges::all_of(first.names(),
                               [&](const auto& name) { return first[name] == second[name]; });
}

/// The place of each planned row's result, and then those of the results that are left over.
Rows find_results(const Contents& stored, const Column& planned) {
    Rows places(planned.size(), kNoRow);
    const RowIndex index(planned);
    std::uint32_t place = 0;
    for (const Table* table : {&stored.tasks, &stored.earlier}) {
        const Column ids = table->copy_of("task");
        const Column& statuses = (*table)["status"];
        std::optional<RowIndex> own_index;
        for (std::uint32_t row = 0; row < ids.size(); ++row, ++place) {
            if (statuses.text(row) == kPending) continue;
            bool is_planned = false;
            index.find(ids.text(row), [&](std::uint32_t target) {
                is_planned = true;
                places[target] = std::min(places[target], place);
            });
            if (is_planned) continue;
            // Rows that differ only in a label leave one result.
            if (!own_index) own_index.emplace(ids);
            std::uint32_t first = row;
            own_index->find(ids.text(row),
                            [&](std::uint32_t like) { first = std::min(first, like); });
            if (first == row) places.push_back(place);
        }
    }
    return places;
}

}  // namespace

bool same_job(const Job& first, const Job& second) {
    return first.file == second.file && first.text == second.text &&
           first.overrides == second.overrides && first.access == second.access &&
           first.files == second.files && same_table(first.published, second.published);
}

Rows replan(Contents& contents, Job job, Table planned) {
    const auto stored = std::make_shared<const Contents>(
        Contents{.tasks = std::move(contents.tasks), .earlier = std::move(contents.earlier)});
    const auto places = std::make_shared<const Rows>(find_results(*stored, planned["task"]));
    const std::size_t count = planned.row_count();
    planned.set_column("status", gather(*stored, "status", {places->data(), count}, kPending));
    planned.set_column("reason", gather(*stored, "reason", {places->data(), count}, ""));

    std::set<std::string> names;
    for (const Table* table : {&stored->tasks, &stored->earlier}) {
        for (const std::string& name : table->names()) names.insert(name);
    }
    Table earlier(places->size() - count);
    for (const std::string& name : names) {
        if (name.find('.') == std::string::npos && !planned.has(name)) {
            planned.set_column_on_demand(
                name, [=] { return gather(*stored, name, std::span(*places).first(count)); });
        }
        if (earlier.row_count() == 0) continue;
        earlier.set_column_on_demand(
            name, [=] { return gather(*stored, name, std::span(*places).subspan(count)); });
    }
    if (!contents.job.is_combined()) contents.earlier_jobs.push_back(std::move(contents.job));
    std::erase_if(contents.earlier_jobs, [&](const Job& other) { return same_job(other, job); });
    contents.job = std::move(job);
    contents.tasks = std::move(planned);
    contents.earlier = std::move(earlier);
    return *places;
}

}  // namespace pathsweep::store
