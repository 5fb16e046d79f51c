#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "sweep/dispatcher.hpp"
#include "sweep/task/shared_fit.hpp"

namespace pathsweep::sweep {

/// A unit on its way to its results.
struct Work {
    Unit unit;
    std::unique_ptr<SharedFit> fit;  ///< an automaton has none
    methods::TrainingOutcome trained;
    std::optional<std::string> failure;
    std::map<std::string, store::Cell> circumstances;
    bool suspect = false;
};

/// Why `step` threw, or nothing if it did not.
[[nodiscard]] std::optional<std::string> failure_of(const std::function<void()>& step);

/// The cells that say how a task was trained.
[[nodiscard]] std::map<std::string, store::Cell> circumstances(const std::string& device, int ranks,
                                                               std::size_t models,
                                                               double earlier_seconds);

/// Turns a training's progress into its time left, told ever more seldom.
[[nodiscard]] std::function<void(double)> forecasts(Dispatcher& dispatcher, const Unit& unit);

}  // namespace pathsweep::sweep
