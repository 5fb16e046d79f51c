#include "sweep/workers/crashes.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <utility>
#include <vector>

namespace pathsweep::sweep {
namespace {

using Slot = std::atomic<const std::string*>;

constexpr std::size_t kMostThreads = 8192;  // a lane and a trainer for each of --threads
constexpr std::size_t kSignalStackBytes = 1 << 18;

std::string note_path;
std::array<struct sigaction, NSIG> earlier_actions;
std::array<Slot, kMostThreads> slots;
std::atomic<std::size_t> slots_taken = 0;
thread_local Slot* own_slot = nullptr;

/// The handler needs a stack of its own when the fault is that the thread's has overflowed.
class SignalStack {
public:
    SignalStack() {
        const stack_t stack{.ss_sp = memory_.data(), .ss_size = memory_.size()};
        ::sigaltstack(&stack, nullptr);
    }
    ~SignalStack() {
        const stack_t none{.ss_flags = SS_DISABLE};
        ::sigaltstack(&none, nullptr);
    }

private:
    std::vector<char> memory_ = std::vector<char>(kSignalStackBytes);
};

/// A signal sent to the whole process lands on any thread, and says nothing about that one.
bool arose_in_this_thread(const siginfo_t& cause) {
    return cause.si_code > 0 || (cause.si_code == SI_TKILL && cause.si_pid == ::getpid());
}

void write_note(int signal, siginfo_t* cause, void* /*context*/) {
    const int note = ::open(note_path.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0666);
    const bool knows_culprit =
        arose_in_this_thread(*cause) && own_slot != nullptr && *own_slot != nullptr;
    for (const Slot& slot : slots) {
        const std::string* tasks = slot;
        if (tasks == nullptr || (knows_culprit && &slot != own_slot)) continue;
        [[maybe_unused]] const auto written = ::write(note, tasks->data(), tasks->size());
    }
    ::close(note);
    ::sigaction(signal, &earlier_actions[signal], nullptr);
    ::raise(signal);
}

}  // namespace

void note_crashes_in(const std::filesystem::path& note) {
    note_path = note.string();
    struct sigaction action{};
    action.sa_sigaction = write_note;
    action.sa_flags = SA_ONSTACK | SA_SIGINFO;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
        ::sigaction(signal, &action, &earlier_actions[signal]);
    }
}

Blame::Blame(std::string tasks) : tasks_(std::move(tasks)) {
    thread_local const SignalStack stack;
    if (own_slot == nullptr) own_slot = &slots.at(slots_taken++);
    outer_ = own_slot->exchange(&tasks_);
}

Blame::~Blame() { *own_slot = outer_; }

}  // namespace pathsweep::sweep
