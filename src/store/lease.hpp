#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <thread>

namespace pathsweep::store {

struct LeaseTiming {
    std::chrono::milliseconds beat{2000};
    /// A holder on another machine is dead after this long without a beat.
    std::chrono::milliseconds silence{20'000};
    /// How long to wait for a silent holder on this machine to end.
    std::chrono::milliseconds time_to_die{60'000};
};

/// The right to write a store, without file locks: the file lease.N of the highest N in the
/// journal's folder. It names its process, and grows by a byte at each beat. A dead holder is
/// succeeded by creating lease.N+1, which only one contender can do.
class Lease {
public:
    /// Throws an InputError if a live process holds it.
    explicit Lease(std::filesystem::path store, LeaseTiming timing = {});
    ~Lease();

    /// Throws if this process was taken for dead, as after a long suspension, and has a successor.
    void confirm() const;

private:
    [[nodiscard]] bool try_to_take();
    [[nodiscard]] bool is_held() const;
    void beat(const std::stop_token& stop) const;

    std::filesystem::path store_;
    LeaseTiming timing_;
    int generation_ = 0;
    std::jthread heart_;
};

/// "process 12 on node7" if a run seems to be writing the store. It never waits.
[[nodiscard]] std::optional<std::string> live_holder(const std::filesystem::path& store);

}  // namespace pathsweep::store
