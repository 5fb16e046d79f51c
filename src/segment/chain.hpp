#pragma once

#include <cmath>
#include <utility>

#include "segment/model.hpp"
#include "segment/rhythm.hpp"

namespace pathsweep::segment {

/// How records move, as probabilities.
struct Chain {
    Rows start;
    Rows moves;  ///< on leaving; a row and its `end` sum to 1, but for the penalty on returns
    Rows end;
    Rows leave;   ///< ages x stages
    Rows repeat;  ///< on staying
};

[[nodiscard]] Chain estimate_chain(const Counts& counts);

/// Forward-backward over (stage, age of the stay), for one record at a time, with a stage in each
/// SIMD lane.
template <int Width>
class ChainPass {
public:
    ChainPass(const Steps& steps, const Counts& counts)
        : ChainPass(steps, counts.stages, estimate_chain(counts), estimate_rhythm(counts)) {}

    /// Returns a buffer (steps x stages) for the caller to fill with emission probabilities.
    /// Steps that copy the one before are handled by the repeat model.
    Rows& open(std::size_t record) {
        about_ = &steps_.about[steps_.first_steps[record]];
        length_ = steps_.length(record);
        is_cut_off_ = steps_.length(record) >= steps_.cutoff;
        if (length_ > chances_.rows()) {
            for (Rows* rows : {&chances_, &leaving_, &posteriors_}) rows->resize(length_, Width);
            forward_.resize(length_ * kAges, Width);
            scales_.resize(length_);
            may_repeat_.resize(length_);
        }
        return chances_;
    }

    /// Returns the log-likelihood. A step's rows of forward_, times its scale, are
    /// P(stage, age | the record so far).
    double forward() {
        keep_to_known_stages();
        float* ages = forward_.data();
        const Lanes first = (chance_at(0) * start_).max(kLeastForward);
        Ages::Map(ages).setZero();
        row(ages, 0) = first;
        row_of<Width>(leaving_, 0) = first * leave_.row(0);
        double log_likelihood = 0;
        double likelihood = first.sum();
        float scale = scales_[0] = 1 / likelihood;
        for (Index step = 1; step < length_; ++step, ages += kAges * Width) {
            // These sums do not need the scale, and so do not wait for it.
            Lanes stayers = Lanes::Zero();
            Lanes leavers = Lanes::Zero();
            const Lanes staying = chance_on_staying(step) * scale;
#pragma GCC unroll 16
            for (Index age = kAges - 1; age > 0; --age) {
                Lanes before = row(ages, age - 1) * stay_.row(age - 1);
                if (age == kAges - 1) before += row(ages, age) * stay_.row(age);
                stayers += before;
                leavers += before * leave_.row(age);
                row(ages, kAges + age) = (before * staying).max(kLeastForward);
            }
            const Lanes entered =
                (multiply(&leaving_(step - 1, 0), moves_) * (chance_on_entering(step) * scale))
                    .max(kLeastForward);
            row(ages, kAges) = entered;
            row_of<Width>(leaving_, step) = entered * leave_.row(0) + leavers * staying;
            const float sum = (entered + stayers * staying).sum();
            scale = scales_[step] = 1 / sum;
            // A logarithm for every step would cost as much as the rest of it.
            likelihood *= sum;
            if (likelihood < 1e-250) log_likelihood += std::log(std::exchange(likelihood, 1.0));
        }
        ending_ = is_cut_off_ ? 1 / scale : (row_of<Width>(leaving_, length_ - 1) * end_).sum();
        return log_likelihood + std::log(likelihood * ending_ * scale);
    }

    /// Sets the posteriors and adds to the counts. If `fresh` is given, its rows get the part of
    /// each step's posteriors in which it is no repeat.
    void backward(float* fresh) {
        Lanes on_leaving = end_ / ending_;
        Lanes on_staying = Lanes::Zero();
        // Times a step's rows of forward_, it is P(stage, age | the whole record).
        Ages future = Ages::Zero();
        if (is_cut_off_) {
            on_staying = on_leaving.setConstant(1 / ending_);
            future.setOnes();
            unfinished_ += Ages::Map(&forward_((length_ - 1) * kAges, 0)) * stay_ / ending_;
        } else {
            ends_ += on_leaving * row_of<Width>(leaving_, length_ - 1);
        }
        for (Index step = length_ - 1;; --step) {
            const float* ages = &forward_(step * kAges, 0);
            Lanes stayed = Lanes::Zero();
#pragma GCC unroll 16
            for (Index age = 0; age < kAges; ++age) {
                const Lanes past = row(ages, age);
                const Lanes next =
                    leave_.row(age) * on_leaving +
                    stay_.row(age) * on_staying * future.row(std::min(age + 1, kAges - 1));
                future.row(age) = next;
                left_.row(age) += past * on_leaving;
                if (age > 0) stayed += past * next;
                if (age == kAges - 1) oldest_ += past * next;
            }
            const Lanes entered = row(ages, 0) * future.row(0);
            row_of<Width>(posteriors_, step) = entered + stayed;
            if (fresh != nullptr) row(fresh, step) = entered + stayed;
            if (step == 0) {
                starts_ += entered;
                return;
            }
            const Lanes staying = chance_on_staying(step);
            const Lanes repeated = stayed * repeat_chance(step) / staying.max(kLeastForward);
            repeated_ += repeated;
            staying_gaps_.row(about_[step].gap_class) += stayed;
            entering_gaps_.row(about_[step].gap_class) += entered;
            if (fresh != nullptr) row(fresh, step) = entered + (stayed - repeated).max(0);
            on_staying = staying * scales_[step - 1];
            const Lanes entering = future.row(0) * (chance_on_entering(step) * scales_[step - 1]);
            on_leaving = multiply(entering.data(), moves_back_);
            const float* leaving = &leaving_(step - 1, 0);
            for (Index from = 0; from < stages_; ++from)
                moved_.row(from) += leaving[from] * entering;
        }
    }

