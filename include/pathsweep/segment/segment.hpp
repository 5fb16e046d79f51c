#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/guide.hpp"
#include "pathsweep/core/level.hpp"
#include "pathsweep/core/matrix.hpp"
#include "pathsweep/core/pathway.hpp"

/// Cuts records into stays in a few stages, and chooses how many (docs/segment.md).
namespace pathsweep::segment {

inline constexpr int kMostStages = 32;

/// The parts of the model. Each can be switched off to see what it contributes.
struct Parts {
    bool stays = true;       ///< each stage has its own law of stay lengths
    bool repeats = true;     ///< a step may copy the one before
    bool background = true;  ///< some codes come from a law that all stages share
    bool gaps = true;        ///< the time between visits depends on the stage, and on its changes
    bool leave_out = true;   ///< a record is fitted with the code counts of the other records
    double doubt = 0.2;      ///< the cost in nats of a step whose stage is wholly uncertain
};

/// What makes stages broad where the records have no natural count. docs/segment.md gives each
/// value's reason, and the scores around it.
struct Breadth {
    double resolution = 1.5;     ///< a community of codes has so many times the links of chance
    double observations = 40;    ///< the most independent observations that one record counts as
    double return_penalty = 4;   ///< in nats, for going back to a stage
    double least_share = 0.05;   ///< of all that stages gain, which each must add
    double entropy_share = 0.5;  ///< of the mean gain for a nat of entropy, which each must reach
};

struct Options {
    Parts parts;
    Breadth breadth;
    bool coarsen = true;        ///< prefer broad stages where the records have no natural count
    int search_steps = 30'000;  ///< the search reads a sample of about this many time steps
};

struct Run {
    std::optional<int> stages;  ///< from 1 to kMostStages: a coarser or finer view of the same fit
    std::uint64_t seed = 0;     ///< draws the samples of patients, and nothing else
    double patient_share = 1;   ///< of the patients to fit on
    int threads = 1;
    std::function<void(double)> progress;  ///< told the rough share that is done; may be empty
};

struct Fit {
    NamedMatrices model;
    std::vector<Level> levels;
    /// Minus the score for each step, after every pass on the way from one stage to the chosen fit.
    std::vector<float> loss_curve;
};

/// Beyond the search, whose cost is bounded, the time is linear in the events.
[[nodiscard]] Fit fit(const EventLog& events, const Options& options, const Run& run,
                      const Guide& guide = {});

/// The model that another method's stages lead to. Of too many stages, the largest are kept.
[[nodiscard]] NamedMatrices fit_from_labels(const EventLog& events, const Labels& labels,
                                            std::uint64_t seed);

struct Decoding {
    Labels labels;
    std::vector<float> probabilities;  ///< of each event's label, given its whole record
};

/// The order of events that tie on time plays no part. It also reads release 0.1.0's models.
[[nodiscard]] Decoding decode(const NamedMatrices& model, const EventLog& events, int threads = 1);

}  // namespace pathsweep::segment
