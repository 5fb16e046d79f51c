#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace pathsweep::slurm {

/// The descriptors that a program writes to; by default ours.
struct Streams {
    int output = 1;
    int errors = 2;
};

/// Finds the program on PATH. Throws an InputError if it cannot start.
[[nodiscard]] pid_t start(std::vector<std::string> words, Streams streams = {});

/// As a shell gives it: 128 and the signal, for a process that one ended. Empty while it runs.
[[nodiscard]] std::optional<int> exit_status(pid_t process);

/// Starts a program and waits for its exit status.
[[nodiscard]] int run_program(std::vector<std::string> words, Streams streams = {});

}  // namespace pathsweep::slurm
