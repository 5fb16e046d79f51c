#include "pathsweep/model/model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "pathsweep/core/error.hpp"
#include "pathsweep/records/spelling.hpp"

namespace pathsweep::model {
namespace {

/// How a file was saved (its encoding, its dates) says nothing about the next file.
bool is_kept(const options::Declaration& setting) {
    constexpr std::array<std::string_view, 6> kColumns{"data.patient", "data.time",  "data.code",
                                                       "data.numeric", "data.title", "data.group"};
    if (setting.key.starts_with("method.")) return setting.affects_result;
    if (setting.key == "graph.rule") return to_text(setting.value) != "auto";
    const bool given = setting.value != setting.default_value;
    return given &&
           (setting.key == "seed" || setting.key == "stages" || setting.key.starts_with("graph.") ||
            std::ranges::find(kColumns, setting.key) != kColumns.end());
}

void require_same_variables(const Model& model, const EventLog& events) {
    if (events.categorical.size() == model.variables.size() &&
        events.numeric.size() == model.numeric_variables.size()) {
        return;
    }
    throw InputError(
        "",
        fmt::format(
            "the model has the code columns {} and the numeric columns {}, but these events "
            "have {} and {}",
            model.variables, model.numeric_variables, events.categorical.size(),
            events.numeric.size()),
        "name the matching columns with --code and --numeric, in the model's order");
}

/// Counts the events whose code is not in `vocabulary`.
UnseenCodes recode(CategoricalVariable& variable, const std::vector<std::size_t>& offsets,
                   const std::vector<std::string>& vocabulary) {
    const records::CodeFinder known(vocabulary);
    std::vector<std::int32_t> translation;
    translation.reserve(variable.vocabulary.size());
    for (const std::string& word : variable.vocabulary) {
        const std::vector<std::size_t> places = known.find(word);
        translation.push_back(places.empty() ? kMissingCode : static_cast<std::int32_t>(places[0]));
    }
    UnseenCodes unseen{.variable = variable.name};
    for (std::size_t patient = 0; patient + 1 < offsets.size(); ++patient) {
        const std::size_t before = unseen.events;
        for (std::size_t event = offsets[patient]; event < offsets[patient + 1]; ++event) {
            std::int32_t& code = variable.codes[event];
            if (code == kMissingCode) continue;
            code = translation[code];
            unseen.events += code == kMissingCode ? 1 : 0;
        }
        unseen.patients += unseen.events > before ? 1 : 0;
    }
    variable.vocabulary = vocabulary;
    return unseen;
}

}  // namespace

bool can_keep(const std::string& method) { return method != "command"; }

options::Settings kept_settings(const std::vector<options::Declaration>& settings) {
    options::Settings kept;
    for (const options::Declaration& setting : settings) {
        if (is_kept(setting)) kept[setting.key] = {.value = setting.value};
    }
    return kept;
}

std::vector<UnseenCodes> recode(const Model& model, EventLog& events) {
    require_same_variables(model, events);
    std::vector<UnseenCodes> unseen;
    unseen.reserve(model.variables.size());
    for (std::size_t index = 0; index < model.variables.size(); ++index) {
        unseen.push_back(
            recode(events.categorical[index], events.offsets, model.vocabularies[index]));
    }
    // With most codes unknown, the labels would show what the model expects and not the records.
    const std::vector<std::int32_t>& codes = events.categorical.front().codes;
    const double unknown = unseen.front().events;
    const double known = codes.size() - std::ranges::count(codes, kMissingCode);
    if (unknown > known) {
        throw InputError(
            "",
            fmt::format("the model knows {0} of the codes in the column {2:?}: {1:.4g}% of the "
                        "events have one that it never saw",
                        known == 0 ? "none" : "too few",
                        std::floor(1000 * unknown / (unknown + known)) / 10,
                        events.categorical.front().name),
            fmt::format(
                "give --code the column that matches the model's {:?}, or fit these records afresh",
                model.variables.front()));
    }
    return unseen;
}

}  // namespace pathsweep::model
