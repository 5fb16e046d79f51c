#include <algorithm>
#include <array>
#include <numeric>

#include "pathsweep/core/parallel.hpp"
#include "pathsweep/segment/segment.hpp"
#include "segment/view.hpp"

namespace pathsweep::segment {
namespace {

/// Patients are labelled in batches of about so many events, which bounds the memory.
constexpr std::size_t kBatchEvents = 100'000;

struct Verdict {
    std::int32_t stage = 0;
    float probability = 0;
};

/// Labels some patients' events.
class Batch {
public:
    Batch(const View& view, const EventLog& events, std::span<const std::size_t> patients)
        : view_(view), events_(events), steps_(make_steps(events, view.reading, patients)) {
        for (Step& step : steps_.about) step.known_stage = pin_of(step);
        chances_ = posteriors(steps_, view.chosen);
        for (Step& step : steps_.about) step.known_stage = kUnknownStage;
        for (const View::Finer& finer : view.finer)
            finer_.push_back(posteriors(steps_, finer.counts));
    }

    void write(Decoding& decoding) const {
        for (std::size_t index = 0; index < steps_.size(); ++index) {
            const Step& step = steps_.about[index];
            const Verdict of_step = judge(chances_.row(index), index);
            const bool spans = view_.spans.applies_to(events_, step);
            for (std::size_t event = step.first_event; event < step.end_event; ++event) {
                Verdict verdict = of_step;
                if (const std::int32_t pin = pin_of(event); pin != kUnknownStage) {
                    verdict = divide({view_.groups[pin], 1}, index);
                } else if (spans) {
                    const Eigen::ArrayXf own = event_chances(view_.spans, steps_, chances_, index,
                                                             events_.categorical[0].codes[event]);
                    verdict = judge({own.data(), chances_.columns}, index);
                }
                decoding.labels[event] = verdict.stage;
                decoding.probabilities[event] = std::min(verdict.probability, 1.F);
            }
        }
    }

private:
    [[nodiscard]] std::int32_t pin_of(std::size_t event) const {
        if (view_.pins.empty()) return kUnknownStage;
        const std::int32_t code = events_.categorical.at(0).codes[event];
        return code == kMissingCode || code >= std::ssize(view_.pins) ? kUnknownStage
                                                                      : view_.pins[code];
    }

    /// The stage to which the step's pinned events all belong, if there is one.
    [[nodiscard]] std::int32_t pin_of(const Step& step) const {
        std::int32_t shared = kUnknownStage;
        for (std::size_t event = step.first_event; event < step.end_event; ++event) {
            const std::int32_t pin = pin_of(event);
            if (pin == kUnknownStage) continue;
            if (shared != kUnknownStage && shared != pin) return kUnknownStage;
            shared = pin;
        }
        return shared;
    }

    /// From the probabilities of the chosen fit's stages to a stage of the view's level.
    [[nodiscard]] Verdict judge(std::span<const float> chances, std::size_t step) const {
        Verdict verdict{view_.groups[std::ranges::max_element(chances) - chances.begin()]};
        for (std::size_t stage = 0; stage < chances.size(); ++stage) {
            if (view_.groups[stage] == verdict.stage) verdict.probability += chances[stage];
        }
        return divide(verdict, step);
    }

    [[nodiscard]] Verdict divide(Verdict verdict, std::size_t step) const {
        for (std::size_t level = 0; level < finer_.size(); ++level) {
            if (verdict.stage != view_.finer[level].stage) continue;
            const std::span<const float> chances = finer_[level].row(step);
            const float old_half = chances[verdict.stage] + 1e-30F;
            const float new_half = chances.back() + 1e-30F;
            if (new_half > old_half) verdict.stage = chances.size() - 1;
            verdict.probability *= std::max(old_half, new_half) / (old_half + new_half);
        }
        return verdict;
    }

    const View& view_;
    const EventLog& events_;
    Steps steps_;
    Matrix chances_;
    std::vector<Matrix> finer_;
};

}  // namespace

Decoding decode(const NamedMatrices& model, const EventLog& events, int threads) {
    const View view = from_matrices(model);
    Decoding decoding{Labels(events.event_count()), std::vector<float>(events.event_count())};
    const std::size_t count = events.patient_count();
    const std::size_t batches = std::min(events.event_count() / kBatchEvents + 1, count);
    parallel_for(batches, threads, [&](std::size_t batch) {
        const std::size_t first = count * batch / batches;
        std::vector<std::size_t> patients(count * (batch + 1) / batches - first);
        std::iota(patients.begin(), patients.end(), first);
        Batch(view, events, patients).write(decoding);
    });
    return decoding;
}

}  // namespace pathsweep::segment
