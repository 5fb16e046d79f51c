#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "segment/model.hpp"

namespace pathsweep::segment {

/// What the stages emit, for one record at a time, with a stage in each SIMD lane.
template <int Width>
class Emissions {
public:
    using Lanes = baselines::Row<Width>;

    Emissions(const Steps& steps, const Counts& counts)
        : steps_(steps), counts_(counts), laws_(steps.variables()) {
        used_.head(counts.stages).setOnes();
        for (std::size_t variable = 0; variable < laws_.size(); ++variable) {
            const Index first = steps.first_tokens[variable];
            const Index tokens = steps.first_tokens[variable + 1] - first;
            Totals totals;
            for (Index token = first; token < first + tokens; ++token) {
                totals.own += row_of<Width>(counts.own, token);
                totals.background += counts.background(token);
            }
            const float share =
                (totals.background + 1) / (totals.background + totals.own.sum() + 4);
            laws_[variable] = {.totals = totals,
                               .background_share =
                                   counts.parts.background ? std::clamp(share, 0.01F, 0.5F) : 1e-6F,
                               .tokens = std::max<float>(tokens, 1)};
        }
    }

    /// Takes what the record gave out of the candidate's counts, which are those that are read.
    void withdraw(std::size_t record, Candidate& candidate) {
        add(record, candidate, -1, [](Index /*term*/) {});
    }

    /// Gives each step's chance in each stage if it is no repeat.
    /// Returns the log of what scaling took out.
    double emit(std::size_t record, Rows& chances) {
        weigh_terms(record);
        const Index first_step = steps_.first_steps[record];
        const Index length = steps_.length(record);
        const auto chance_of = [terms = chances_.data()](const Entry& entry) {
            return Lanes::Map(terms + entry.term * Index{Width});
        };
        double log_scale = 0;
        for (Index step = 0; step < length; ++step) {
            const std::span<const Entry> entries = steps_[first_step + step];
            if (entries.size() == 1 && entries[0].weight == 1) {
                row_of<Width>(chances, step) = chance_of(entries[0]) * used_;
                continue;
            }
            Lanes sum = Lanes::Zero();
            for (auto entry = entries.begin(); entry != entries.end();) {
                const float weight = entry->weight;
                Lanes product = chance_of(*entry++);
                for (int factors = 1;
                     factors < kFactorsToALog && entry != entries.end() && entry->weight == weight;
                     ++factors) {
                    product *= chance_of(*entry++);
                }
                sum += weight * product.log();
            }
            // A repeat has chance 1 on the same scale.
            const float largest = steps_.about[first_step + step].repeats ? 0 : sum.maxCoeff();
            row_of<Width>(chances, step) = (sum - largest).max(kLeastLogDensity).exp() * used_;
            log_scale += largest;
        }
        return log_scale;
    }

    /// After emit(): puts a withdrawn record back, as the candidate's `fresh` now shares it out.
    void deposit(std::size_t record, Candidate& candidate) {
        const Index first_term = steps_.first_terms[record];
        std::fill_n(&candidate.own.data()[first_term * Width],
                    (steps_.first_terms[record + 1] - first_term) * Width, 0.F);
        float* const sums = &candidate.own.data()[first_term * Width];
        for (auto step = steps_.first_steps[record]; step < steps_.first_steps[record + 1];
             ++step) {
            const Lanes fresh = row_of<Width>(candidate.fresh, step);
            for (const Entry& entry : steps_[step]) {
                Lanes::Map(sums + entry.term * Index{Width}) += entry.weight * fresh;
            }
        }
        add(record, candidate, 1, [&](Index term) {
            const float background = background_chances_[term - first_term];
            const Lanes chance = row_of<Width>(chances_, term - first_term);
            const Lanes part = row_of<Width>(candidate.own, term) / chance;
            row_of<Width>(candidate.own, term) = part * (chance - background);
            candidate.background(term) = part.sum() * background;
        });
    }

private:
    // Pseudo-counts of each token.
    static constexpr float kOwnPrior = 0.1F;
    static constexpr float kBackgroundPrior = 1;
    // Products stay clear of subnormal numbers, which are slow.
    static constexpr float kLeastLogDensity = -16;
    static constexpr int kFactorsToALog = 4;

    struct Totals {
        Lanes own = Lanes::Zero();
        double background = 0;
    };

    /// Of one variable.
    struct Law {
        Totals totals;
        float background_share = 0;
        float tokens = 0;
        Lanes own_scale = Lanes::Zero();
        float background_scale = 0;
        std::size_t scaled_for = -1;  ///< the record that the scales leave out
    };

    /// Adds each of the record's terms to the counts, once `prepare` has seen it.
    template <class Prepare>
    void add(std::size_t record, Candidate& candidate, float sign, const Prepare& prepare) {
        // Sums that wait in registers spare each term a wait for the one before.
        Totals waiting;
        std::int32_t variable = 0;
        const auto settle = [&] {
            laws_[variable].totals.own += waiting.own;
            laws_[variable].totals.background += waiting.background;
            waiting = {};
        };
        const Index end = steps_.first_terms[record + 1];
        for (Index index = steps_.first_terms[record]; index < end; ++index) {
            const Term term = steps_.terms[index];
            if (term.variable != variable) settle();
            variable = term.variable;
            prepare(index);
            const Lanes own = sign * row_of<Width>(candidate.own, index);
            const float background = sign * candidate.background(index);
            row_of<Width>(candidate.counts.own, term.token) += own;
            candidate.counts.background(term.token) += background;
            waiting.own += own;
            waiting.background += background;
        }
        settle();
    }

    void rescale(Law& law) const {
        law.own_scale =
            used_ * (1 - law.background_share) / (law.totals.own.max(0) + kOwnPrior * law.tokens);
        law.background_scale = law.background_share / (std::max(law.totals.background, 0.0) +
                                                       kBackgroundPrior * law.tokens);
    }

    void weigh_terms(std::size_t record) {
        const std::span<const Term> terms = steps_.terms_of(record);
        if (std::ssize(terms) > chances_.rows()) {
            chances_.resize(terms.size(), Width);
            background_chances_.resize(terms.size());
        }
        for (Index index = 0; const auto [token, variable] : terms) {
            Law& law = laws_[variable];
            if (std::exchange(law.scaled_for, record) != record) rescale(law);
            const float background = (std::max(counts_.background(token), 0.F) + kBackgroundPrior) *
                                     law.background_scale;
            background_chances_[index] = background;
            row_of<Width>(chances_, index++) =
                (row_of<Width>(counts_.own, token).max(0) + kOwnPrior) * law.own_scale + background;
        }
    }

    const Steps& steps_;
    const Counts& counts_;
    Lanes used_ = Lanes::Zero();
    std::vector<Law> laws_;
    Rows chances_;                       ///< of the record's terms, the background included
    Eigen::ArrayXf background_chances_;  ///< the background's part of them
};

}  // namespace pathsweep::segment
