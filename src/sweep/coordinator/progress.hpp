#pragma once

#include <cstddef>
#include <string>

#include "pathsweep/core/stopwatch.hpp"
#include "pathsweep/sweep/sweep.hpp"

namespace pathsweep::sweep {

/// One line that is redrawn on a terminal, and a line now and then in a log.
class Progress {
public:
    Progress(std::size_t total, std::size_t finished_before, const Request& request);
    ~Progress();

    void count_task() { ++finished_; }
    void count_failure(const std::string& task, const std::string& reason);
    /// Prints only when it is time to.
    void show(double seconds_left);
    void say(const std::string& line) const { print(line, true); }

    [[nodiscard]] double seconds() const { return since_start_.seconds(); }

private:
    void print(const std::string& line, bool stays) const;

    Say say_;
    bool on_terminal_;
    std::size_t total_;
    std::size_t finished_;
    std::size_t failed_ = 0;
    Stopwatch since_start_;
    double next_show_;
};

}  // namespace pathsweep::sweep
