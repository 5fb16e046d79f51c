#include "pathsweep/store/recovery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "pathsweep/core/digest.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/store/bytes.hpp"
#include "pathsweep/store/store.hpp"
#include "store/journal.hpp"

namespace pathsweep {
void fields(auto& visit, Matrix& matrix) { visit(matrix.rows, matrix.columns, matrix.values); }
}  // namespace pathsweep

namespace pathsweep::store {

void fields(auto& visit, Checkpoint& all) { visit(all.state, all.seconds); }
void fields(auto& visit, Setbacks& all) { visit(all.crashes, all.kills, all.memory_kills); }
void fields(auto& visit, Activity& all) {
    visit(all.running, all.seconds_left, all.machines, all.setbacks);
}

namespace {

namespace fs = std::filesystem;

constexpr const char* kCheckpoint = "checkpoint.";
constexpr const char* kCrash = "crash.";
constexpr const char* kDeviceFault = "device-fault";
constexpr const char* kActivity = "activity";
constexpr std::size_t kDigestLength = 32;

/// The value, then its checksum.
template <class T>
std::string sealed(const T& value, std::size_t expected_size = 0) {
    ByteWriter writer;
    writer.bytes.reserve(expected_size);
    writer(value);
    writer(checksum(writer.bytes));
    return std::move(writer.bytes);
}

template <class T>
std::optional<T> unsealed(std::string_view bytes) {
    const std::string_view body =
        bytes.substr(0, bytes.size() - std::min(sizeof(std::uint64_t), bytes.size()));
    if (bytes.substr(body.size()) != encode(checksum(body))) return std::nullopt;
    return decode<T>(body);
}

/// When the file was last written, or each file in the folder.
void mark_times(const fs::path& path, ByteWriter& mark) {
    std::error_code gone;
    if (!is_directory(symlink_status(path, gone))) {
        return mark(fs::last_write_time(path, gone).time_since_epoch().count());
    }
    for (const fs::path& entry : fs::directory_iterator(path, gone)) mark_times(entry, mark);
}

}  // namespace

Recovery::Recovery(const fs::path& store, Say say)
    : store_(fs::weakly_canonical(store)), folder_(journal_folder(store_)), say_(std::move(say)) {}

fs::path Recovery::checkpoint_file(const std::string& fit) const {
    return folder_ / (kCheckpoint + fit);
}

std::vector<fs::path> Recovery::files_named(const std::string& prefix) const {
    std::vector<fs::path> files;
    std::error_code no_folder;
    for (const auto& entry : fs::directory_iterator(folder_, no_folder)) {
        if (entry.path().filename().string().starts_with(prefix)) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

void Recovery::save(const std::string& fit, const Checkpoint& checkpoint, Access access) const {
    // A launcher may allow only a moment for this, so the bytes are copied once.
    constexpr std::size_t kBytesForTheRest = 4096;
    std::size_t size = kBytesForTheRest;
    for (const auto& matrix : checkpoint.state) size += sizeof(float) * matrix.second.values.size();
    write_file(checkpoint_file(fit), sealed(checkpoint, size), access);
}

std::optional<Checkpoint> Recovery::load(const std::string& fit) const {
    if (!fs::exists(checkpoint_file(fit))) return std::nullopt;
    auto checkpoint = unsealed<Checkpoint>(read_file(checkpoint_file(fit)));
    if (!checkpoint) set_aside(checkpoint_file(fit));
    return checkpoint;
}

fs::path Recovery::program_folder(const std::string& fit) const {
    return checkpoint_file(fit) += ".folder";
}

void Recovery::remove(const std::string& fit) const {
    fs::remove_all(program_folder(fit));
    fs::remove(checkpoint_file(fit));
    fs::remove(checkpoint_file(fit) += ".part");
}

std::set<std::string> Recovery::saved_fits() const {
    std::set<std::string> fits;
    for (const fs::path& file : files_named(kCheckpoint)) {
        fits.insert(file.filename().string().substr(std::strlen(kCheckpoint), kDigestLength));
    }
    return fits;
}

Activity Recovery::activity() const {
    try {
        return unsealed<Activity>(read_file(folder_ / kActivity)).value_or(Activity());
    } catch (const InputError&) {
        return {};
    }
}

void Recovery::record(const Activity& activity) const {
    if (activity.running.empty() && activity.setbacks.empty()) {
        for (const fs::path& file : files_named(kActivity)) fs::remove(file);
    } else {
        write_file(folder_ / kActivity, sealed(activity));
    }
}

fs::path Recovery::crash_note(int rank) const { return folder_ / (kCrash + std::to_string(rank)); }

bool Recovery::has_crash_notes() const { return !files_named(kCrash).empty(); }

std::set<std::string> Recovery::take_crash_notes() const {
    std::set<std::string> tasks;
    for (const fs::path& file : files_named(kCrash)) {
        std::ifstream note(file);
        for (std::string task; note >> task;) tasks.insert(task);
        fs::remove(file);
    }
    return tasks;
}

void Recovery::note_device_fault() const { write_file(folder_ / kDeviceFault, ""); }

bool Recovery::take_device_fault() const { return fs::remove(folder_ / kDeviceFault); }

std::string Recovery::progress_mark() const {
    ByteWriter mark;
    for (const char* prefix : {kCheckpoint, kCrash}) {
        for (const fs::path& file : files_named(prefix)) {
            if (file.extension() != ".part") mark_times(file, mark);
        }
    }
    for (const auto& [task, setbacks] : activity().setbacks) {
        if (setbacks.memory_kills > 0) mark(task, setbacks.memory_kills);
    }
    const StatusCounts counts =
        count_statuses(fs::exists(store_) ? read_store(store_).tasks : Table());
    mark(counts.done, counts.failed);
    return digest(mark.bytes);
}

void Recovery::set_aside(const fs::path& file) const {
    const fs::path folder = store_.string() + ".damaged";
    make_directory(folder, Access::owner_only);
    if (file == store_) {
        fs::copy_file(file, folder / file.filename(), fs::copy_options::overwrite_existing);
    } else {
        fs::rename(file, folder / file.filename());
    }
    say_(fmt::format("{} is damaged; what it lost is done again, and it is kept in {}\n",
                     file.filename().string(), folder.string()));
}

void Recovery::clear() const {
    for (const char* prefix : {kCheckpoint, kCrash, kDeviceFault, kActivity}) {
        for (const fs::path& file : files_named(prefix)) fs::remove_all(file);
    }
}

}  // namespace pathsweep::store
