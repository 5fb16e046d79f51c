#include "sweep/workers/crashes.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <latch>
#include <thread>

namespace pathsweep::sweep {
namespace {

/// Crashes in the thread of one task while a bystander runs in another.
[[noreturn]] void crash_beside_bystander(const std::function<void()>& crash) {
    note_crashes_in("/dev/stderr");
    const Blame blame("here\n");
    std::latch started(1);
    const std::jthread other([&] {
        const Blame bystander("there\n");
        started.count_down();
        ::pause();
    });
    started.wait();
    crash();
    ::_exit(0);
}

void expect_blamed(const std::string& tasks, const std::function<void()>& crash) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_DEATH(crash_beside_bystander(crash), testing::StrEq(tasks));
}

TEST(CrashesDeathTest, AThreadsOwnFaultBlamesItsTaskAlone) {
    expect_blamed("here\n", [] { std::abort(); });
    expect_blamed("here\n", [] { __builtin_trap(); });
}

TEST(CrashesDeathTest, ASignalToTheProcessBlamesEveryRunningTask) {
    expect_blamed("here\nthere\n", [] { ::kill(::getpid(), SIGABRT); });
}

}  // namespace
}  // namespace pathsweep::sweep
