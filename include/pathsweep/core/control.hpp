#pragma once

#include <functional>
#include <stdexcept>
#include <stop_token>
#include <string_view>

namespace pathsweep {

/// Thrown by a call that was asked to stop.
class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("cancelled") {}
};

/// How a caller runs, watches and stops a long call. None of it changes a result.
struct Control {
    int threads = 1;
    /// Told the present step, such as "fitting segment", and the share of it that is done. Calls
    /// can come from any thread, but one at a time. It may be empty.
    std::function<void(std::string_view step, double done)> progress;
    std::stop_token stop;

    void throw_if_cancelled() const {
        if (stop.stop_requested()) throw Cancelled();
    }

    /// Every report of progress is also a chance to stop.
    void report(std::string_view step, double done = 0) const {
        if (progress) progress(step, done);
        throw_if_cancelled();
    }
};

}  // namespace pathsweep
