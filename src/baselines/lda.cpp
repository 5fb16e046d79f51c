#include <array>
#include <bit>
#include <cmath>

#include "pathsweep/baselines/rows.hpp"
#include "pathsweep/baselines/topics.hpp"
#include "pathsweep/core/control.hpp"
#include "pathsweep/core/random.hpp"

namespace pathsweep::baselines {
namespace {

constexpr int kMostMixtureUpdates = 100;
constexpr float kSettledChange = 1e-3F;
// Keeps a product of two weights a normal float, and a token's total weight above zero.
constexpr float kLeastLogWeight = -35;

/// exp(digamma(x)) to 1e-5: three steps of the recurrence, then the asymptotic series.
template <class Values>
EIGEN_ALWAYS_INLINE Values exp_digamma(const Values& x) {
    const Values steps = (x * (3 * x + 6) + 2) / (x * (x + 1) * (x + 2));
    const Values shifted = x + 2.5F;
    const Values inverse = shifted.inverse();
    const Values squared = inverse.square();
    return (shifted + inverse * (1.0F / 24 + squared * (-37.0F / 5760 + squared * 0.003F))) *
           (-steps).max(kLeastLogWeight).exp();
}

/// exp(E[log P(token | topic)]), padded.
Rows token_weights(const Matrix& parameters) {
    Rows weights = Rows::Zero(parameters.rows, padded(parameters.columns));
    const Rows totals = view(parameters).cast<double>().colwise().sum().cast<float>();
    weights.leftCols(parameters.columns) =
        exp_digamma<Rows>(view(parameters)).rowwise() / exp_digamma(totals).row(0);
    return weights;
}

struct Inference {
    Matrix mixtures;   ///< documents x topics
    Rows assignments;  ///< tokens x padded topics: how often each topic produced each token
    double loss = 0;
};

/// Settles the mixtures of several documents at once, one in each SIMD lane. A lane whose document
/// has settled takes the next.
class Mixer {
public:
    Mixer(const Bags& documents, const Matrix& parameters)
        : documents_(documents),
          topics_(parameters.columns),
          weights_(token_weights(parameters)),
          mixtures_(Table::Ones(topics_, kLanes)),
          shares_(mixtures_),
          sums_(mixtures_),
          found_{Matrix(documents.size(), topics_), Rows::Zero(weights_.rows(), weights_.cols())} {
        Index longest = 0;
        for (std::size_t document = 0; document < documents.size(); ++document) {
            longest = std::max<Index>(longest, documents[document].size());
        }
        counts_ = Table::Zero(longest, kLanes);
        lane_weights_ = Table::Ones(longest * topics_, kLanes);
    }

    Inference run() && {
        std::uint32_t busy = 0;
        for (int lane = 0; lane < kLanes; ++lane) busy |= std::uint32_t{take_next(lane)} << lane;
        while (busy != 0) {
            const Lanes change = update();
            updates_ += 1;
            std::uint32_t settled = 0;
            for (int lane = 0; lane < kLanes; ++lane) {
                const bool is_still = change[lane] < kSettledChange * topics_;
                const bool is_last = updates_[lane] == kMostMixtureUpdates;
                settled |= std::uint32_t{is_still || is_last} << lane;
            }
            for (settled &= busy; settled != 0; settled &= settled - 1) {
                const int lane = std::countr_zero(settled);
                with_width(weights_.cols(), [&](auto width) { finish<width>(lane); });
                if (!take_next(lane)) busy &= ~(1U << lane);
            }
        }
        found_.loss /= std::max(tokens_, 1.0);
        return std::move(found_);
    }

private:
    static constexpr int kLanes = 16;
    using Lanes = Row<kLanes>;
    using Table = Eigen::Array<float, Eigen::Dynamic, kLanes, Eigen::RowMajor>;

