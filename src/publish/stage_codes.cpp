#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>
#include <string_view>

#include "pathsweep/core/text.hpp"
#include "publish/pathway_parts.hpp"

namespace pathsweep::publish {
namespace {

constexpr std::size_t kListedCodes = 10;
constexpr std::size_t kCodesInName = 3;
constexpr std::size_t kLettersOfCodeInName = 72;
/// No further code joins a name of this many bytes.
constexpr std::size_t kLongName = 60;
/// A further code joins a name if it is at least this typical, beside the first.
constexpr double kTypicalEnough = 0.3;

/// A code within one stage, or a pool of its rare codes: those of one group, or all the rest.
struct Term {
    std::int32_t code = kMissingCode;  ///< stays so for a pool
    std::string_view group;
    Tally exact;
    double events = 0;  ///< as shown. All that follows is made from these
    double weight = 0;
    double typicality = 0;
};

/// How one term is spread over the stages.
struct Spread {
    double events = 0;
    double stages = 0;
};

std::string_view shown(const records::Text& text, const Rule& rule) {
    return rule.allows(text.patients) ? std::string_view(text.words) : "";
}

/// A code goes to the first kind of term that enough of the stage's patients have. If even the last
/// pool has too few, it is in no term. `is_rare` has a place for each code, false before and after.
std::vector<Term> terms_of(const StageCodes& stage, const std::vector<records::CodeLabel>& labels,
                           const Rule& rule, std::vector<bool>& is_rare) {
    const auto group_of = [&](std::int32_t code) { return shown(labels[code].group, rule); };
    std::vector<Term> terms;
    for (const auto& [code, tally] : stage.tallies) {
        is_rare[code] = !rule.allows(tally.patients);
        if (!is_rare[code]) terms.push_back({code, group_of(code), tally});
    }
    if (terms.size() == stage.tallies.size()) return terms;

    struct Pool {
        PatientCounter patients;
        std::size_t events = 0;
    };
    const auto pool_by = [&](const auto& name_of) {
        std::map<std::string_view, Pool> pools;
        for (const auto& [patient, code] : stage.occurrences) {
            if (!is_rare[code]) continue;
            Pool& pool = pools[name_of(code)];
            pool.patients.add(patient);
            ++pool.events;
        }
        std::erase_if(pools,
                      [&](const auto& pool) { return !rule.allows(pool.second.patients.count); });
        return pools;
    };
    const auto groups = pool_by(group_of);
    const auto pools = pool_by([&](std::int32_t code) {
        return groups.contains(group_of(code)) ? group_of(code) : std::string_view();
    });
    for (const auto& [group, pool] : pools) {
        terms.push_back({.group = group, .exact = {pool.events, pool.patients.count}});
    }
    for (const auto& [code, tally] : stage.tallies) is_rare[code] = false;
    return terms;
}

/// Stages are TF-IDF's documents, and its inverse frequency is smoothed as in scikit-learn.
void weigh(std::vector<std::vector<Term>>& terms, std::size_t codes, double stages) {
    std::vector<Spread> of_code(codes);
    std::map<std::string_view, Spread> of_pool;
    const auto spread_of = [&](const Term& term) -> Spread& {
        return term.code == kMissingCode ? of_pool[term.group] : of_code[term.code];
    };
    for (const Term& term : terms | std::views::join) {
        spread_of(term).events += term.events;
        ++spread_of(term).stages;
    }
    for (Term& term : terms | std::views::join) {
        const Spread& spread = spread_of(term);
        term.weight = term.events * (1 + std::log((1 + stages) / (1 + spread.stages)));
        // Common in this stage, and mostly found in it.
        term.typicality = term.events * term.events / spread.events;
    }
}

Code describe(const Term& term, const records::Records& records, const Rule& rule) {
    Code code{.title = "Rarer codes",
              .group = std::string(term.group),
              .patients = *rule.count(term.exact.patients)};
    if (term.code == kMissingCode) return code;
    code.code = records.events.categorical.front().vocabulary[term.code];
    code.title = shown(records.labels[term.code].title, rule);
    if (code.title.empty()) code.title = code.code;
    return code;
}

StageName name_of(std::vector<Term> terms, const records::Records& records, const Rule& rule) {
    std::erase_if(terms,
                  [](const Term& term) { return term.code == kMissingCode && term.group.empty(); });
    if (terms.empty()) return {.codes = {"Rare codes only"}};
    std::ranges::stable_sort(terms, std::greater(), &Term::typicality);
    StageName name{.patients = terms.front().exact.patients};
    for (const Term& term : terms | std::views::take(kCodesInName)) {
        if (term.typicality < kTypicalEnough * terms.front().typicality ||
            (!name.codes.empty() && Stage{name.codes}.full_name().size() >= kLongName)) {
            break;
        }
        const Code code = describe(term, records, rule);
        name.codes.push_back(as_part_of_name(code.code.empty() ? code.group : code.title));
        name.patients = std::min(name.patients, term.exact.patients);
        if (!code.code.empty() && code.title != code.code) {
            name.patients = std::min(name.patients, records.labels[term.code].title.patients);
        }
    }
    return name;
}

/// Leaves only the listed terms.
void fill_stage(std::vector<Term>& terms, const records::Records& records, const Rule& rule,
                Stage& stage) {
    double events = 0;
    double weight = 0;
    double weighted_logs = 0;
    for (const Term& term : terms) {
        events += term.events;
        weight += term.weight;
        weighted_logs += term.weight * std::log(term.weight);
    }
    // Several counts that were each rounded down can add up to less than one that was rounded up.
    stage.events = std::max<std::size_t>(events, *stage.patients);
    if (terms.size() > 1) stage.entropy = rule.figure(std::log(weight) - weighted_logs / weight);
    std::ranges::stable_sort(terms, std::greater(), &Term::weight);
    terms.resize(std::min(terms.size(), kListedCodes));
    for (const Term& term : terms) {
        Code& code = stage.codes.emplace_back(describe(term, records, rule));
        code.share = rule.share(term.events, events);
        code.weight = rule.share(term.weight, weight);
    }
}

}  // namespace

std::string as_part_of_name(std::string text) {
    const auto padding = [](char left, char right) { return left == ' ' && right == ' '; };
    text.erase(std::ranges::unique(text, padding).begin(), text.end());
    return shorten(text, kLettersOfCodeInName);
}

std::vector<StageCodes> count_codes(const EventLog& events, const inference::Result& result) {
    std::vector<StageCodes> stages(result.pathway.stage_count);
    const CategoricalVariable& main = events.categorical.front();
    for (std::uint32_t patient = 0; patient < events.patient_count(); ++patient) {
        for (auto event = events.offsets[patient]; event < events.offsets[patient + 1]; ++event) {
            stages[result.stages[event]].occurrences.push_back({patient, main.codes[event]});
        }
    }
    std::vector<PatientCounter> patients(main.vocabulary.size());
    std::vector<std::size_t> counts(main.vocabulary.size());
    for (StageCodes& stage : stages) {
        std::vector<std::int32_t> codes;
        for (const auto& [patient, code] : stage.occurrences) {
            patients[code].add(patient);
            if (counts[code]++ == 0) codes.push_back(code);
        }
        std::ranges::sort(codes);
        for (const std::int32_t code : codes) {
            stage.tallies.emplace_back(code, Tally{std::exchange(counts[code], 0),
                                                   std::exchange(patients[code], {}).count});
        }
    }
    return stages;
}

std::vector<StageName> show_codes(const std::vector<StageCodes>& counted,
                                  const records::Records& records, const Rule& rule,
                                  std::vector<Stage>& stages) {
    const std::size_t codes = records.labels.size();
    std::vector<bool> is_rare(codes);
    std::vector<std::vector<Term>> terms;
    terms.reserve(counted.size());
    for (const StageCodes& stage : counted) {
        terms.push_back(terms_of(stage, records.labels, rule, is_rare));
        for (Term& term : terms.back()) term.events = *rule.total(term.exact);
    }
    weigh(terms, codes, std::ranges::count_if(stages, &Stage::is_described));

    std::vector<StageName> names(stages.size());
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        if (!stages[stage].is_described()) continue;
        fill_stage(terms[stage], records, rule, stages[stage]);
        names[stage] = name_of(terms[stage], records, rule);
    }
    return names;
}

}  // namespace pathsweep::publish
