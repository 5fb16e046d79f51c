#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "pathsweep/cluster/cluster.hpp"
#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/guide.hpp"
#include "pathsweep/core/level.hpp"
#include "pathsweep/core/matrix.hpp"
#include "pathsweep/core/pathway.hpp"
#include "pathsweep/core/training.hpp"
#include "pathsweep/graph/graph.hpp"
#include "pathsweep/options/binder.hpp"

namespace pathsweep::synthetic {
struct Model;
}

namespace pathsweep::methods {

/// What a bundle's training gave one of its models, or why it gave nothing.
struct TrainingOutcome {
    NamedMatrices model;
    std::vector<float> loss_curve;
    std::string failure;
};

/// What a sweep lends to a method that runs a program of the user's.
struct Workplace {
    /// A folder that outlasts a stopped run. It may not exist yet. Empty where there is none.
    std::filesystem::path checkpoints;
    /// The rank's number among those of its machine, which picks its GPU. Empty to use none.
    std::optional<int> gpu_slot = 0;
    /// Gets all that the program prints. It may be empty.
    std::function<void(std::string_view)> log;
};

struct Context {
    std::uint64_t seed = 0;
    std::optional<int> stage_count;  ///< set only where the user allows methods to know it
    int threads = 1;                 ///< never changes the result
    /// Set only for a method whose traits say that it needs it.
    const synthetic::Model* generator = nullptr;
    /// Told the share of the fit that is done, from 0 to 1, by one thread at a time. It may be
    /// empty. It throws to cancel the fit.
    std::function<void(double)> progress;
    std::stop_token stop;  ///< for loops that report no progress; any thread may ask it
    /// A method whose seed would otherwise change nothing fits on this random share of patients.
    double patient_share = 1;
    const Guide* guide = nullptr;  ///< the user's pins and examples, if any
    /// For apply(): the version of the method that fitted a saved model, which may be an earlier
    /// one. It is empty for a model that this process has fitted.
    std::string model_version;

    Workplace workplace;

    // For a method that has a Training; others ignore them.
    Device device;
    Group* group = nullptr;
    Checkpoints* checkpoints = nullptr;
    /// Where the model was trained in a bundle already, fit() goes on from this.
    const TrainingOutcome* trained = nullptr;
};

/// Each event's stage, or each event's point (a row each) for the runner to cluster.
using Output = std::variant<Labels, Matrix>;

struct Fit {
    Output output;
    std::vector<float> loss_curve;     ///< the objective as the fit went; may be empty
    NamedMatrices model;               ///< all that apply() needs
    std::vector<Level> levels;         ///< empty without a hierarchy; its groups are of `output`
    std::vector<float> probabilities;  ///< of each event's stage; empty where the method has none
};

/// One model of a bundle.
struct Trainee {
    const EventLog* events = nullptr;
    Context context;  ///< the device and the group are the same for the whole bundle
};

/// The part of a method that trains by steps: on a GPU, in groups of ranks, with checkpoints, and
/// many models in one pass.
class Training {
public:
    virtual ~Training() = default;

    /// Methods whose keys are equal can share a bundle.
    [[nodiscard]] virtual std::string bundle_key() const = 0;

    /// How many such models fit in the device's free memory; 1 for a CPU.
    [[nodiscard]] virtual int bundle_capacity(Device device) const = 0;

    /// A model's result depends on its bundle by rounding alone, and one that diverges harms no
    /// other. A bundle too large for the device is trained in parts. May throw Stopped.
    [[nodiscard]] virtual std::vector<TrainingOutcome> train(
        std::span<const Trainee> bundle) const = 0;
};

/// What the runner must know of a method at its chosen settings. These are data, not virtual
/// functions, so that a method which wraps another copies them all and then changes a few.
struct Traits {
    /// Rough seconds on one core for so many events, for handing out the longest tasks first.
    std::function<double(std::size_t events)> seconds;
    /// Roughly how many times as long it takes where the number of stages is not given.
    double cost_of_unknown_count = 1;
    /// Part of a task's id and of a saved model. Raise it whenever the same settings would give
    /// another result.
    std::string version = "1";
    /// The rule that graph::Rule::automatic stands for.
    graph::Rule edge_rule = graph::Rule::thresholded;
    /// The further fits, with other seeds, that are cheap enough for `infer` to make unasked.
    int usual_checks = 0;
    bool takes_guide = false;  ///< it follows Context::guide
    /// How its points are clustered, if it gives points.
    cluster::Options clustering;
    /// Null for a method that only has fit(). It lives as long as the method.
    const Training* training = nullptr;
    bool needs_generator = false;
    /// For a floor: a sweep gives it the true number of stages even where methods do not get it.
    bool always_told_stage_count = false;
    bool runs_program = false;      ///< it makes use of Context::workplace
    bool program_uses_gpu = false;  ///< so a rank runs one such task at a time
    /// The scripts that it runs, by name, as they were when it was bound. A store keeps them.
    std::map<std::string, std::string> files;
    /// Why these settings are less than the published budget; empty where they are not.
    std::string reduced_budget;
};

/// For Traits::seconds, where the time grows in step with the events.
[[nodiscard]] inline std::function<double(std::size_t)> seconds_per_event(double seconds) {
    return [seconds](std::size_t events) { return seconds * events; };
}

/// A way to label or embed events. Clustering, graph inference and scoring are the runner's,
/// so that all methods are compared by the same code. Its const members are thread-safe.
class Method {
public:
    virtual ~Method() = default;

    /// Reads the method's keys from the binder's "method" section. It comes first, and once.
    void bind(options::Binder& method) { traits_ = declare(method); }
    [[nodiscard]] const Traits& traits() const { return traits_; }

    /// Throws where it finds no valid model. The output never holds NaN.
    [[nodiscard]] virtual Fit fit(const EventLog& events, const Context& context) const = 0;

    /// The `output` and `probabilities` for other patients, whose variables are coded as those of
    /// the fit were.
    [[nodiscard]] virtual Fit apply(const NamedMatrices& model, const EventLog& events,
                                    const Context& context) const = 0;

private:
    /// Declares the method's keys, and says what it is like at their values.
    [[nodiscard]] virtual Traits declare(options::Binder& method) = 0;

    Traits traits_;
};

}  // namespace pathsweep::methods
