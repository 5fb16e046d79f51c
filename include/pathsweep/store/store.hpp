#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pathsweep/core/files.hpp"
#include "pathsweep/core/say.hpp"
#include "pathsweep/store/result.hpp"
#include "pathsweep/store/status.hpp"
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
    std::string directory;                     ///< where it was started; it may be unknown
    std::map<std::string, std::string> files;  ///< the scripts of its commands, by name
    std::vector<std::string> tune_on;          ///< as in tables::Query, and so for the next
    std::string tune_score;

    /// It then has no text, and its tasks may differ in more than its axes.
    [[nodiscard]] bool is_combined() const { return text.empty() && overrides.empty(); }
};

/// Where it was started does not count.
[[nodiscard]] bool same_job(const Job& first, const Job& second);

/// A store with its journal's results, but without arrays.
struct Contents {
    Job job;      ///< the one last run
    Table tasks;  ///< a row for each of its tasks, finished or not
    /// Finished tasks of earlier jobs. They return to `tasks` when a job has them again.
    Table earlier;
    std::vector<Job> earlier_jobs;        ///< the oldest first, so that any task can be repeated
    std::optional<std::string> live_run;  ///< "process 12 on node7", if a run is writing
    std::set<std::string, std::less<>>
        running;              ///< the ids of the tasks that it last said it was on
    double seconds_left = 0;  ///< its own estimate
};

/// Safe during a run and after a kill. Throws an InputError if the file is no store.
[[nodiscard]] Contents read_store(const std::filesystem::path& path);

/// A task's array, from the store or its journal. It has no columns if there is none.
[[nodiscard]] Array read_array(const std::filesystem::path& path, const std::string& task,
                               const std::string& name);

/// The tasks of several stores as those of one job, with those of earlier jobs if `with_earlier`.
/// A task that several hold under one label comes once, from the first that got furthest with it.
[[nodiscard]] Contents combine(std::vector<Contents> stores, bool with_earlier);

/// Writes every task of `stores`, with its arrays, to `out`. Throws an InputError if a store is
/// being written, or if `out` has a result that would be lost.
StatusCounts merge(const std::vector<std::filesystem::path>& stores,
                   const std::filesystem::path& out);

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
