#include <algorithm>

#include "pathsweep/store/recovery.hpp"
#include "pathsweep/store/store.hpp"
#include "store/arrays.hpp"
#include "store/journal.hpp"
#include "store/layout.hpp"
#include "store/lease.hpp"

namespace pathsweep::store {

Contents read_store(const std::filesystem::path& path) {
    const std::filesystem::path store = std::filesystem::weakly_canonical(path);
    // In this order, a fold between the two steps shows results twice instead of never.
    JournalReader journal(journal_file(store), JournalReader::Part::cells);
    Contents contents = read_contents(std::make_shared<Hdf5File>(path, kStoreFormat));
    std::optional<ResultFiller> filler;
    journal.scan([&](const Entry& entry, std::uint64_t) {
        if (!filler) filler.emplace(contents.tasks);
        filler->fill_in(entry);
    });
    contents.live_run = live_holder(store);
    if (contents.live_run) {
        const Activity activity = Recovery(store).activity();
        for (const auto& task : activity.running) contents.running.insert(task.first);
        contents.seconds_left = activity.seconds_left;
    }
    return contents;
}

Array read_array(const std::filesystem::path& path, const std::string& task,
                 const std::string& name) {
    Array array{.columns = 0};
    JournalReader(journal_file(weakly_canonical(path)))
        .scan([&](const Entry& entry, std::uint64_t) {
            const auto found = std::ranges::find(entry.arrays, name, &Entry::NamedArray::name);
            if (entry.task == task && found != entry.arrays.end()) array = to_array(*found);
        });
    const auto file = std::make_shared<Hdf5File>(path, kStoreFormat);
    const Contents contents = read_contents(file);
    const ArrayReader reader(*file, name);
    std::size_t place = 0;
    for (const Table* table : {&contents.tasks, &contents.earlier}) {
        const Column& ids = (*table)["task"];
        for (std::size_t row = 0; row < ids.size() && array.columns == 0; ++row) {
            if (ids.text(row) == task) array = reader.at(place + row);
        }
        place += ids.size();
    }
    return array;
}

}  // namespace pathsweep::store
