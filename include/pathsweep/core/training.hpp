#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "pathsweep/core/matrix.hpp"

// What a runner lends to a long fit: a device, other ranks, and a place for checkpoints.
namespace pathsweep {

struct Device {
    std::optional<int> gpu;  ///< its index among those that this process sees; empty for the CPU
};

/// Ranks that train one model together. Every member makes the same calls in the same order.
/// A call throws once any member has failed, so that none waits for ever.
class Group {
public:
    virtual ~Group() = default;

    [[nodiscard]] virtual int rank() const = 0;
    [[nodiscard]] virtual int size() const = 0;

    /// Replaces each value by its sum over the members, who all get the same bits.
    virtual void sum(std::span<float> values) = 0;

    /// Replaces `bytes`, of any length, by member 0's.
    virtual void broadcast(std::string& bytes) = 0;
};

/// Keeps one fit's state between processes. In a group only member 0 has one.
class Checkpoints {
public:
    enum class Request { carry_on, save, save_and_stop };

    virtual ~Checkpoints() = default;

    /// What was last saved; empty for a fit that starts afresh.
    [[nodiscard]] virtual NamedMatrices load() = 0;

    /// Asked every few steps, so it must be cheap.
    [[nodiscard]] virtual Request poll() = 0;

    virtual void save(const NamedMatrices& state) = 0;
};

/// Thrown by a fit, on every member of its group, once it has saved after `save_and_stop`.
class Stopped : public std::runtime_error {
public:
    Stopped() : std::runtime_error("stopped at a checkpoint") {}
};

/// Thrown by a fit whose device can no longer be trusted. It says nothing against the task, and
/// nothing in this process can mend it: after most errors, CUDA refuses all further work.
/// Other members of a group may be waiting on their own devices, for ever.
class DeviceFault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace pathsweep