    bool take_next(int lane) {
        if (next_ == documents_.size()) return false;
        const auto entries = documents_[in_lane_[lane] = next_++];
        counts_.col(lane).head(lengths_[lane]).setZero();
        for (Index at = 0; const auto [token, count] : entries) {
            for (Index topic = 0; topic < topics_; ++topic) {
                lane_weights_(at * topics_ + topic, lane) = weights_(token, topic);
            }
            counts_(at++, lane) = count;
        }
        lengths_[lane] = entries.size();
        updates_[lane] = 0;
        mixtures_.col(lane).setOnes();
        shares_.col(lane).setOnes();
        return true;
    }

    /// Returns how far each mixture moved.
    Lanes update() {
        const Index topics = topics_;
        const auto row = [](auto* table, Index index) {
            return Lanes::Map(table + index * kLanes);
        };
        float* const sums = sums_.setZero().data();
        float* const shares = shares_.data();
        const Index longest = lengths_.maxCoeff();
        for (Index at = 0; at < longest; ++at) {
            const float* const weights = &lane_weights_(at * topics, 0);
            Lanes total = Lanes::Zero();
            for (Index topic = 0; topic < topics; ++topic)
                total += row(shares, topic) * row(weights, topic);
            const Lanes ratio = counts_.row(at) / total;
            for (Index topic = 0; topic < topics; ++topic)
                row(sums, topic) += ratio * row(weights, topic);
        }
        Lanes change = Lanes::Zero();
        for (Index topic = 0; topic < topics; ++topic) {
            const Lanes updated = 1.0F / topics + row(shares, topic) * row(sums, topic);
            change += (updated - mixtures_.row(topic)).abs();
            mixtures_.row(topic) = updated;
            row(shares, topic) = exp_digamma(updated);
        }
        return change;
    }

    template <int Width>
    void finish(int lane) {
        const std::size_t document = in_lane_[lane];
        Row<Width> shares = Row<Width>::Zero(weights_.cols());
        for (Index topic = 0; topic < topics_; ++topic) {
            found_.mixtures(document, topic) = mixtures_(topic, lane);
            shares[topic] = shares_(topic, lane);
        }
        shares /= shares.sum();
        for (const auto [token, count] : documents_[document]) {
            const auto joint = shares * row_of<Width>(weights_, token);
            const float chance = joint.sum();
            const float occurrences = count * documents_.weights[document];
            row_of<Width>(found_.assignments, token) += joint * (occurrences / chance);
            found_.loss -= occurrences * std::log(chance);
            tokens_ += occurrences;
        }
    }

    const Bags& documents_;
    Index topics_;
    Rows weights_;
    // A row for each topic, for each entry of a document, or for each topic of each entry.
    Table mixtures_;
    Table shares_;
    Table sums_;
    Table counts_;
    Table lane_weights_;
    std::array<std::size_t, kLanes> in_lane_{};
    Eigen::Array<int, 1, kLanes> lengths_ = decltype(lengths_)::Zero();
    Lanes updates_ = Lanes::Zero();
    std::size_t next_ = 0;
    double tokens_ = 0;
    Inference found_;
};

}  // namespace

Topics fit_lda(const Bags& documents, int topics, const LdaOptions& options, std::uint64_t seed) {
    Topics fit{.weights = Matrix(documents.token_count, topics)};
    Random random(seed);
    for (float& weight : fit.weights.values) weight = std::exp(0.1 * random.normal());
    for (int pass = 0; pass < options.passes; ++pass) {
        if (options.stop.stop_requested()) throw Cancelled();
        const Inference inferred = Mixer(documents, fit.weights).run();
        fit.weights = unpad(inferred.assignments + 1.0F / topics, topics);
        fit.loss_curve.push_back(inferred.loss);
    }
    return fit;
}

Matrix lda_mixtures(const Bags& documents, const Matrix& weights) {
    return Mixer(documents, weights).run().mixtures;
}

}  // namespace pathsweep::baselines
