#include "store/lease.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <sstream>
#include <system_error>

#include "pathsweep/core/error.hpp"
#include "store/descriptor.hpp"
#include "store/journal.hpp"

namespace pathsweep::store {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Empty for a file that has gone, as leases and processes do at any moment.
std::string content_of(const fs::path& path) {
    std::ostringstream content;
    content << std::ifstream(path).rdbuf();
    return content.str();
}

/// Fields of /proc/N/stat. The start time tells a process from a later one with its number.
enum StatusField { kState = 3, kParent = 4, kStartTime = 22 };

/// Empty once the process has ended.
std::string status_of(const std::string& process, StatusField wanted) {
    const std::string status = content_of("/proc/" + process + "/stat");
    std::istringstream words(status.substr(status.rfind(')') + 1));
    std::string word;
    if (!(words >> word) || word == "Z") return {};
    for (int field = 4; field <= wanted; ++field) words >> word;
    return word;
}

struct Holder {
    std::string host;
    std::string process;
    std::string started;
    std::string parent;  ///< when it took the lease. It may end first, as a shell does after nohup
    std::string process_table;  ///< process numbers mean the same only within one

    static Holder self() {
        std::array<char, 256> host{};
        ::gethostname(host.data(), host.size() - 1);
        const std::string process = std::to_string(::getpid());
        std::error_code ignored;
        return {host.data(), process, status_of(process, kStartTime), status_of(process, kParent),
                content_of("/proc/sys/kernel/random/boot_id").substr(0, 36) +
                    fs::read_symlink("/proc/self/ns/pid", ignored).string()};
    }

    static Holder parse(const std::string& content) {
        Holder holder;
        std::istringstream(content) >> holder.host >> holder.process >> holder.started >>
            holder.parent >> holder.process_table;
        return holder;
    }

    [[nodiscard]] std::string line() const {
        return fmt::format("{} {} {} {} {}\n", host, process, started, parent, process_table);
    }
    [[nodiscard]] std::string name() const {
        return fmt::format("process {} on {}", process, host);
    }
    [[nodiscard]] bool is_local() const {
        return host == self().host && process_table == self().process_table;
    }
    [[nodiscard]] bool is_running() const { return status_of(process, kStartTime) == started; }
    [[nodiscard]] bool is_suspended() const { return status_of(process, kState) == "T"; }
    [[nodiscard]] bool is_self() const {
        return is_local() && process == self().process && started == self().started;
    }
    /// A rank outlives a killed mpirun by a second, and still beats in that time.
    [[nodiscard]] std::chrono::milliseconds grace() const {
        return status_of(process, kParent) == parent ? 0s : 8s;
    }
};

fs::path lease_file(const fs::path& store, int generation) {
    return journal_folder(store) / fmt::format("lease.{}", generation);
}

/// 0 where there is no lease.
int latest_generation(const fs::path& store) {
    int latest = 0;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(journal_folder(store), ignored)) {
        const std::string name = entry.path().filename().string();
        int generation = 0;
        if (name.starts_with("lease.")) std::istringstream(name.substr(6)) >> generation;
        latest = std::max(latest, generation);
    }
    return latest;
}

template <class Condition>
bool comes_true(std::chrono::milliseconds patience, const Condition& condition) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(20ms);
    }
    return true;
}

/// Watches for a beat instead of reading the file's date, because nodes' clocks differ.
std::optional<Holder> wait_for_life(const fs::path& file, LeaseTiming timing) {
    std::string content;
    // A lease stays empty if its maker was killed at once.
    if (!comes_true(500ms, [&] { return !(content = content_of(file)).empty(); })) return {};
    const Holder holder = Holder::parse(content);
    const auto has_beaten = [&] { return content_of(file) != content; };
    const auto has_ended = [&] { return !holder.is_running() || !fs::exists(file); };
    bool alive = false;
    if (holder.is_local()) {
        // A killed process can take long to end, on a busy machine or with much memory to give
        // back, but it beats no more. One that is only suspended keeps its lease.
        comes_true(timing.time_to_die,
                   [&] { return has_ended() || has_beaten() || holder.is_suspended(); });
        alive = !comes_true(500ms + holder.grace(), has_ended);
    } else {
        alive = comes_true(timing.silence, has_beaten);
    }
    return alive && fs::exists(file) ? std::optional(holder) : std::nullopt;
}

}  // namespace

Lease::Lease(fs::path store, LeaseTiming timing) : store_(std::move(store)), timing_(timing) {
    while (!try_to_take()) std::this_thread::sleep_for(20ms);
    heart_ = std::jthread([this](const std::stop_token& stop) { beat(stop); });
}

Lease::~Lease() {
    heart_ = {};
    if (!is_held()) return;
    std::error_code ignored;
    for (int generation = 1; generation <= generation_; ++generation) {
        fs::remove(lease_file(store_, generation), ignored);
    }
    fs::remove(journal_folder(store_), ignored);  // only if it is empty
}

bool Lease::try_to_take() {
    make_directory(journal_folder(store_));
    const int latest = latest_generation(store_);
    if (latest > 0) {
        if (const auto holder = wait_for_life(lease_file(store_, latest), timing_)) {
            throw InputError(store_.string(),
                             fmt::format("another run is writing this store ({})", holder->name()),
                             "wait until it ends, or give this run another --out");
        }
    }
    generation_ = latest + 1;
    try {
        const Descriptor file(lease_file(store_, generation_), O_CREAT | O_EXCL);
        file.write(Holder::self().line());
        file.sync();
    } catch (const std::system_error& error) {
        // A rival was first, or the last holder has just removed the folder.
        if (error.code() != std::errc::file_exists &&
            error.code() != std::errc::no_such_file_or_directory) {
            throw;
        }
        return false;
    }
    if (is_held()) {
        if (latest > 0) fs::remove(lease_file(store_, latest));
        return true;
    }
    fs::remove(lease_file(store_, generation_));
    return false;
}

bool Lease::is_held() const {
    return latest_generation(store_) == generation_ &&
           Holder::parse(content_of(lease_file(store_, generation_))).is_self();
}

void Lease::confirm() const {
    if (is_held()) return;
    throw std::runtime_error(
        fmt::format("{}: another run has taken over this store, or its journal was removed\n"
                    "  run the job again once no other run is writing it",
                    store_.string()));
}

void Lease::beat(const std::stop_token& stop) const {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(lock, stop, timing_.beat, [&] { return stop.stop_requested(); })) {
        try {
            const Descriptor file(lease_file(store_, generation_), O_APPEND);
            file.write(".");
            file.sync();
            // A write survives a kill by itself. This bounds what a power cut can take.
            Descriptor(journal_file(store_), O_APPEND).sync();
        } catch (const std::system_error&) {
            continue;  // There may be no journal yet; the writer reports a disk's faults.
        }
    }
}

std::optional<std::string> live_holder(const fs::path& store) {
    const fs::path file = lease_file(store, latest_generation(store));
    const std::string content = content_of(file);
    if (content.empty()) return std::nullopt;
    const Holder holder = Holder::parse(content);
    std::error_code gone;
    const auto last_beat = fs::last_write_time(file, gone);
    const bool alive = holder.is_local()
                           ? holder.is_running()
                           : !gone && fs::file_time_type::clock::now() - last_beat < 1min;
    return alive ? std::optional(holder.name()) : std::nullopt;
}

}  // namespace pathsweep::store
