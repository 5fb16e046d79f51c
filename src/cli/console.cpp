#include "cli/console.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "pathsweep/core/stopwatch.hpp"

namespace pathsweep::cli {
namespace {

struct ProgressLines {
    std::string step;
    Stopwatch clock;
    int tenths = 0;
    double printed_at = 0;

    void operator()(std::string_view present, double done) {
        if (present != step) {
            *this = {.step = std::string(present)};
            say(step + '\n');
        }
        const double seconds = clock.seconds();
        if (static_cast<int>(10 * done) <= tenths || done >= 1 || seconds < printed_at + 1) return;
        tenths = static_cast<int>(10 * done);
        printed_at = seconds;
        say(fmt::format("  {:.0f}%, about {:.0f} s left\n", 100 * done,
                        seconds * (1 - done) / done));
    }
};

}  // namespace

void say(const std::string& text) { std::fputs(text.c_str(), stderr); }

Control console_control(int threads) { return {.threads = threads, .progress = ProgressLines()}; }

}  // namespace pathsweep::cli
