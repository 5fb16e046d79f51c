#include "sweep/workers/work.hpp"

#include <new>

#include "pathsweep/core/stopwatch.hpp"

namespace pathsweep::sweep {

std::optional<std::string> failure_of(const std::function<void()>& step) {
    try {
        step();
        return std::nullopt;
    } catch (const std::bad_alloc&) {
        return "out of memory";
    } catch (const std::exception& error) {
        return error.what();
    }
}

std::map<std::string, store::Cell> circumstances(const std::string& device, int ranks,
                                                 std::size_t models, double earlier_seconds) {
    return {{"device", device},
            {"ranks_per_task", 1.0 * ranks},
            {"models_per_pass", 1.0 * models},
            {"resumed", earlier_seconds > 0 ? 1.0 : 0.0}};
}

std::function<void(double)> forecasts(Dispatcher& dispatcher, const Unit& unit) {
    return [&dispatcher, number = unit.number, first = -1.0, watch = Stopwatch(),
            due = 1.0](double done) mutable {
        if (first < 0) {  // which is above 0 after a checkpoint
            first = done;
            watch = {};
        }
        if (watch.seconds() < due || done <= first) return;
        due = 2 * watch.seconds();
        dispatcher.foresee(number, watch.seconds() * (1 - done) / (done - first));
    };
}

}  // namespace pathsweep::sweep
