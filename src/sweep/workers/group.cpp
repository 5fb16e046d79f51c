#include "sweep/workers/group.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace pathsweep::sweep {
namespace {

constexpr char kPresent = 'p';
constexpr char kEnded = 'e';
constexpr char kFailed = 'f';

}  // namespace

void GuardedGroup::call_the_roll() {
    if (last_roll_.empty()) {
        const std::string roll = members_.exchange(kPresent);
        if (roll.find_first_not_of(kPresent) == std::string::npos) return;
        last_roll_ = roll;
    }
    throw std::runtime_error("another rank has left the group");
}

void GuardedGroup::sum(std::span<float> values) {
    call_the_roll();
    members_.sum(values);
}

void GuardedGroup::broadcast(std::string& bytes) {
    call_the_roll();
    members_.broadcast(bytes, 0);
}

std::optional<std::string> GuardedGroup::conclude(const std::optional<std::string>& failure) {
    if (last_roll_.empty()) last_roll_ = members_.exchange(failure ? kFailed : kEnded);
    if (last_roll_.find_first_not_of(kEnded) == std::string::npos) return std::nullopt;
    const std::size_t failed = last_roll_.find(kFailed);
    const std::size_t speaker = failed != std::string::npos ? failed : last_roll_.find(kEnded);
    std::string reason =
        fmt::format("rank {}: {}", world_rank_, failure.value_or("it ended before its group did"));
    members_.broadcast(reason, static_cast<int>(speaker));
    return reason;
}

}  // namespace pathsweep::sweep
