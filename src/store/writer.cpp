#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "pathsweep/core/stopwatch.hpp"
#include "pathsweep/store/recovery.hpp"
#include "pathsweep/store/store.hpp"
#include "store/arrays.hpp"
#include "store/descriptor.hpp"
#include "store/journal.hpp"
#include "store/layout.hpp"
#include "store/lease.hpp"

namespace pathsweep::store {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kNoOffset = ~std::uint64_t{0};

/// Whether `table` has each column of `part`, with the same cells unless `part` leaves it blank.
bool contains(const Table& table, const Table& part) {
    return std::ranges::all_of(part.names(), [&](const std::string& name) {
        return table.has(name) && (part[name].is_blank() || table.copy_of(name) == part[name]);
    });
}

/// Tables show a score if it has a column.
void remove_blank_numbers(Table& table, const std::vector<std::string>& spared = {}) {
    for (const std::string& name : table.names()) {
        if (std::ranges::count(spared, name) > 0) continue;
        if (!table[name].holds_text() && table[name].is_blank()) table.remove(name);
    }
}

}  // namespace

struct Writer::State {
    fs::path path;
    Say say;
    Lease lease{path};
    Contents contents;
    std::vector<std::string> planned_names;
    std::optional<ResultFiller> filler;
    bool changed = false;
    bool journal_is_damaged = false;

    // For each row of the tasks, and then of the earlier ones, where its arrays are: one or none.
    Rows file_places;
    std::vector<std::uint64_t> journal_offsets;

    std::shared_ptr<const Hdf5File> file;
    std::map<std::string, ArrayReader> array_readers;
    std::optional<JournalReader> journal_reader;
    std::optional<Descriptor> journal;
    std::uint64_t journal_size = 0;
    Entry last_added;
    Stopwatch since_confirmed;

    /// Points every row at the HDF5 file, which holds `contents`.
    void point_at_file() {
        array_readers.clear();
        file_places.resize(contents.tasks.row_count() + contents.earlier.row_count());
        std::iota(file_places.begin(), file_places.end(), 0);
        journal_offsets.assign(file_places.size(), kNoOffset);
    }

    void note(const Entry& entry, std::uint64_t offset) {
        if (!filler) filler.emplace(contents.tasks);
        for (const std::uint32_t row : filler->fill_in(entry)) {
            file_places[row] = kNoRow;
            journal_offsets[row] = offset;
        }
        changed = true;
    }

    void open() {
        file = std::make_shared<Hdf5File>(path, kStoreFormat);
        contents = read_contents(file);
        point_at_file();
        journal_is_damaged =
            JournalReader(journal_file(path)).scan([&](const Entry& entry, std::uint64_t offset) {
                note(entry, offset);
            });
        filler.reset();
    }

    void adopt(Job job, Table planned) {
        const Rows places = replan(contents, std::move(job), std::move(planned));
        remove_blank_numbers(contents.tasks, planned_names);
        remove_blank_numbers(contents.earlier);
        const auto follow = [&]<class T>(std::vector<T>& values, T none) {
            std::vector<T> moved(places.size());
            std::ranges::transform(places, moved.begin(), [&](std::uint32_t place) {
                return place == kNoRow ? none : values[place];
            });
            values = std::move(moved);
        };
        follow(file_places, kNoRow);
        follow(journal_offsets, kNoOffset);
        changed = true;
    }

    const std::vector<Entry::NamedArray>& journalled_arrays(std::size_t place) {
        if (!journal_reader) journal_reader.emplace(journal_file(path));
        return journal_reader->entry_at(journal_offsets[place]).arrays;
    }

    /// Its scores go too, or tables would count them.
    void make_pending(std::size_t place) {
        const std::size_t count = contents.tasks.row_count();
        if (place >= count) return contents.earlier.set("status", place - count, kPending);
        for (const std::string& name : contents.tasks.names()) {
            if (std::ranges::count(planned_names, name) == 0) {
                contents.tasks.set(name, place, double{NAN});
            }
        }
        contents.tasks.set("status", place, kPending);
    }

