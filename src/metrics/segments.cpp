// The scores of temporal action segmentation (Lea et al. 2017), after matching the stages.

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "metrics/overlap.hpp"
#include "pathsweep/metrics/scores.hpp"

namespace pathsweep::metrics {
namespace {

struct Segment {
    std::size_t begin = 0;
    std::size_t end = 0;
    int stage = 0;
};

void find_segments(const Labels& stages, std::size_t begin, std::size_t end,
                   std::vector<Segment>& segments) {
    segments.clear();
    for (std::size_t event = begin; event < end; ++event) {
        if (event == begin || stages[event] != stages[event - 1]) {
            segments.push_back({.begin = event, .stage = stages[event]});
        }
        segments.back().end = event + 1;
    }
}

/// Two segments of one stage have an event of another between them, so no segment can share half
/// of its union with both. Each overlapping pair can therefore be judged by itself.
std::size_t count_hits(const std::vector<Segment>& truth, const std::vector<Segment>& found) {
    std::size_t hits = 0;
    auto real = truth.begin();
    for (auto guess = found.begin(); guess != found.end() && real != truth.end();) {
        const std::size_t shared =
            std::min(real->end, guess->end) - std::max(real->begin, guess->begin);
        const std::size_t joint =
            std::max(real->end, guess->end) - std::min(real->begin, guess->begin);
        if (real->stage == guess->stage && 2 * shared >= joint) ++hits;
        const bool real_ends = real->end <= guess->end;
        if (guess->end <= real->end) ++guess;
        if (real_ends) ++real;
    }
    return hits;
}

/// `costs` is room for one row of the table.
std::size_t levenshtein(const std::vector<Segment>& first, const std::vector<Segment>& second,
                        std::vector<std::size_t>& costs) {
    costs.resize(second.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const Segment& segment : first) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t at = 0; at < second.size(); ++at) {
            const std::size_t replaced = diagonal + (segment.stage == second[at].stage ? 0 : 1);
            diagonal = costs[at + 1];
            costs[at + 1] = std::min({replaced, diagonal + 1, costs[at] + 1});
        }
    }
    return costs.back();
}

double share_right(const Labels& truth, const Labels& stages, const std::vector<int>& partners) {
    double right = 0;
    for (std::size_t event = 0; event < truth.size(); ++event) {
        right += partners[stages[event]] == truth[event] ? 1 : 0;
    }
    return right / truth.size();
}

}  // namespace

double accuracy(const Labels& truth, const Labels& stages) {
    return share_right(truth, stages, match_stages(truth, stages));
}

MatchedScores matched_scores(const Labels& truth, const Labels& stages,
                             std::span<const std::size_t> offsets) {
    const std::vector<int> partners = match_stages(truth, stages);
    double hits = 0;
    double segments = 0;
    double edit = 0;
    std::vector<Segment> real;
    std::vector<Segment> found;
    std::vector<std::size_t> costs;
    for (std::size_t record = 0; record + 1 < offsets.size(); ++record) {
        find_segments(truth, offsets[record], offsets[record + 1], real);
        find_segments(stages, offsets[record], offsets[record + 1], found);
        for (Segment& segment : found) segment.stage = partners[segment.stage];
        hits += count_hits(real, found);
        segments += real.size() + found.size();
        edit += 1 - 1.0 * levenshtein(real, found, costs) / std::max(real.size(), found.size());
    }
    return {.accuracy = share_right(truth, stages, partners),
            .segment_f1 = 2 * hits / segments,
            .edit = edit / (offsets.size() - 1)};
}

}  // namespace pathsweep::metrics
