#pragma once

#include <optional>
#include <string>

#include "pathsweep/core/training.hpp"
#include "pathsweep/sweep/transport.hpp"

namespace pathsweep::sweep {

/// A group for the length of one training. Before each operation the members tell each other that
/// they are still there, and one that has failed says so instead, so nobody waits for it.
class GuardedGroup final : public Group {
public:
    /// `world_rank` is this member's name in messages.
    GuardedGroup(Collectives& members, int world_rank)
        : members_(members), world_rank_(world_rank) {}

    [[nodiscard]] int rank() const override { return members_.rank(); }
    [[nodiscard]] int size() const override { return members_.size(); }
    void sum(std::span<float> values) override;
    void broadcast(std::string& bytes) override;

    /// Every member's last call, however its training ended. All get the same answer: the failure
    /// of the first member that had one of its own, with its rank.
    [[nodiscard]] std::optional<std::string> conclude(const std::optional<std::string>& failure);

private:
    void call_the_roll();

    Collectives& members_;
    int world_rank_;
    std::string last_roll_;  ///< empty until a member has left
};

}  // namespace pathsweep::sweep
