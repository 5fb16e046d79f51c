#include "pathsweep/baselines/word2vec.hpp"

#include <array>
#include <span>
#include <stdexcept>
#include <utility>

#include "baselines/windows.hpp"
#include "pathsweep/baselines/rows.hpp"
#include "pathsweep/core/control.hpp"
#include "pathsweep/core/random.hpp"

namespace pathsweep::baselines {
namespace {

constexpr int kTargets = 6;      // the true token, then the negative samples
constexpr int kTokensAhead = 6;  // their work takes about as long as a fetch from memory
constexpr float kFinalRateShare = 0.004F;
constexpr float kSaturatedScore = 6;

/// All tokens in order, so that a document is a range of them.
struct Text {
    std::vector<std::int32_t> tokens;
    std::vector<EventRange> documents;
    std::size_t longest_document = 0;
};

Text as_text(const Sequences& sequences, Window window) {
    Text text;
    std::vector<std::size_t> tokens_before{0};
    for (const std::int32_t bag : sequences.events.of_event) {
        for (const TokenCount& entry : sequences.events[bag]) text.tokens.push_back(entry.token);
        tokens_before.push_back(text.tokens.size());
    }
    text.documents.resize(sequences.event_count());
    for_each_window(sequences.offsets, window, [&](std::size_t event, EventRange events) {
        const EventRange tokens{tokens_before[events.begin], tokens_before[events.end]};
        text.documents[event] = tokens;
        text.longest_document = std::max(text.longest_document, tokens.end - tokens.begin);
    });
    return text;
}

/// Each token fills slots in proportion to its count to the power 0.75.
std::vector<std::int32_t> noise_table(const Eigen::ArrayXd& totals) {
    const Eigen::ArrayXd weights = (totals * totals.sqrt()).sqrt();
    const double slots_per_weight = (1024 + 16 * weights.size()) / weights.sum();
    std::vector<std::int32_t> table;
    double slots = 0;
    for (std::int32_t token = 0; token < weights.size(); ++token) {
        slots += weights[token] * slots_per_weight;
        table.resize(std::lround(slots), token);
    }
    return table;
}

/// A token stays if a random 63-bit number is below its limit.
std::vector<std::uint64_t> keep_limits(const Eigen::ArrayXd& totals, double subsample) {
    std::vector<std::uint64_t> limits(totals.size());
    const double common = subsample * totals.sum();
    for (Index token = 0; token < totals.size(); ++token) {
        const double rarity = subsample == 0 ? 1 : common / totals[token];
        limits[token] = std::min(std::sqrt(rarity) + rarity, 1.0) * 0x1p63;
    }
    return limits;
}

/// What chance decides for one token of a document.
struct Draw {
    int reach;
    std::array<std::int32_t, kTargets> targets;
};

/// With many variables, neither the noise table nor the vectors fit in the cache. Drawing for a
/// whole document at once lets the processor fetch from both while it computes.
void draw_ahead(std::span<const std::int32_t> kept, int window,
                const std::vector<std::int32_t>& noise, Random& random, std::vector<Draw>& draws) {
    for (std::size_t centre = 0; centre < kept.size(); ++centre) {
        Draw& draw = draws[centre];
        draw.reach = 1 + static_cast<int>(random.below(window));
        draw.targets[0] = kept[centre];
        for (int target = 1; target < kTargets; ++target)
            draw.targets[target] = random.below(noise.size());
    }
    // In a loop of their own, many of these reads are under way at once.
    for (Draw& draw : std::span(draws).first(kept.size())) {
        for (std::int32_t& target : std::span(draw.targets).subspan(1)) target = noise[target];
    }
}

void prefetch_row(const Rows& table, std::int32_t token) {
    __builtin_prefetch(&table(token, 0));
    __builtin_prefetch(&table(token, table.cols() - 1));
}

template <int Width>
void train(const Sequences& sequences, const Word2VecOptions& options, Random random, Rows& vectors,
           Rows& outputs) {
    const Text text = as_text(sequences, options.document);
    const Eigen::ArrayXd totals = token_totals(sequences.events);
    const std::vector<std::int32_t> noise = noise_table(totals);
    const std::vector<std::uint64_t> limits = keep_limits(totals, options.subsample);
    std::vector<std::int32_t> kept(text.longest_document);
    std::vector<Draw> draws(text.longest_document);
    Row<Width> context(vectors.cols());
    Row<Width> correction(vectors.cols());
    const Row<8> truth{1, 0, 0, 0, 0, 0, 0, 0};

    const auto predict = [&](int centre, int begin, int end, float rate) {
        context.setZero();
        for (int near = begin; near < end; ++near) {
            if (near != centre) context += row_of<Width>(vectors, kept[near]);
        }
        context *= 1.0F / (end - begin - 1);
        const std::array<std::int32_t, kTargets> targets = draws[centre].targets;
        const auto score = [&](int target) {
            return (context * row_of<Width>(outputs, targets[target])).sum();
        };
        const Row<8> scores{score(0), score(1), score(2), score(3), score(4), score(5), 0, 0};
        const Row<8> steps =
            rate *
            (truth - (1 + (-scores.max(-kSaturatedScore).min(kSaturatedScore)).exp()).inverse());
        correction.setZero();
        for (int target = 0; target < kTargets; ++target) {
            const float step = steps[target] * (target == 0 || targets[target] != targets[0]);
            auto output = row_of<Width>(outputs, targets[target]);
            correction += step * output;
            output += step * context;
        }
        for (int near = begin; near < end; ++near) {
            if (near != centre) row_of<Width>(vectors, kept[near]) += correction;
        }
    };

    double rate = options.learning_rate;
    const double decay = rate * (1 - kFinalRateShare) / options.epochs / text.documents.size();
    for (int epoch = 0; epoch < options.epochs; ++epoch) {
        if (options.stop.stop_requested()) throw Cancelled();
        for (const EventRange document : text.documents) {
            rate -= decay;
            int length = 0;
            for (std::size_t index = document.begin; index < document.end; ++index) {
                kept[length] = text.tokens[index];
                length += random() >> 1U < limits[text.tokens[index]] ? 1 : 0;
            }
            if (length < 2) continue;
            draw_ahead(std::span(kept).first(length), options.window, noise, random, draws);
            for (int centre = 0; centre < length; ++centre) {
                if (centre + options.window + kTokensAhead < length) {
                    prefetch_row(vectors, kept[centre + options.window + kTokensAhead]);
                    for (const std::int32_t target : draws[centre + kTokensAhead].targets)
                        prefetch_row(outputs, target);
                }
                const int reach = draws[centre].reach;
                predict(centre, std::max(centre - reach, 0), std::min(centre + reach + 1, length),
                        rate);
            }
        }
    }
}

}  // namespace

Word2Vec fit_word2vec(const Sequences& sequences, const Word2VecOptions& options,
                      std::uint64_t seed) {
    Random random(seed);
    Matrix start(sequences.events.token_count, options.dimensions);
    for (float& value : start.values) value = (2 * random.uniform() - 1) / options.dimensions;
    Rows vectors = pad(start);
    Rows outputs = Rows::Zero(vectors.rows(), vectors.cols());
    with_width(vectors.cols(),
               [&](auto width) { train<width>(sequences, options, random, vectors, outputs); });
    if (!std::isfinite(vectors.square().sum())) {
        throw std::runtime_error("the word vectors diverged: lower method.learning_rate");
    }
    return {unpad(vectors, options.dimensions), unpad(outputs, options.dimensions)};
}

Matrix event_vectors(const Sequences& sequences, const Matrix& vectors, Window document) {
    const Bags& events = sequences.events;
    Matrix points(sequences.event_count(), vectors.columns);
    for_each_window(sequences.offsets, document, [&](std::size_t event, EventRange range) {
        auto point = view(points).row(event);
        const auto own = events[events.of_event[event]];
        if (!own.empty() && std::cmp_less(own[0].token, sequences.first_tokens[1])) {
            point = view(vectors).row(own[0].token);
            return;
        }
        float tokens = 0;
        for (std::size_t near = range.begin; near < range.end; ++near) {
            for (const TokenCount& entry : events[events.of_event[near]]) {
                point += view(vectors).row(entry.token);
                ++tokens;
            }
        }
        point /= std::max(tokens, 1.0F);
    });
    return points;
}

}  // namespace pathsweep::baselines
