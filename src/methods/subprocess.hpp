#pragma once

#include <sys/types.h>

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pathsweep::methods {

/// A pipe whose ends no program inherits unasked.
class Pipe {
public:
    Pipe();
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe();

    [[nodiscard]] int reader() const { return ends_[0]; }
    [[nodiscard]] int writer() const { return ends_[1]; }

private:
    std::array<int, 2> ends_{};
};

struct Launch {
    std::vector<std::string> arguments;
    std::filesystem::path directory;
    std::map<std::string, std::string> variables;  ///< set in its environment
    double seconds = 0;                            ///< its time limit
    /// Gets its standard output and error. Without it, the output is discarded.
    std::function<void(std::string_view)> log;
};

struct Outcome {
    std::string failure;         ///< "exited with status 3"; empty after success
    std::string standard_error;  ///< its last few thousand bytes, as valid UTF-8
};

/// An owner-only temporary folder and a process group for one run of a user's program.
/// Both end with this object, or with this process however that ends.
class Workspace {
public:
    Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace();

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    /// Runs the program without our descriptors or an MPI launcher's variables.
    [[nodiscard]] Outcome run(const Launch& launch) const;

private:
    Pipe lifeline_;
    std::filesystem::path folder_;
    pid_t group_ = 0;
};

/// Writes a file that its owner can run, and makes its folders.
void write_script(const std::filesystem::path& path, std::string_view content);

/// Whether Workspace::run() would find this program.
[[nodiscard]] bool is_program(const std::string& name, const std::filesystem::path& directory);

}  // namespace pathsweep::methods
