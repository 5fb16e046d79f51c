// Stages' names. Each code in a name comes with the share of the stage's patients who have it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "pathsweep/core/median.hpp"
#include "pathsweep/core/text.hpp"
#include "publish/pathway_parts.hpp"

namespace pathsweep::publish {
namespace {

constexpr std::size_t kLettersOfCodeInName = 72;

/// The codes, titles and groups that enough of these patients have, as they would stand in a name.
std::set<std::string> common_texts(const records::Records& records,
                                   const std::vector<std::size_t>& code_patients,
                                   const Rule& rule) {
    std::set<std::string> texts;
    for (std::size_t code = 0; code < records.labels.size(); ++code) {
        const records::Text own{records.events.categorical.front().vocabulary[code],
                                code_patients[code]};
        for (const records::Text* text :
             {&own, &records.labels[code].title, &records.labels[code].group}) {
            if (rule.allows(text->patients)) texts.insert(as_part_of_name(text->words));
        }
    }
    return texts;
}

/// For each of the texts, the stage's codes that it stands for, as their code, title or group.
std::vector<std::vector<std::int32_t>> codes_behind(const std::vector<std::string>& texts,
                                                    const StageCodes& stage,
                                                    const records::Records& records) {
    std::vector<std::vector<std::int32_t>> own(texts.size());
    std::vector<std::vector<std::int32_t>> in_group(texts.size());
    for (const auto& [code, tally] : stage.tallies) {
        const std::string bare =
            as_part_of_name(records.events.categorical.front().vocabulary[code]);
        const std::string title = as_part_of_name(records.labels[code].title.words);
        const std::string group = as_part_of_name(records.labels[code].group.words);
        for (std::size_t at = 0; at < texts.size(); ++at) {
            if (texts[at] == bare || texts[at] == title) own[at].push_back(code);
            if (texts[at] == group) in_group[at].push_back(code);
        }
    }
    for (std::size_t at = 0; at < texts.size(); ++at) {
        if (own[at].empty()) own[at] = std::move(in_group[at]);
    }
    return own;
}

std::string joined(const std::vector<CodeShare>& parts, std::size_t letters, bool with_shares) {
    std::string name;
    for (const CodeShare& part : parts) {
        name += (name.empty() ? "" : "; ") + shorten(part.text, letters);
        if (with_shares) name += fmt::format(" ({})", part.patients ? percent(part.share) : "few");
    }
    return name;
}

/// Stages whose names have the same words, whatever their order and shares, get their numbers.
void tell_apart(std::vector<Stage>& stages) {
    std::map<std::set<std::string>, std::vector<std::size_t>> namesakes;
    for (std::size_t number = 0; number < stages.size(); ++number) {
        const Stage& stage = stages[number];
        std::set<std::string> words;
        for (const CodeShare& part : stage.typical) words.insert(part.text);
        namesakes[stage.label.empty() ? words : std::set{stage.label}].push_back(number);
    }
    for (const auto& [words, numbers] : namesakes) {
        for (const std::size_t number : numbers) {
            if (numbers.size() > 1) stages[number].suffix = fmt::format(" [stage {}]", number + 1);
        }
    }
}

}  // namespace

std::string as_part_of_name(std::string text) {
    const auto padding = [](char left, char right) { return left == ' ' && right == ' '; };
    text.erase(std::ranges::unique(text, padding).begin(), text.end());
    return shorten(text, kLettersOfCodeInName);
}

std::string Stage::bare_codes() const { return joined(typical, kLettersOfCodeInName, false); }

std::string Stage::full_name() const {
    return label.empty() ? short_name(kLettersOfCodeInName, false) : label + suffix;
}

std::string Stage::short_name(std::size_t letters, bool may_drop_codes) const {
    if (!label.empty()) return shorten(label, 2 * letters) + suffix;
    if (typical.empty()) {
        return (is_described() ? "Rare codes only" : "Too few patients to describe") + suffix;
    }
    if (may_drop_codes && typical.size() > 1 && typical.front().share >= kNearlyAll) {
        return joined({typical.front()}, 2 * letters, true) + "; …" + suffix;
    }
    return (is_mixed() ? "Mixed: " : "") + joined(typical, letters, true) + suffix;
}

std::vector<Reach> count_reach(const StageCodes& stage, std::span<const std::int32_t> codes,
                               const Grouping& grouping) {
    std::vector<std::vector<double>> times(grouping.populations());
    PatientCounter patients;
    for (const auto& [patient, code, time] : stage.firsts) {
        if (!std::ranges::binary_search(codes, code) || !patients.add(patient)) continue;
        grouping.for_each_population(patient, [&](std::size_t at) { times[at].push_back(time); });
    }
    std::vector<Reach> reach;
    reach.reserve(times.size());
    for (std::vector<double>& own : times) {
        reach.push_back({own.size(), own.empty() ? 0 : median(std::span(own))});
    }
    return reach;
}

void prefer_given_names(const inference::Result& result, const records::Records& records,
                        const std::vector<std::size_t>& code_patients, const Rule& rule,
                        std::vector<StageName>& names) {
    std::optional<std::set<std::string>> common;
    const auto is_common = [&](const std::string& text) {
        if (!common) common = common_texts(records, code_patients, rule);
        return common->contains(text);
    };
    for (std::size_t stage = 0; stage < std::min(result.names.size(), names.size()); ++stage) {
        const StageName& name = result.names[stage];
        if (name.codes.empty()) continue;
        if (rule.is_exact() || rule.allows(name.patients) ||
            std::ranges::all_of(name.codes, is_common)) {
            names[stage] = name;
        }
    }
}

void show_names(const std::vector<StageName>& own, const std::vector<StageName>& preferred,
                const NameSources& sources, const Rule& rule, PathwaySummary& summary) {
    for (std::size_t number = 0; number < summary.stages.size(); ++number) {
        Stage& stage = summary.stages[number];
        const StageCodes& counted = sources.codes[number];
        std::vector<std::string> texts = preferred[number].codes;
        auto codes = codes_behind(texts, counted, sources.records);
        // One text that is no code of the stage is a name that someone gave it, such as "Surgery".
        // A stage of one code is that code, and needs no share either.
        const bool is_one_code = stage.codes.size() == 1 && stage.codes.front().patient_share == 1;
        if (sources.are_lines || preferred[number].patients == SIZE_MAX ||
            (texts.size() == 1 && (is_one_code || codes.front().empty()))) {
            stage.label = fmt::format("{}", fmt::join(texts, "; "));
            texts = sources.are_lines ? std::vector<std::string>() : own[number].codes;
            codes = codes_behind(texts, counted, sources.records);
        }
        for (Population& population : summary.populations) population.typical.emplace_back();
        for (std::size_t part = 0; part < texts.size(); ++part) {
            const std::vector<Reach> reach = count_reach(counted, codes[part], sources.grouping);
            for (Population& population : summary.populations) {
                const auto [patients, time] = reach[population.number];
                CodeShare shown{texts[part], rule.count(patients)};
                if (shown.patients.value_or(0) > 0) {
                    shown.share =
                        rule.share(*shown.patients, *population.traffic.front().visitors[number]);
                    shown.median_time = sources.clock.show(time, rule);
                }
                population.typical.back().push_back(std::move(shown));
            }
        }
        stage.typical = summary.populations.front().typical.back();
        std::ranges::stable_sort(stage.typical, std::greater(), &CodeShare::share);
    }
    tell_apart(summary.stages);
}

}  // namespace pathsweep::publish
