#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "pathsweep/core/error.hpp"
#include "pathsweep/model/model.hpp"
#include "pathsweep/store/model_file.hpp"

namespace pathsweep::model {
namespace {

constexpr std::string_view kParameter = "parameter ";

std::string codes_name(std::size_t stage) { return fmt::format("name {}", stage); }
std::string vocabulary_name(std::size_t variable) { return fmt::format("vocabulary {}", variable); }

/// Format 1 had no version of the method, and every method was at its first. It also counted the
/// patients of a stage's codes, and not of the titles or groups that may stand for them in its
/// name.
void migrate_from_format_1(Model& model) {
    model.method_version = "1";
    const auto is_code = [&](const std::string& text) {
        return std::ranges::count(model.vocabularies.at(0), text) > 0;
    };
    for (StageName& name : model.names) {
        if (!std::ranges::all_of(name.codes, is_code)) name.patients = 0;
    }
}

/// Throws a std::logic_error where a part is missing or does not fit the others.
Model unpack(store::ModelFile file, int format, const std::string& place) {
    Model model{.variables = file.texts.at("variables"),
                .numeric_variables = file.texts.at("numeric variables"),
                .stage_key = {.examples = std::move(file.matrices.at("examples"))}};
    methods::StageKey& key = model.stage_key;
    const std::vector<std::string>& keys = file.texts.at("keys");
    for (std::size_t index = 0; index < keys.size(); ++index) {
        model.settings[keys[index]] = options::parse_word(file.texts.at("values").at(index), place);
    }
    for (auto& [name, matrix] : file.matrices) {
        if (name.starts_with(kParameter)) {
            model.parameters[name.substr(kParameter.size())] = std::move(matrix);
        }
    }
    for (std::size_t index = 0; index < model.variables.size(); ++index) {
        model.vocabularies.push_back(std::move(file.texts.at(vocabulary_name(index))));
    }
    const std::vector<std::string>& patients = file.texts.at("name patients");
    for (std::size_t stage = 0; stage < patients.size(); ++stage) {
        model.names.push_back({file.texts.at(codes_name(stage)), std::stoull(patients[stage])});
    }
    key.stage_count = patients.size();
    for (const float stage : file.matrices.at("stages").values) {
        if (std::isnan(stage) || stage < 0 || stage > patients.size())
            throw std::out_of_range("stage");
        key.stages.push_back(static_cast<std::int32_t>(stage));
    }
    if (!model.settings.contains("method.name") ||
        (key.examples.rows > 0 && key.examples.rows != key.stages.size())) {
        throw std::invalid_argument("model");
    }
    if (format == 1) {
        migrate_from_format_1(model);
    } else {
        model.method_version = file.texts.at("method version").at(0);
    }
    return model;
}

}  // namespace

void save(const std::filesystem::path& path, const Model& model) {
    store::ModelFile file;
    for (const auto& [key, setting] : model.settings) {
        file.texts["keys"].push_back(key);
        file.texts["values"].push_back(to_toml(setting.value));
    }
    for (const auto& [name, matrix] : model.parameters) {
        file.matrices[std::string(kParameter) + name] = matrix;
    }
    file.texts["method version"] = {model.method_version};
    file.texts["variables"] = model.variables;
    file.texts["numeric variables"] = model.numeric_variables;
    for (std::size_t index = 0; index < model.vocabularies.size(); ++index) {
        file.texts[vocabulary_name(index)] = model.vocabularies[index];
    }
    for (std::size_t stage = 0; stage < model.names.size(); ++stage) {
        file.texts[codes_name(stage)] = model.names[stage].codes;
        file.texts["name patients"].push_back(std::to_string(model.names[stage].patients));
    }
    file.matrices["examples"] = model.stage_key.examples;
    Matrix& stages = file.matrices["stages"] = Matrix(model.stage_key.stages.size(), 1);
    std::ranges::copy(model.stage_key.stages, stages.values.begin());
    store::save_model(path, file);
}

Model load(const std::filesystem::path& path) {
    store::LoadedModel file = store::load_model(path);
    Model model;
    try {
        model = unpack(std::move(file.content), file.format, path.string());
    } catch (const std::logic_error&) {
        throw InputError(path.string(), "this model is incomplete",
                         "give the private/model.h5 that 'pathsweep infer' wrote");
    }
    if (!can_keep(to_text(model.settings.at("method.name").value))) {
        throw InputError(path.string(), "this model names a program to run, and none is ever run",
                         "run 'pathsweep infer --method command' on the new patients instead");
    }
    if (file.format > 1 && !file.has_checksum) {
        throw InputError(path.string(),
                         "this model is damaged or was edited: it has lost its checksum",
                         "restore it from a copy, or run 'pathsweep infer' again");
    }
    return model;
}

}  // namespace pathsweep::model
