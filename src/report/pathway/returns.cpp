#include "report/pathway/returns.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>

namespace pathsweep::report {
namespace {

/// The median time to reach the earliest of each stage's members.
std::vector<double> times_to_reach(const Summary& summary, std::size_t level) {
    const Labels& joining = summary.joinings[level];
    std::vector<double> times(stage_count(joining), std::numeric_limits<double>::infinity());
    for (const publish::StageTimes& row : summary.study.times) {
        if (row.group != 0 || !row.to_reach.median) continue;
        double& time = times[joining[row.stage]];
        time = std::min(time, row.to_reach.median->time);
    }
    return times;
}

}  // namespace

Returns find_returns(std::vector<Move> moves, const Summary& summary, std::size_t level) {
    const std::vector<double> times = times_to_reach(summary, level);
    // A reader takes the higher box for the earlier, so a move to a stage that is reached no sooner
    // weighs more. Time alone must not decide: follow-up is reached at once where many patients
    // have nothing else.
    constexpr std::size_t kWeightOfOnward = 3;
    std::ranges::stable_sort(moves, std::greater(), [&](const Move& move) {
        const bool is_onward =
            move.from == kStart || move.to == kEnd || times[move.from] <= times[move.to];
        return move.patients * (is_onward ? kWeightOfOnward : 1);
    });
    std::map<int, std::set<int>> below;
    Returns returns;
    for (const Move& move : moves) {
        if (below[move.to].contains(move.from)) {
            returns.emplace(move.from, move.to);
            continue;
        }
        std::set<int> gained = below[move.to];
        gained.insert(move.to);
        below.try_emplace(move.from);
        for (auto& [stage, lower] : below) {
            if (stage == move.from || lower.contains(move.from))
                lower.insert(gained.begin(), gained.end());
        }
    }
    return returns;
}

}  // namespace pathsweep::report
