#include "inference/codes.hpp"

#include <map>
#include <utility>

#include "pathsweep/core/episodes.hpp"
#include "pathsweep/core/patient_counter.hpp"
#include "pathsweep/methods/codes.hpp"
#include "pathsweep/methods/stages.hpp"

namespace pathsweep::inference {
namespace {

/// Gives each code's stage, and adds the names of the stages that `names` lacks.
Labels number_stages(const EventLog& log, const Labels& codes,
                     const std::vector<std::string>& words, const methods::Method& method,
                     std::vector<StageName>& names) {
    const methods::Fit fit{.output = codes};
    const methods::StageKey key =
        methods::make_stage_key(fit.output, methods::find_stages(method, fit, log, {}).labels);
    Labels in_order(key.stage_count);
    for (std::int32_t code = 0; code < std::ssize(key.stages); ++code) {
        if (key.stages[code] < key.stage_count) in_order[key.stages[code]] = code;
    }
    std::map<std::vector<std::string>, std::int32_t> numbers;
    for (std::size_t stage = 0; stage < names.size(); ++stage) numbers[names[stage].codes] = stage;
    Labels stages(words.size());
    for (const std::int32_t code : in_order) {
        const auto [entry, is_new] = numbers.try_emplace({words[code]}, names.size());
        if (is_new) names.push_back({.codes = entry->first});
        stages[code] = entry->second;
    }
    return stages;
}

void count_patients(const EventLog& log, const Labels& stages, std::vector<StageName>& names) {
    std::vector<PatientCounter> counters(names.size());
    const std::vector<std::uint32_t> patients = patients_of_records(log);
    for (std::size_t record = 0; record < patients.size(); ++record) {
        for (std::size_t at = log.offsets[record]; at < log.offsets[record + 1]; ++at) {
            counters[stages[at]].add(patients[record]);
        }
    }
    for (std::size_t stage = 0; stage < names.size(); ++stage) {
        names[stage].patients = std::max(names[stage].patients, counters[stage].count);
    }
}

}  // namespace

bool takes_codes_as_stages(const methods::Method& method) {
    return dynamic_cast<const methods::CodesMethod*>(&method) != nullptr;
}

Result stages_from_codes(const EventLog& events, const Options& options,
                         const std::vector<StageName>& earlier, int threads) {
    const auto& method = dynamic_cast<const methods::CodesMethod&>(*options.method);
    Result result{.edge_rule = options.graph.for_method(method.traits().edge_rule),
                  .names = earlier};
    std::vector<std::string> words;
    if (events.ends.empty()) {
        result.stages = events.categorical.front().codes;
        words = events.categorical.front().vocabulary;
    } else {
        cohort::Lines lines = cohort::find_lines(events, method.era_rules(), threads);
        result.stages = std::move(lines.of_event);
        result.lines = {std::move(lines.log), std::move(lines.of_line)};
        words = std::move(lines.regimens);
    }
    const EventLog& log = result.lines ? result.lines->log : events;
    Labels& stages = result.lines ? result.lines->stages : result.stages;
    const Labels stage_of = number_stages(log, stages, words, method, result.names);
    for (std::int32_t& label : result.stages) label = stage_of[label];
    if (result.lines) {
        for (std::int32_t& label : stages) label = stage_of[label];
    }
    count_patients(log, stages, result.names);
    result.pathway = graph::infer_pathway(log, stages, result.edge_rule);
    result.pathway.stage_count = result.names.size();
    if (options.stages > 0) {
        result.notes.emplace_back("Each code is a stage, so the number asked for has no effect.");
    }
    return result;
}

}  // namespace pathsweep::inference
