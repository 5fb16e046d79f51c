#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pathsweep/core/files.hpp"
#include "pathsweep/core/say.hpp"
#include "pathsweep/store/result.hpp"
#include "pathsweep/store/table.hpp"

/// A sweep's results: one HDF5 file, and a journal beside it while a run is unfinished.
/// docs/store.md gives the format.
namespace pathsweep::store {

struct Job {
    std::string file;
    std::string text;
    std::vector<std::string> overrides;  ///< "KEY=VALUE", from the command line
    std::vector<std::string> axes;
    Table published;  ///< figures to print beside the results
    Access access = Access::shared;
};

/// A store with its journal's results, but without arrays.
struct Contents {
    Job job;      ///< the one last run
    Table tasks;  ///< a row for each of its tasks, finished or not
    /// Finished tasks of earlier jobs. They return to `tasks` when a job has them again.
    Table earlier;
    std::optional<std::string> live_run;  ///< "process 12 on node7", if a run is writing
    std::set<std::string, std::less<>>
        running;              ///< the ids of the tasks that it last said it was on
    double seconds_left = 0;  ///< its own estimate
};

/// Safe during a run and after a kill. Throws an InputError if the file is no store.
[[nodiscard]] Contents read_store(const std::filesystem::path& path);

/// Makes `job` that of `contents`, in memory. `planned` has the column "task" and the tasks'
/// settings. It gets the results that its ids have, and all other results become the earlier ones.
/// Returns where each row of `tasks`, then of `earlier`, was among the same before, or kNoRow.
Rows replan(Contents& contents, Job job, Table planned);

/// The one writer of a store. For one thread at a time.
class Writer {
public:
    /// Throws an InputError if a live run holds the store, or if the path is some other file.
    /// `say` is told of damaged files that are set aside.
    explicit Writer(const std::filesystem::path& path, Say say = say_nothing);
    ~Writer();

    /// As replan(), in the store. Rows with the same id share one result. A column that `planned`
    /// leaves blank is cleared, unless the job is the one last run.
    void begin(Job job, Table planned);

    /// The planned table, with the results so far.
    [[nodiscard]] const Table& tasks() const;

    /// Once this returns, the result survives a kill.
    void add(const Result& result);

    /// It has no columns if the task has no such array.
    [[nodiscard]] Array array(const std::string& name, std::size_t row);

    /// For a score that depends on several tasks. finish() saves it.
    void set_number(const std::string& name, std::size_t row, double number);

    /// Folds the journal into the HDF5 file. Here and in begin(), a task whose arrays turn out to
    /// be damaged becomes pending again.
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace pathsweep::store