    void write_draft(Hdf5File& draft) {
        ArrayWriter arrays(draft, file_places.size());
        const auto lost = file ? arrays.carry_over(*file, file_places) : std::set<std::size_t>();
        for (const std::size_t place : lost) make_pending(place);
        for (std::size_t place = 0; place < journal_offsets.size(); ++place) {
            if (journal_offsets[place] == kNoOffset) continue;
            for (const Entry::NamedArray& array : journalled_arrays(place))
                arrays.add(place, array);
        }
        arrays.finish();
        write_contents(draft, contents);
        lease.confirm();
        if (!lost.empty()) Recovery(path, say).set_aside(path);
    }

    /// A kill before the rename leaves the old file and the journal. A kill after it leaves a
    /// journal whose results the file has too, and reading them again changes nothing.
    void fold() {
        lease.confirm();
        if (changed) {
            Hdf5File::replace(path, journal_folder(path) / "draft.h5", kStoreFormat,
                              contents.job.access, [&](Hdf5File& draft) { write_draft(draft); });
            file = std::make_shared<Hdf5File>(path, kStoreFormat);
            point_at_file();
        }
        journal.reset();
        journal_reader.reset();
        if (std::exchange(journal_is_damaged, false))
            Recovery(path, say).set_aside(journal_file(path));
        fs::remove(journal_file(path));
        fs::remove(journal_folder(path) / "draft.h5");
        journal_size = 0;
        changed = false;
    }
};

Writer::Writer(const fs::path& path, Say say)
    : state_(new State{checked_for_writing(path), std::move(say)}) {}

Writer::~Writer() = default;

void Writer::begin(Job job, Table planned) {
    State& state = *state_;
    state.planned_names = planned.names();
    if (fs::exists(state.path)) {
        state.open();
        // Earlier jobs' patients stay in the file, and a user's own chmod should stay too.
        if (is_private(state.path, state.contents.job)) job.access = Access::owner_only;
    } else {
        Recovery(state.path).clear();
    }
    if (!state.file || !same_job(state.contents.job, job) ||
        !contains(state.contents.tasks, planned)) {
        state.adopt(std::move(job), std::move(planned));
    } else {
        for (const std::string& name : state.planned_names) {  // which take less memory as planned
            if (planned[name].is_blank()) continue;
            state.contents.tasks.set_column(name, std::move(planned.edit(name)));
        }
    }
    state.fold();
}

const Table& Writer::tasks() const { return state_->contents.tasks; }

void Writer::add(const Result& result) {
    State& state = *state_;
    if (state.since_confirmed.seconds() > 1) {
        state.lease.confirm();
        state.since_confirmed = {};
    }
    if (!state.journal) {
        state.journal.emplace(journal_file(state.path), O_CREAT | O_EXCL | O_APPEND,
                              state.contents.job.access);
    }
    const std::string bytes = journal_entry(result);
    state.journal->write(bytes);
    state.journal_reader.reset();
    view_entry(bytes, state.last_added);
    state.note(state.last_added, state.journal_size);
    state.journal_size += bytes.size();
}

Array Writer::array(const std::string& name, std::size_t row) {
    State& state = *state_;
    if (state.journal_offsets[row] == kNoOffset) {
        return state.array_readers.try_emplace(name, *state.file, name)
            .first->second.at(state.file_places[row]);
    }
    const auto& arrays = state.journalled_arrays(row);
    const auto found = std::ranges::find(arrays, name, &Entry::NamedArray::name);
    return found == arrays.end() ? Array{.columns = 0} : to_array(*found);
}

void Writer::set_number(const std::string& name, std::size_t row, double number) {
    if (tasks().number(name, row) == number) return;
    state_->contents.tasks.set(name, row, number);
    state_->changed = true;
}

void Writer::finish() { state_->fold(); }

}  // namespace pathsweep::store
