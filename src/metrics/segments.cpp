// The scores of temporal action segmentation (Lea et al. 2017), after matching the stages.

#include <algorithm>
#include <cstdint>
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

/// Myers's bit-vector algorithm (1999), since one long record can have 100,000 segments. It fills
/// the usual table 64 rows at a time, and keeps only the differences of neighbouring cells.
class Levenshtein {
public:
    explicit Levenshtein(int true_stages) : rows_of_stage_(true_stages) {}

    std::size_t operator()(std::span<const Segment> real, std::span<const Segment> found) {
        across_.assign(found.size(), 1);
        for (std::size_t top = 0; top < real.size(); top += kRows) {
            const auto band = real.subspan(top, std::min(kRows, real.size() - top));
            for (std::size_t row = 0; row < band.size(); ++row)
                rows_of_stage_[band[row].stage] |= Rows{1} << row;
            fill_band(band.size() - 1, found);
            for (const Segment& segment : band) rows_of_stage_[segment.stage] = 0;
        }
        return std::accumulate(across_.begin(), across_.end(), std::ssize(real));
    }

private:
    using Rows = std::uint64_t;
    static constexpr std::size_t kRows = 64;

    void fill_band(std::size_t last_row, std::span<const Segment> found) {
        // The rows in which a cell is one more, or one less, than the cell above it.
        Rows more_than_above = ~Rows{0};
        Rows less_than_above = 0;
        for (std::size_t column = 0; column < found.size(); ++column) {
            const int stage = found[column].stage;
            const bool is_true_stage = stage >= 0 && stage < std::ssize(rows_of_stage_);
            const Rows equal = is_true_stage ? rows_of_stage_[stage] : 0;
            const Rows top_is_more = across_[column] > 0 ? 1 : 0;
            const Rows top_is_less = across_[column] < 0 ? 1 : 0;
            const Rows seeds = equal | top_is_less;
            const Rows same_as_diagonal =
                (((seeds & more_than_above) + more_than_above) ^ more_than_above) | seeds |
                less_than_above;
            Rows more_than_left = less_than_above | ~(same_as_diagonal | more_than_above);
            Rows less_than_left = more_than_above & same_as_diagonal;
            across_[column] = static_cast<int>((more_than_left >> last_row) & 1) -
                              static_cast<int>((less_than_left >> last_row) & 1);
            more_than_left = (more_than_left << 1) | top_is_more;
            less_than_left = (less_than_left << 1) | top_is_less;
            more_than_above = less_than_left | ~(same_as_diagonal | more_than_left);
            less_than_above = more_than_left & same_as_diagonal;
        }
    }

    std::vector<Rows> rows_of_stage_;  ///< in the present band
    std::vector<int> across_;  ///< each cell of the last row filled, less the one to its left
};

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
    Levenshtein levenshtein(stage_count(truth));
    for (std::size_t record = 0; record + 1 < offsets.size(); ++record) {
        find_segments(truth, offsets[record], offsets[record + 1], real);
        find_segments(stages, offsets[record], offsets[record + 1], found);
        for (Segment& segment : found) segment.stage = partners[segment.stage];
        hits += count_hits(real, found);
        segments += real.size() + found.size();
        edit += 1 - 1.0 * levenshtein(real, found) / std::max(real.size(), found.size());
    }
    return {.accuracy = share_right(truth, stages, partners),
            .segment_f1 = 2 * hits / segments,
            .edit = edit / (offsets.size() - 1)};
}

}  // namespace pathsweep::metrics
