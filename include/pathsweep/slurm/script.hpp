#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// Sweeps as Slurm jobs (docs/slurm.md).
namespace pathsweep::slurm {

struct Allocation {
    int nodes = 1;
    int ranks_per_node = 0;  ///< 0 for one a GPU, or else one group a node
    int gpus_per_node = 0;
    std::string gpu_type;  ///< such as "a100"; empty for any
    int ranks_per_task = 1;
    std::string time = "1:00:00";
    std::string partition;
    std::string account;
    std::string warning_signal = "USR1";
    int warning_seconds = 120;  ///< at most a quarter of the time is used
    std::string launcher;       ///< in the place of the script's srun command
    std::vector<std::string> sbatch_options;
};

struct Submission {
    std::filesystem::path program;
    std::vector<std::string> arguments;  ///< of `pathsweep supervise`
    std::filesystem::path directory;     ///< where relative paths start
    std::filesystem::path log;
};

struct Batch {
    std::string script;
    /// Its #SBATCH lines as arguments of sbatch. Only those outrank SBATCH_* variables.
    std::vector<std::string> options;
};

/// The script of slurm/ that suits the allocation, filled in.
/// Throws an InputError for a value that Slurm would refuse or misread.
[[nodiscard]] Batch fill_in_script(const Allocation& wanted, const Submission& submission);

/// STORE.slurm/N, for the first N that no submission has had. It does not make it.
[[nodiscard]] std::filesystem::path next_folder(const std::filesystem::path& store);

struct Receipt {
    bool accepted = false;
    std::string output;  ///< what sbatch printed
    std::string errors;
};

/// Hands the script, which lies in `file`, to sbatch.
[[nodiscard]] Receipt submit(const Batch& batch, const std::filesystem::path& file);

}  // namespace pathsweep::slurm
