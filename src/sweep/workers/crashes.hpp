#pragma once

#include <filesystem>
#include <string>

// Names the tasks that crash a process, for the next run to read.
namespace pathsweep::sweep {

/// From now on, a fatal signal first writes the crashing thread's tasks to `note`. If that thread
/// has none, as a task's further threads have not, or the signal came from outside, it writes those
/// of all threads.
void note_crashes_in(const std::filesystem::path& note);

/// Says, for as long as it lives, which tasks this thread works on. The innermost one counts.
class Blame {
public:
    /// Ids, each with a newline.
    explicit Blame(std::string tasks);
    ~Blame();
    Blame(const Blame&) = delete;
    Blame& operator=(const Blame&) = delete;

private:
    std::string tasks_;
    const std::string* outer_;
};

}  // namespace pathsweep::sweep
