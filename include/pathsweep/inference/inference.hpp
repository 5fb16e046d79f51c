#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pathsweep/core/control.hpp"
#include "pathsweep/methods/method.hpp"
#include "pathsweep/model/model.hpp"

/// From events to stages and their pathway. All here is exact, and so not fit to share.
namespace pathsweep::inference {

struct Options {
    std::string method_name = "segment";
    std::shared_ptr<const methods::Method> method;
    int stages = 0;  ///< 0 leaves the number to the method
    std::int64_t seed = 1;
    int checks = 0;  ///< further fits with other seeds
    graph::Options graph;
    Device device;  ///< where a method that can use a GPU trains
    // Files that say what the user knows of the stages; each may be empty.
    std::filesystem::path pin;         ///< code,stage
    std::filesystem::path examples;    ///< row,stage
    std::filesystem::path names;       ///< stage,name
    options::Settings model_settings;  ///< what a model keeps of the binder's keys
};

/// Reads "stages", "seed", "checks", and the keys under "method" and "graph". The model will also
/// remember any columns that the binder has read before.
[[nodiscard]] Options bind_options(options::Binder& root);

/// Reads "names" alone, which is the only one of those keys that label() takes afresh.
void declare_names(options::Binder& root, std::filesystem::path& names);

/// The same as bind_options() for a caller who has no other keys. Throws an InputError with every
/// problem.
[[nodiscard]] Options make_options(const options::Settings& given = {});

/// A further fit with another seed, compared with the first.
struct Check {
    int stages = 0;
    double ami = 0;
    /// For each stage of the first fit, the Jaccard index of its events and those of the closest
    /// stage of this one (Hennig 2007, Cluster-wise assessment of cluster stability).
    std::vector<double> overlaps;
};

/// Lines of therapy as a log of their own, since one can begin without an event: when one drug of a
/// combination stops.
struct Course {
    EventLog log;  ///< the same records, with one event a line, and no variables
    Labels stages;
};

struct Result {
    Labels stages;
    std::vector<float> probabilities;  ///< of each event's stage, where the method has them
    Pathway pathway;
    graph::Options edge_rule;   ///< as it was applied, so never Rule::automatic
    std::vector<Level> levels;  ///< their groups are of `stages`
    std::vector<Check> checks;
    /// Stages' names that come with the result. Any other stage is named when it is published.
    std::vector<StageName> names;
    std::vector<model::UnseenCodes> unseen;  ///< from label(): one for each categorical variable
    std::vector<std::string> notes;  ///< sentences for the reader, with nothing about patients
    model::Model model;              ///< from fit(): all that label() needs
    /// From `codes` on events with ends. The pathway, paths and stays are then those of the lines.
    std::optional<Course> lines;
};

/// Whether fit() and label() give stages that are named by their codes, with nothing fitted.
[[nodiscard]] bool takes_codes_as_stages(const methods::Method& method);

/// Throws an InputError if there are fewer events than stages. fit() does so too; this is for a
/// caller who would rather know before it makes a folder.
void require_enough_events(const EventLog& events, const Options& options);

/// Throws Cancelled at the method's next report of progress after a request to stop.
[[nodiscard]] Result fit(const EventLog& events, const Options& options,
                         const Control& control = {});

/// For a caller who takes the steps of fit() singly. `stages` are of the events that `fit` saw,
/// whose parameters move into the model.
[[nodiscard]] model::Model make_model(methods::Fit& fit, const EventLog& events,
                                      const Labels& stages, const Options& options);

/// Gives other patients the stages of an earlier fit. `options` are bound from the model's
/// settings, of which those under "graph" may be changed.
[[nodiscard]] Result label(const model::Model& model, const EventLog& events,
                           const Options& options, const Control& control = {});

}  // namespace pathsweep::inference
