#include "sweep/coordinator/progress.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "pathsweep/tables/wording.hpp"

namespace pathsweep::sweep {
namespace {

constexpr std::size_t kFailuresShown = 10;

}  // namespace

Progress::Progress(std::size_t total, std::size_t finished_before, const Request& request)
    : say_(request.say),
      on_terminal_(request.on_terminal),
      total_(total),
      finished_(finished_before),
      next_show_(on_terminal_ ? 0 : 5) {
    print(fmt::format("{}: {} in the store, {} to run", tables::counted(total, "task"),
                      finished_before, total - finished_before),
          true);
}

Progress::~Progress() {
    if (on_terminal_) say_("\r\033[K");
}

void Progress::count_failure(const std::string& task, const std::string& reason) {
    if (++failed_ <= kFailuresShown) print(fmt::format("{} failed: {}", task, reason), true);
}

void Progress::show(double seconds_left) {
    const double now = seconds();
    if (now < next_show_) return;
    // A log gets about 30 lines in the first hour, and 12 in each hour after it.
    next_show_ = now + (on_terminal_ ? 0.5 : std::clamp(now / 5, 10.0, 300.0));
    print(
        fmt::format("{}/{} done{} in {}, about {} left", finished_, tables::counted(total_, "task"),
                    failed_ > 0 ? fmt::format(" ({} failed)", failed_) : "", tables::duration(now),
                    tables::duration(seconds_left)),
        !on_terminal_);
}

void Progress::print(const std::string& line, bool stays) const {
    say_(fmt::format("{}{}{}", on_terminal_ ? "\r\033[K" : "", line, stays ? "\n" : ""));
}

}  // namespace pathsweep::sweep
