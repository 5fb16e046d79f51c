#include "slurm/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <system_error>
#include <thread>

#include "pathsweep/core/error.hpp"

namespace pathsweep::slurm {

pid_t start(std::vector<std::string> words, Streams streams) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    std::fflush(stdout);
    pid_t process = 0;
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    if (streams.output != STDOUT_FILENO) {
        ::posix_spawn_file_actions_adddup2(&actions, streams.output, STDOUT_FILENO);
        ::posix_spawn_file_actions_adddup2(&actions, streams.errors, STDERR_FILENO);
    }
    const int error =
        ::posix_spawnp(&process, pointers[0], &actions, nullptr, pointers.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw InputError(words[0], "cannot start it: " + std::generic_category().message(error),
                         "use a login node, with Slurm's commands on PATH");
    }
    return process;
}

std::optional<int> exit_status(pid_t process) {
    int status = 0;
    if (::waitpid(process, &status, WNOHANG) == 0) return std::nullopt;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int run_program(std::vector<std::string> words, Streams streams) {
    for (const pid_t process = start(std::move(words), streams);;) {
        if (const std::optional<int> status = exit_status(process)) return *status;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

}  // namespace pathsweep::slurm
