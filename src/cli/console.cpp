#include "cli/console.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <utility>

#include "pathsweep/core/stopwatch.hpp"

namespace pathsweep::cli {
namespace {

struct ProgressLines {
    Say say;
    std::string step;
    Stopwatch clock;
    int tenths = 0;
    double printed_at = 0;

    void operator()(std::string_view present, double done) {
        if (present != step) {
            *this = {.say = say, .step = std::string(present)};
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

thread_local const Console* redirected = nullptr;

}  // namespace

void say(const std::string& text) {
    if (redirected != nullptr) {
        redirected->say(text);
    } else {
        std::fputs(text.c_str(), stderr);
    }
}

void print(const std::string& text) {
    if (redirected != nullptr) {
        redirected->print(text);
    } else {
        fmt::print("{}", text);
    }
}

decltype(Control::progress) progress_lines(Say destination) {
    return ProgressLines{.say = std::move(destination)};
}

Control quiet_control(int threads) {
    return {.threads = threads,
            .stop = redirected != nullptr ? redirected->stop : std::stop_token()};
}

Control console_control(int threads) {
    Control control = quiet_control(threads);
    control.progress = redirected != nullptr ? redirected->progress : progress_lines(say);
    return control;
}

Redirection::Redirection(const Console& console) : previous_(std::exchange(redirected, &console)) {}

Redirection::~Redirection() { redirected = previous_; }

}  // namespace pathsweep::cli
