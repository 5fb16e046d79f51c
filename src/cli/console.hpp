#pragma once

#include <stop_token>
#include <string>

#include "pathsweep/core/control.hpp"
#include "pathsweep/core/say.hpp"

// How a command talks to its user. The commands that Python runs write through these alone.
namespace pathsweep::cli {

/// A message, for standard error. It never throws: a log that cannot be written must not end a run.
void say(const std::string& text);

/// A result, for standard output.
void print(const std::string& text);

/// Prints each step's name, then a line at each tenth of it, but no more than one a second.
[[nodiscard]] Control console_control(int threads);

/// For a step that shows no progress, but can still be stopped.
[[nodiscard]] Control quiet_control(int threads);

/// What stands in for the terminal when a command runs inside another program.
struct Console {
    Say say;
    Say print;
    decltype(Control::progress) progress;
    std::stop_token stop;
};

/// The progress lines of console_control(), for another destination than standard error.
[[nodiscard]] decltype(Control::progress) progress_lines(Say destination);

/// While it lives, the functions above use `console` on this thread.
class Redirection {
public:
    explicit Redirection(const Console& console);
    ~Redirection();
    Redirection(const Redirection&) = delete;
    Redirection& operator=(const Redirection&) = delete;

private:
    const Console* previous_;
};

}  // namespace pathsweep::cli
