#include "methods/subprocess.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <ranges>
#include <system_error>

#include "pathsweep/core/stopwatch.hpp"

namespace pathsweep::methods {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kKeptErrorBytes = 4000;
constexpr int kPollMilliseconds = 5;
constexpr int kNullDevice = -1;

/// With these a program that uses MPI would try to join our job as one of its ranks.
constexpr std::array<std::string_view, 9> kLauncherPrefixes{
    "OMPI_", "OPAL_", "PRTE_", "PMIX_", "PMI_", "HYDRA_", "I_MPI_", "MPIR_", "SLURM_"};

/// Leads the group and waits for its input to close, which happens even if we are killed.
/// It outlasts the signals that a scheduler sends to every process of a job.
constexpr const char* kWatchman =
    R"(trap '' HUP INT TERM USR1 USR2; read -r line; rm -rf -- "$0"; kill -s KILL 0)";

/// A new process holds all our descriptors for a moment, and Linux refuses to run a script that
/// anyone has open for writing. So scripts are not written while a process starts.
std::mutex starting;

std::vector<std::string> child_environment() {
    std::vector<std::string> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view variable = *entry;
        const auto starts = [&](std::string_view prefix) { return variable.starts_with(prefix); };
        if (std::ranges::none_of(kLauncherPrefixes, starts)) variables.emplace_back(variable);
    }
    // Tasks already run side by side on every core.
    if (std::getenv("OMP_NUM_THREADS") == nullptr) variables.emplace_back("OMP_NUM_THREADS=1");
    return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

/// With a margin for what other threads open meanwhile.
int descriptor_bound() {
    int highest = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
        highest = std::max(highest, std::stoi(entry.path().filename()));
    }
    return highest + 256;
}

/// `group` 0 starts a new group. The actions that change folder or close a range of descriptors
/// are newer than many clusters' C library, so neither is used.
pid_t spawn(std::vector<std::string> arguments, pid_t group, int input, int output, int errors) {
    std::vector<std::string> variables = child_environment();
    const int bound = descriptor_bound();

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    for (int stream = 0; const int source : {input, output, errors}) {
        if (source == kNullDevice) {
            ::posix_spawn_file_actions_addopen(&actions, stream++, "/dev/null", O_RDWR, 0);
        } else {
            ::posix_spawn_file_actions_adddup2(&actions, source, stream++);
        }
    }
    for (int descriptor = STDERR_FILENO + 1; descriptor < bound; ++descriptor) {
        ::posix_spawn_file_actions_addclose(&actions, descriptor);
    }

    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    sigset_t signals;
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    ::sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    ::posix_spawnattr_setpgroup(&attributes, group);
    ::posix_spawnattr_setflags(
        &attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

    pid_t child = 0;
    const std::scoped_lock lock(starting);
    const int error = ::posix_spawn(&child, arguments[0].c_str(), &actions, &attributes,
                                    pointers_to(arguments).data(), pointers_to(variables).data());
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "cannot start " + arguments[0]);
    }
    return child;
}

void end_group(pid_t group, pid_t child) {
    ::kill(-group, SIGKILL);
    ::kill(child, SIGKILL);  // it may have left the group
    TEMP_FAILURE_RETRY(::waitpid(child, nullptr, 0));
}

/// One read empties the pipe, as the block is as large as a pipe's buffer.
void read_tail(const Pipe& pipe, int milliseconds, const Launch& launch, std::string& tail) {
    pollfd waiting{.fd = pipe.reader(), .events = POLLIN};
    if (::poll(&waiting, 1, milliseconds) <= 0) return;
    std::array<char, 65536> block{};
    const std::string_view text(
        block.data(), std::max<ssize_t>(::read(pipe.reader(), block.data(), block.size()), 0));
    if (launch.log) launch.log(text);
    tail += text;
    if (tail.size() > kKeptErrorBytes) tail.erase(0, tail.size() - kKeptErrorBytes);
}

std::string describe(int status) {
    if (WIFSIGNALED(status)) return fmt::format("was ended by signal {}", WTERMSIG(status));
    return WEXITSTATUS(status) == 0 ? ""
                                    : fmt::format("exited with status {}", WEXITSTATUS(status));
}

}  // namespace

Pipe::Pipe() {
    if (::pipe2(ends_.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
}

Pipe::~Pipe() {
    for (const int end : ends_) ::close(end);
}

Workspace::Workspace() {
    std::string name = fs::absolute(fs::temp_directory_path() / "pathsweep-XXXXXX");
    if (::mkdtemp(name.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), "cannot make " + name);
    }
    folder_ = name;
    try {
        group_ = spawn({"/bin/sh", "-c", kWatchman, name}, 0, lifeline_.reader(), kNullDevice,
                       kNullDevice);
    } catch (...) {
        ::rmdir(name.c_str());
        throw;
    }
}

Workspace::~Workspace() {
    end_group(group_, group_);
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

Outcome Workspace::run(const Launch& launch) const {
    std::vector<std::string> words{"/usr/bin/env", "--chdir", launch.directory, "--"};
    for (const auto& [name, value] : launch.variables) {
        words.push_back(fmt::format("{}={}", name, value));
    }
    words.insert(words.end(), launch.arguments.begin(), launch.arguments.end());
    const Pipe errors;
    const pid_t child = spawn(words, group_, kNullDevice,
                              launch.log ? errors.writer() : kNullDevice, errors.writer());

    Outcome outcome;
    std::string tail;
    for (const Stopwatch stopwatch;; read_tail(errors, kPollMilliseconds, launch, tail)) {
        if (int status = 0; ::waitpid(child, &status, WNOHANG) != 0) {
            outcome.failure = describe(status);
            break;
        }
        if (stopwatch.seconds() > launch.seconds) {
            end_group(group_, child);
            outcome.failure =
                fmt::format("passed its time limit of {} s (method.time_limit)", launch.seconds);
            break;
        }
    }
    read_tail(errors, 0, launch, tail);
    std::erase(tail, '\0');
    tail.erase(tail.find_last_not_of("\r\n") + 1);
    outcome.standard_error = boost::locale::conv::utf_to_utf<char>(tail);
    return outcome;
}

void write_script(const fs::path& path, std::string_view content) {
    fs::create_directories(path.parent_path());
    const std::scoped_lock lock(starting);
    if (!(std::ofstream(path) << content).flush()) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
    }
    fs::permissions(path, fs::perms::owner_all);
}

bool is_program(const std::string& name, const fs::path& directory) {
    const auto runs = [&](const fs::path& path) {
        return ::access((directory / path).c_str(), X_OK) == 0 &&
               fs::is_regular_file(directory / path);
    };
    if (name.find('=') != std::string::npos) return false;  // env would take it for a variable
    if (name.find('/') != std::string::npos) return runs(name);
    const char* search_path = std::getenv("PATH");
    const std::string_view folders = search_path != nullptr ? search_path : "/bin:/usr/bin";
    return std::ranges::any_of(std::views::split(folders, ':'), [&](const auto& folder) {
        return runs(fs::path(folder.begin(), folder.end()) / name);
    });
}

}  // namespace pathsweep::methods
