#include "report/pathway/selection.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace pathsweep::report {
namespace {

constexpr std::size_t kMostStages = 40;
constexpr std::size_t kMostEdges = 50;
/// Stages on no edge are left out of a figure that has more than this.
constexpr std::size_t kComfortableStages = 12;
constexpr int kMostStarts = 4;
/// A start or an end is drawn if this share of the patients have it.
constexpr double kCommonStart = 0.1;

void keep_largest(const Summary& summary, std::vector<int>& stages, std::size_t most) {
    std::ranges::stable_sort(stages, std::greater(),
                             [&](int stage) { return summary.stages[stage].events; });
    stages.resize(std::min(stages.size(), most));
    std::ranges::sort(stages);
}

std::vector<Move> moves_among(const Summary& summary, const std::vector<int>& stages) {
    const auto absent = [&](int stage) {
        return stage >= 0 && !std::ranges::binary_search(stages, stage);
    };
    std::vector<Move> moves = summary.moves;
    std::erase_if(moves, [&](const Move& move) { return absent(move.from) || absent(move.to); });
    return moves;
}

}  // namespace

std::vector<int> listed_stages(const Summary& summary) {
    std::vector<int> stages;
    for (int stage = 0; stage < std::ssize(summary.stages); ++stage) {
        if (summary.stages[stage].is_described()) stages.push_back(stage);
    }
    keep_largest(summary, stages, kMostStages);
    return stages;
}

std::vector<Move> listed_edges(const Summary& summary) {
    std::vector<Move> edges = moves_among(summary, listed_stages(summary));
    std::erase_if(edges, [](const Move& move) { return !move.weight; });
    std::ranges::stable_sort(edges, std::greater(), &Move::weight);
    edges.resize(std::min(edges.size(), kMostEdges));
    std::ranges::sort(edges, {}, [](const Move& edge) { return std::pair(edge.from, edge.to); });
    return edges;
}

std::vector<int> drawn_stages(const Summary& summary) {
    std::vector<int> stages = listed_stages(summary);
    const std::vector<Move> edges = listed_edges(summary);
    if (edges.empty() || stages.size() <= kComfortableStages) {
        keep_largest(summary, stages, kComfortableStages);
        return stages;
    }
    std::erase_if(stages, [&](int stage) {
        return std::ranges::none_of(
            edges, [&](const Move& edge) { return edge.from == stage || edge.to == stage; });
    });
    return stages;
}

std::vector<Move> drawn_moves(const Summary& summary) {
    const std::vector<int> stages = drawn_stages(summary);
    std::vector<Move> drawn = listed_edges(summary);
    std::vector<Move> others = moves_among(summary, stages);
    // Moves between stages are no part of the answer where the pathway has no edge at all.
    std::erase_if(others, [&](const Move& move) {
        return drawn.empty() && move.from != kStart && move.to != kEnd;
    });
    std::ranges::stable_sort(others, std::greater(),
                             [](const Move& move) { return move.patients; });

    int starts = 0;
    int ends = 0;
    for (const Move& move : others) {
        if (move.patients < kCommonStart * *summary.patients) break;
        if ((move.from == kStart && starts++ < kMostStarts) ||
            (move.to == kEnd && ends++ < kMostStarts)) {
            drawn.push_back(move);
        }
    }
    const auto connect = [&](int stage, int Move::* side) {
        if (std::ranges::find(drawn, stage, side) != drawn.end()) return;
        const auto commonest = std::ranges::find(others, stage, side);
        if (commonest != others.end()) drawn.push_back(*commonest);
    };
    for (const int stage : stages) {
        connect(stage, &Move::to);
        connect(stage, &Move::from);
    }
    connect(kStart, &Move::from);
    connect(kEnd, &Move::to);
    return drawn;
}

}  // namespace pathsweep::report