    /// The record's steps x padded stages.
    [[nodiscard]] auto posteriors() const {
        return Eigen::Map<const Table<Eigen::Dynamic>>(posteriors_.data(), length_, Width);
    }

    /// The chain's counts over the records so far.
    void store(Counts& counts) const {
        counts.starts = starts_;
        counts.ends = ends_;
        counts.repeats = repeated_;
        counts.staying_gaps = staying_gaps_;
        counts.entering_gaps = entering_gaps_;
        counts.moves = moved_ * moves_;
        counts.left = left_ * leave_;
        // A stay that reaches an age ends at that age or a later one, or is cut off.
        counts.reached = left_ * leave_ + unfinished_;
        for (Index age = kAges - 1; age > 0; --age) {
            counts.reached.row(age - 1) += counts.reached.row(age);
        }
        counts.reached.row(kAges - 1) = oldest_;
    }

private:
    using Lanes = baselines::Row<Width>;
    template <int Height>
    using Table = Eigen::Array<float, Height, Width, Eigen::RowMajor>;
    using Ages = Table<kAges>;
    using Gaps = Table<kGapClasses>;

    /// Products with it stay clear of subnormal numbers, which are slow.
    static constexpr float kLeastForward = 1e-20F;

    ChainPass(const Steps& steps, Index stages, const Chain& chain, const Rhythm& rhythm)
        : start_(chain.start),
          end_(chain.end),
          repeat_(chain.repeat),
          leave_(chain.leave),
          stay_(1 - chain.leave),
          moves_(chain.moves),
          moves_back_(chain.moves.transpose()),
          gap_on_staying_(rhythm.on_staying),
          gap_on_entering_(rhythm.on_entering),
          steps_(steps),
          stages_(stages) {}

    void keep_to_known_stages() {
        for (Index step = 0; step < length_; ++step) {
            const int known = about_[step].known_stage;
            may_repeat_[step] = about_[step].repeats;
            if (known == kUnknownStage) continue;
            const float chance = chances_(step, known);
            row_of<Width>(chances_, step).setZero();
            chances_(step, known) = chance;
            // A repeat stays in the stage before, whichever that is.
            if (step > 0 && about_[step - 1].known_stage != known) may_repeat_[step] = 0;
        }
    }

    template <class Value>
    static auto row(Value* table, Index index) {
        return Lanes::Map(table + index * Width);
    }

    [[nodiscard]] auto chance_at(Index step) const { return row_of<Width>(chances_, step); }

    [[nodiscard]] Lanes repeat_chance(Index step) const {
        return repeat_ * may_repeat_[step] * gap_on_staying_.row(about_[step].gap_class);
    }

    [[nodiscard]] Lanes chance_on_staying(Index step) const {
        return (1 - repeat_) * chance_at(step) * gap_on_staying_.row(about_[step].gap_class) +
               repeat_chance(step);
    }

    [[nodiscard]] Lanes chance_on_entering(Index step) const {
        return chance_at(step) * gap_on_entering_.row(about_[step].gap_class);
    }

    /// Two sums halve the wait for each addition. The padding makes the last odd row harmless.
    [[nodiscard]] EIGEN_ALWAYS_INLINE Lanes multiply(const float* weights,
                                                     const Table<Width>& table) const {
        Lanes even = weights[0] * table.row(0);
        Lanes odd = weights[1] * table.row(1);
        for (Index stage = 2; stage < stages_; stage += 2) {
            even += weights[stage] * table.row(stage);
            odd += weights[stage + 1] * table.row(stage + 1);
        }
        return even + odd;
    }

    const Lanes start_;
    const Lanes end_;
    const Lanes repeat_;
    const Ages leave_;
    const Ages stay_;
    const Table<Width> moves_;
    const Table<Width> moves_back_;
    const Gaps gap_on_staying_;
    const Gaps gap_on_entering_;

    // Counts. `left_` and `moved_` still lack their own probability as a factor.
    Lanes starts_ = Lanes::Zero();
    Lanes ends_ = Lanes::Zero();
    Lanes repeated_ = Lanes::Zero();
    Lanes oldest_ = Lanes::Zero();  ///< steps at the last age
    Ages left_ = Ages::Zero();
    Ages unfinished_ = Ages::Zero();
    Table<Width> moved_ = Table<Width>::Zero();
    Gaps staying_gaps_ = Gaps::Zero();
    Gaps entering_gaps_ = Gaps::Zero();

    const Steps& steps_;
    Index stages_;
    const Step* about_ = nullptr;
    Index length_ = 0;
    bool is_cut_off_ = false;
    float ending_ = 0;
    Rows chances_;
    Rows forward_;
    Rows leaving_;
    Rows posteriors_;
    Eigen::ArrayXf scales_;
    Eigen::ArrayXf may_repeat_;  ///< 1 or 0
};

}  // namespace pathsweep::segment
