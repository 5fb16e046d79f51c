#include "inference/guidance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <string_view>
#include <unordered_map>

#include "pathsweep/core/error.hpp"
#include "pathsweep/records/spelling.hpp"
#include "pathsweep/records/table.hpp"

namespace pathsweep::inference {
namespace {

/// A user's own words may be shown however few patients the stage has.
StageName given_name(const std::string& text) {
    return {{text}, std::numeric_limits<std::size_t>::max()};
}

/// Gives `stage`, which may be known already, the stage that the row names in its second column.
void assign(const records::Table& table, std::size_t row, std::vector<std::string>& names,
            std::int32_t& stage) {
    const std::string_view name = table.columns[1][row];
    const std::int32_t number = std::ranges::find(names, name) - names.begin();
    if (stage != kUnknownStage && stage != number) {
        throw InputError(table.place(row),
                         fmt::format("{:?} has the stage {:?} here, and {:?} on an earlier line",
                                     table.columns[0][row], name, names[stage]),
                         "give it one stage");
    }
    if (number == std::ssize(names)) names.emplace_back(name);
    stage = number;
}

/// Calls `find` for each row with a stage. It gives the place for that stage, or null.
template <class Find>
void read_stages(const std::string& path, const char* key, Guidance& guidance, const Find& find) {
    const records::Table table = records::read_table(path, {key, "stage"});
    std::size_t matched = 0;
    std::vector<std::int64_t> unmatched;
    for (std::size_t row = 0; row < table.row_count(); ++row) {
        if (table.columns[1][row].empty()) continue;
        if (std::int32_t* stage = find(table, row)) {
            assign(table, row, guidance.names, *stage);
            ++matched;
        } else {
            unmatched.push_back(table.lines[row]);
        }
    }
    if (matched == 0) {
        throw InputError(path,
                         fmt::format("no line has both a stage and a {} of these events", key),
                         fmt::format("check its columns {} and stage against the events", key));
    }
    if (unmatched.empty()) return;
    guidance.notes.push_back(fmt::format(
        "Some lines of {} have a {} that these events lack, and play no part. The first "
        "is line {}.",
        table.path.filename().string(), key, unmatched[0]));
}

void read_pins(const EventLog& events, const std::string& path, Guidance& guidance) {
    const CategoricalVariable& main = events.categorical.at(0);
    std::vector<bool> used(main.vocabulary.size());
    for (const std::int32_t code : main.codes) {
        if (code != kMissingCode) used[code] = true;
    }
    const records::CodeFinder finder(main.vocabulary);
    Labels& pins = guidance.guide.pins = Labels(used.size(), kUnknownStage);
    read_stages(path, "code", guidance, [&](const records::Table& table, std::size_t row) {
        std::vector<std::size_t> codes = finder.find(table.columns[0][row]);
        std::erase_if(codes, [&](std::size_t code) { return !used[code]; });
        return codes.empty() ? nullptr : &pins[codes[0]];
    });
}

void read_examples(const EventLog& events, const std::string& path, Guidance& guidance) {
    Labels& examples = guidance.guide.examples = Labels(events.event_count(), kUnknownStage);
    std::vector<std::int32_t*> of_row(std::ranges::max(events.rows) + 1);
    for (std::size_t event = 0; event < examples.size(); ++event)
        of_row[events.rows[event]] = &examples[event];
    read_stages(path, "row", guidance, [&](const records::Table& table, std::size_t line) {
        const std::int64_t row = table.integer(0, line);
        if (row < 1) {
            throw InputError(table.place(line), fmt::format("there is no row {}", row),
                             "count the events' rows from 1, without the header");
        }
        return row < std::ssize(of_row) ? of_row[row] : nullptr;
    });
}

}  // namespace

Guidance read_guidance(const EventLog& events, const Options& options) {
    Guidance guidance;
    if (!options.pin.empty()) read_pins(events, options.pin, guidance);
    if (!options.examples.empty()) read_examples(events, options.examples, guidance);
    return guidance;
}

void apply_guidance(const Guidance& guidance, Result& result) {
    if (guidance.names.empty()) return;
    const methods::StageKey& key = result.model.stage_key;
    result.names.resize(key.stage_count);
    for (std::size_t label = 0; label < std::min(guidance.names.size(), key.stages.size());
         ++label) {
        if (key.stages[label] < key.stage_count)
            result.names[key.stages[label]] = given_name(guidance.names[label]);
    }
    result.model.names = result.names;
    result.notes.insert(result.notes.end(), guidance.notes.begin(), guidance.notes.end());
}

Renaming::Renaming(const std::string& path) {
    if (path.empty()) return;
    const records::Table table = records::read_table(path, {"stage", "name"});
    for (std::size_t row = 0; row < table.row_count(); ++row) {
        if (table.columns[1][row].empty()) continue;
        lines_.push_back({table.place(row), std::string(table.columns[0][row]),
                          std::string(table.columns[1][row])});
    }
    if (lines_.empty()) throw InputError(path, "no line has a name", "add lines such as 1,Surgery");
}

void Renaming::apply(const EventLog& events, Result& result) const {
    if (lines_.empty()) return;
    const int count = result.pathway.stage_count;
    result.names.resize(count);
    std::unordered_map<std::string, int> known;
    for (int stage = 0; stage < count; ++stage) {
        if (result.names[stage].codes.size() == 1) known[result.names[stage].codes[0]] = stage;
    }
    for (int stage = 0; stage < count; ++stage) known[std::to_string(stage + 1)] = stage;
    std::vector<bool> renamed(count);
    for (const auto& [place, stage, name] : lines_) {
        const auto found = known.find(stage);
        if (found == known.end()) {
            throw InputError(place, fmt::format("there is no stage {:?}", stage),
                             fmt::format("give a number from 1 to {}, as in stages.csv", count));
        }
        if (renamed[found->second] && result.names[found->second] != given_name(name)) {
            throw InputError(place,
                             fmt::format("stage {} has another name on an earlier line", stage),
                             "give each stage one name");
        }
        renamed[found->second] = true;
        result.names[found->second] = given_name(name);
    }

    // One more than the stages, for the model's labels that no event had.
    Labels numbers(count + 1);
    std::vector<StageName> names;
    for (int stage = 0; stage < count; ++stage) {
        const StageName& name = result.names[stage];
        const bool may_join = name.codes.size() == 1 && name == given_name(name.codes[0]);
        numbers[stage] = (may_join ? std::ranges::find(names, name) : names.end()) - names.begin();
        if (numbers[stage] == std::ssize(names)) names.push_back(name);
    }
    const int joined_count = numbers[count] = names.size();
    result.model.names = result.names = std::move(names);
    if (joined_count == count) return;

    for (Labels* labels : {&result.stages, &result.model.stage_key.stages}) {
        for (std::int32_t& stage : *labels) stage = numbers[stage];
    }
    result.model.stage_key.stage_count = joined_count;
    result.pathway = graph::infer_pathway(events, result.stages, result.edge_rule);
    result.pathway.stage_count = joined_count;
    result.levels.clear();
    // The checks saw the parts, so a joined stage is called as firm as the weakest of them.
    for (Check& check : result.checks) {
        std::vector<double> joined(joined_count, 1);
        for (std::size_t stage = 0; stage < check.overlaps.size(); ++stage)
            joined[numbers[stage]] = std::min(joined[numbers[stage]], check.overlaps[stage]);
        check.overlaps = std::move(joined);
    }
}

}  // namespace pathsweep::inference
