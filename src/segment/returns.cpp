#include "segment/returns.hpp"

#include <bitset>

namespace pathsweep::segment {

ReturnCounter::ReturnCounter(Index width)
    : moves_(Rows::Zero(width, width)), returns_(moves_), visited_(moves_) {}

void ReturnCounter::add(const Eigen::Ref<const Rows>& posteriors) {
    std::bitset<kMostStages> visited;
    Index stage = 0;
    posteriors.row(0).maxCoeff(&stage);
    for (Index step = 1; step < posteriors.rows(); ++step) {
        if (posteriors(step, stage) > 0.5F) continue;
        Index next = 0;
        posteriors.row(step).maxCoeff(&next);
        if (next == stage) continue;
        visited.set(stage);
        ++moves_(stage, next);
        returns_(stage, next) += visited[next] ? 1 : 0;
        for (Index other = 0; other < visited_.cols(); ++other)
            visited_(stage, other) += visited[other] ? 1 : 0;
        stage = next;
    }
}

Rows ReturnCounter::shares() const {
    return (returns_ + visited_.colwise() / moves_.rowwise().sum().max(1)) / (moves_ + 1);
}

}  // namespace pathsweep::segment
