#pragma once

#include <span>
#include <vector>

#include "neural/model/objectives.hpp"
#include "pathsweep/neural/transformer.hpp"

namespace pathsweep::neural {

/// All that one model needs to go on, in its own layout and so whatever its bundle was.
struct TrainingState {
    std::vector<float> weights;
    std::vector<float> means;    ///< AdamW's
    std::vector<float> squares;  ///< AdamW's
    std::vector<float> losses;   ///< one for each step taken

    bool operator==(const TrainingState&) const = default;
};

/// Takes steps for a bundle of models, on this member's shard of each batch.
/// A step's batch and dropout follow from a model's seed and the step's number alone.
class Trainer {
public:
    /// An empty state starts afresh. `group` may be null.
    Trainer(const Backend& backend, const Options& options, std::span<const Trainee> bundle,
            std::span<const TrainingState> states, Group* group);

    /// Leaves the whole batch's gradients in gradients(), and returns this member's part of each
    /// loss.
    Tensor find_gradients();

    /// The same, and then AdamW's update. It never waits for the device.
    void take_step();

    /// Waits for the device. Every member of a group must call it.
    [[nodiscard]] std::vector<TrainingState> states() const;

    [[nodiscard]] const Tensor& gradients() const { return gradients_; }
    [[nodiscard]] const Tensor& losses() const { return history_; }
    [[nodiscard]] const Matrix& scales(std::size_t model) const { return logs_[model].scales; }

private:
    void restore(std::span<const Trainee> bundle, std::span<const TrainingState> states);

    const Backend& backend_;
    Options options_;
    Group* group_;
    Index models_;
    std::vector<ScaledLog> logs_;
    Corpus corpus_;
    Model model_;
    std::vector<Layout> own_layouts_;
    Sharding sharding_;
    Index first_segment_ = 0;
    Batch batch_;
    Array<Segment> segments_;
    Array<Clock> clocks_;
    Array<AdamRates> rates_;
    Tensor weights_, gradients_, means_, squares_;  ///< models x weights
    Tensor history_;                                ///< models x steps
};

}  // namespace pathsweep::neural
