#include <fmt/format.h>

#include <algorithm>

#include "pathsweep/core/error.hpp"
#include "store/arrays.hpp"
#include "store/combination.hpp"
#include "store/journal.hpp"
#include "store/layout.hpp"
#include "store/lease.hpp"

namespace pathsweep::store {
namespace {

namespace fs = std::filesystem;

struct Source {
    fs::path path;
    std::shared_ptr<const Hdf5File> file;
    std::size_t places = 0;
};

/// The file stays open, so its arrays fit its tables even if a run replaces it meanwhile.
Contents read_source(Source& source) {
    Contents contents =
        read_contents(source.file = std::make_shared<Hdf5File>(source.path, kStoreFormat));
    std::optional<ResultFiller> filler;
    JournalReader(journal_file(source.path)).scan([&](const Entry& entry, std::uint64_t) {
        if (!filler) filler.emplace(contents.tasks);
        filler->fill_in(entry);
    });
    source.places = contents.tasks.row_count() + contents.earlier.row_count();
    if (is_private(source.path, contents.job)) contents.job.access = Access::owner_only;
    return contents;
}

void require_nothing_lost(const fs::path& out, const Table& merged) {
    const Contents present = read_store(out);
    const RowIndex index(merged["task"]);
    const Column& merged_statuses = merged["status"];
    for (const Table* table : {&present.tasks, &present.earlier}) {
        const Column& ids = (*table)["task"];
        const Column& statuses = (*table)["status"];
        for (std::size_t row = 0; row < ids.size(); ++row) {
            bool is_safe = statuses.text(row) != kDone;
            index.find(ids.text(row), [&](std::uint32_t kept) {
                is_safe = is_safe || merged_statuses.text(kept) == kDone;
            });
            if (is_safe) continue;
            throw InputError(
                out.string(),
                fmt::format("it has results that the stores to merge lack, such as task {}",
                            ids.text(row)),
                "name it among them too, or give --out another name");
        }
    }
}

void copy_arrays(const std::vector<Source>& sources, const Combination& merged, Hdf5File& draft) {
    ArrayWriter arrays(draft, merged.places.size());
    std::optional<RowIndex> index;
    std::size_t first = 0;
    for (const Source& source : sources) {
        Rows own(merged.places.size());
        std::ranges::transform(merged.places, own.begin(), [&](std::uint32_t place) {
            return place >= first && place - first < source.places ? place - first : kNoRow;
        });
        first += source.places;
        arrays.take_from(*source.file, own);
        JournalReader(journal_file(source.path)).scan([&](const Entry& entry, std::uint64_t) {
            if (!index) index.emplace(merged.contents.tasks["task"]);
            index->find(entry.task, [&](std::uint32_t row) {
                if (own[row] == kNoRow) return;
                for (const Entry::NamedArray& array : entry.arrays) arrays.add(row, array);
            });
        });
    }
    arrays.finish();
}

}  // namespace

StatusCounts merge(const std::vector<fs::path>& stores, const fs::path& out) {
    const fs::path target = checked_for_writing(out);
    std::vector<Source> sources;
    std::vector<Contents> contents;
    for (const fs::path& store : stores) {
        const fs::path path = exists(store) ? canonical(store) : store;
        if (std::ranges::count(sources, path, &Source::path) > 0) continue;
        if (const std::optional<std::string> holder = live_holder(path)) {
            throw InputError(
                store.string(), fmt::format("{} is writing this store", *holder),
                "merge it once that run has ended; 'table' reads several stores at any time");
        }
        contents.push_back(read_source(sources.emplace_back(path)));
    }
    const Lease lease(target);
    Combination merged = combine_stores(std::move(contents), true);
    Job& job = merged.contents.job;
    if (exists(target)) {
        require_nothing_lost(target, merged.contents.tasks);
        if (is_private(target, job)) job.access = Access::owner_only;
    }
    Hdf5File::replace(target, journal_folder(target) / "draft.h5", kStoreFormat, job.access,
                      [&](Hdf5File& draft) {
                          copy_arrays(sources, merged, draft);
                          write_contents(draft, merged.contents);
                          lease.confirm();
                      });
    fs::remove(journal_file(target));
    return count_statuses(merged.contents.tasks);
}

}  // namespace pathsweep::store
