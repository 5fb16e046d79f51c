#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pathsweep/core/files.hpp"
#include "pathsweep/core/matrix.hpp"
#include "pathsweep/core/say.hpp"

/// What an unfinished sweep keeps beside its journal, so that its next run loses little.
namespace pathsweep::store {

struct Checkpoint {
    NamedMatrices state;
    double seconds = 0;  ///< spent on the fit so far
};

/// A rank's machine at the start of a run.
struct Machine {
    std::string boot;               ///< tells it from all others, and from itself before a restart
    std::int64_t memory_kills = 0;  ///< processes that its kernel has ended for lack of memory
};

void fields(auto& visit, Machine& all) { visit(all.boot, all.memory_kills); }

/// How many runs came to a bad end with one task.
struct Setbacks {
    std::int32_t crashes = 0;       ///< by a fault of the task
    std::int32_t kills = 0;         ///< while it ran
    std::int32_t memory_kills = 0;  ///< those kills at which its machine had run out of memory
};

/// What a run is doing, and how earlier ones ended. Tasks go by their ids.
struct Activity {
    std::map<std::string, std::int32_t> running;  ///< each with its rank
    double seconds_left = 0;
    std::vector<Machine> machines;  ///< by rank
    std::map<std::string, Setbacks> setbacks;
};

/// Any rank may use it, from any thread.
class Recovery {
public:
    explicit Recovery(const std::filesystem::path& store, Say say = say_nothing);

    /// Replaces the fit's checkpoint whole or not at all.
    void save(const std::string& fit, const Checkpoint& checkpoint, Access access) const;
    /// A damaged checkpoint is set aside, and is none.
    [[nodiscard]] std::optional<Checkpoint> load(const std::string& fit) const;
    /// Where a user's program keeps its own checkpoints. It is not made here.
    [[nodiscard]] std::filesystem::path program_folder(const std::string& fit) const;
    /// Removes the checkpoint and the folder.
    void remove(const std::string& fit) const;
    [[nodiscard]] std::set<std::string> saved_fits() const;

    /// Empty where there is no readable record.
    [[nodiscard]] Activity activity() const;
    /// An empty activity removes the record.
    void record(const Activity& activity) const;

    /// Where a rank that crashes writes the ids of the tasks at fault, a line each.
    [[nodiscard]] std::filesystem::path crash_note(int rank) const;
    [[nodiscard]] bool has_crash_notes() const;
    /// Reads all ranks' notes, and removes them.
    [[nodiscard]] std::set<std::string> take_crash_notes() const;

    /// Tells the supervisor that the run ended because a GPU failed.
    void note_device_fault() const;
    /// Whether there was such a note, which is then removed.
    bool take_device_fault() const;  // NOLINT(modernize-use-nodiscard)

    /// Changes whenever a task ends, is blamed for a crash or for lack of memory, or saves a
    /// checkpoint.
    [[nodiscard]] std::string progress_mark() const;

    /// Moves a damaged file to the folder STORE.damaged, and says so.
    /// The store itself is copied, as it must outlast a kill until its successor is whole.
    void set_aside(const std::filesystem::path& file) const;

    /// Removes all of the above but what was set aside.
    void clear() const;

private:
    [[nodiscard]] std::filesystem::path checkpoint_file(const std::string& fit) const;
    [[nodiscard]] std::vector<std::filesystem::path> files_named(const std::string& prefix) const;

    std::filesystem::path store_;
    std::filesystem::path folder_;
    Say say_;
};

}  // namespace pathsweep::store
