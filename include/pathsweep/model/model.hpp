#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pathsweep/core/stage_name.hpp"
#include "pathsweep/methods/stages.hpp"
#include "pathsweep/options/binder.hpp"

/// A fit kept for labelling other patients.
namespace pathsweep::model {

struct Model {
    /// Every "method." key, and the seed, stage count, graph rule and columns that the user gave.
    options::Settings settings;
    std::string method_version;
    NamedMatrices parameters;
    std::vector<std::string> variables;  ///< the categorical ones
    std::vector<std::vector<std::string>> vocabularies;
    std::vector<std::string> numeric_variables;
    methods::StageKey stage_key;
    std::vector<StageName> names;  ///< one a stage
};

/// False for a method that runs a program: opening a model must never start one.
[[nodiscard]] bool can_keep(const std::string& method);

/// Those of the settings that belong in a model.
[[nodiscard]] options::Settings kept_settings(const std::vector<options::Declaration>& settings);

/// Within a result's folder.
inline constexpr const char* kFileName = "private/model.h5";

/// The file is for its owner alone.
void save(const std::filesystem::path& path, const Model& model);

/// Throws an InputError for a file that is not as `save` wrote it.
[[nodiscard]] Model load(const std::filesystem::path& path);

/// The events of one variable whose code the fit never saw.
struct UnseenCodes {
    std::string variable;
    std::size_t events = 0;
    std::size_t patients = 0;
};

/// Numbers the events' codes as the model does, matching variables by their order. A code that the
/// fit never saw becomes a missing one. Throws an InputError if the events do not suit the model.
[[nodiscard]] std::vector<UnseenCodes> recode(const Model& model, EventLog& events);

}  // namespace pathsweep::model
