#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>
#include <string_view>

#include "pathsweep/core/episodes.hpp"
#include "publish/pathway_parts.hpp"

namespace pathsweep::publish {
namespace {

constexpr std::size_t kListedCodes = 10;
constexpr std::size_t kCodesInName = 3;
/// No further code joins a name of this many bytes.
constexpr std::size_t kLongName = 90;
/// A further code joins a name if it is at least this typical, beside the first.
constexpr double kTypicalEnough = 0.3;

/// A code within one stage, or a pool of its rare codes: those of one group, or all the rest.
struct Term {
    std::int32_t code = kMissingCode;  ///< stays so for a pool
    std::string_view group;
    Tally exact;
    double events = 0;  ///< as shown. All that follows is made from these
    double patient_share = 0;
    double weight = 0;
    double typicality = 0;
    bool is_routine = false;  ///< nearly all patients have it in every stage
    bool is_in_name = false;
};

/// How one term is spread over the stages.
struct Spread {
    double events = 0;
    double stages = 0;
    double stages_of_nearly_all = 0;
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
        for (const StageCodes::Occurrence& first : stage.firsts) {
            if (is_rare[first.code]) pools[name_of(first.code)].patients.add(first.patient);
        }
        for (const auto& [code, tally] : stage.tallies) {
            if (is_rare[code]) pools[name_of(code)].events += tally.events;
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
        if (term.patient_share >= kNearlyAll) ++spread_of(term).stages_of_nearly_all;
    }
    for (Term& term : terms | std::views::join) {
        const Spread& spread = spread_of(term);
        term.weight = term.events * (1 + std::log((1 + stages) / (1 + spread.stages)));
        term.is_routine = stages > 1 && spread.stages_of_nearly_all == stages;
        // Many of the stage's patients have it, and it is mostly found in the stage. A code that a
        // few patients have over and over says little about the others.
        term.typicality = term.patient_share * term.events / spread.events;
    }
}

Code describe(const Term& term, const records::Records& records, const Rule& rule) {
    Code code{.title = "Rarer codes",
              .group = std::string(term.group),
              .patients = *rule.count(term.exact.patients),
              .patient_share = term.patient_share};
    if (term.code == kMissingCode) return code;
    code.code = records.events.categorical.front().vocabulary[term.code];
    code.title = title_of(term.code, records, rule);
    return code;
}

/// The most typical terms. If most patients lack each of those, the commonest term leads them.
std::vector<Term*> naming_terms(std::vector<Term>& terms) {
    std::vector<Term*> chosen;
    for (Term& term : terms) {
        if (term.code != kMissingCode || !term.group.empty()) chosen.push_back(&term);
    }
    if (chosen.empty()) return chosen;
    if (!std::ranges::all_of(chosen, &Term::is_routine)) {
        std::erase_if(chosen, [](const Term* term) { return term->is_routine; });
    }
    std::ranges::stable_sort(chosen, std::greater(), &Term::typicality);
    Term* const commonest = std::ranges::max(chosen, {}, &Term::patient_share);
    const double least = kTypicalEnough * chosen.front()->typicality;
    std::erase_if(chosen, [&](const Term* term) { return term->typicality < least; });
    chosen.resize(std::min(chosen.size(), kCodesInName));
    if (std::ranges::max(chosen, {}, &Term::patient_share)->patient_share < 0.5) {
        std::erase(chosen, commonest);
        chosen.insert(chosen.begin(), commonest);
        chosen.resize(std::min(chosen.size(), kCodesInName));
    }
    std::ranges::stable_sort(chosen, std::greater(), &Term::patient_share);
    return chosen;
}

StageName name_of(std::vector<Term>& terms, const records::Records& records, const Rule& rule) {
    StageName name;
    std::size_t bytes = 0;
    for (Term* term : naming_terms(terms)) {
        const Code code = describe(*term, records, rule);
        std::string text = as_part_of_name(code.code.empty() ? code.group : code.title);
        if (bytes >= kLongName || std::ranges::count(name.codes, text) > 0) continue;
        std::size_t patients = term->exact.patients;
        if (!code.code.empty() && code.title != code.code) {
            patients = std::min(patients, records.labels[term->code].title.patients);
        }
        name.patients = name.codes.empty() ? patients : std::min(name.patients, patients);
        bytes += text.size();
        name.codes.push_back(std::move(text));
        term->is_in_name = true;
    }
    return name;
}

/// Lists the weightiest terms, and those that name the stage.
void fill_stage(std::vector<Term> terms, const StageCodes& counted, const records::Records& records,
                const Clock& clock, const Rule& rule, Stage& stage) {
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
    std::ranges::stable_sort(terms, std::greater(), [](const Term& term) {
        return std::pair(term.is_in_name, term.weight);
    });
    terms.resize(std::min(terms.size(), kListedCodes));
    std::ranges::stable_sort(terms, std::greater(), &Term::weight);
    for (const Term& term : terms) {
        Code& code = stage.codes.emplace_back(describe(term, records, rule));
        code.share = rule.share(term.events, events);
        code.weight = rule.share(term.weight, weight);
        if (term.code == kMissingCode) continue;
        code.median_time =
            clock.show(count_reach(counted, {&term.code, 1}, {}).front().median_time, rule);
    }
}

}  // namespace

std::string_view title_of(std::int32_t code, const records::Records& records, const Rule& rule) {
    const std::string_view title = shown(records.labels[code].title, rule);
    return title.empty() ? std::string_view(records.events.categorical.front().vocabulary[code])
                         : title;
}

std::vector<StageCodes> count_codes(const EventLog& events, const inference::Result& result) {
    std::vector<StageCodes> stages(result.pathway.stage_count);
    const CategoricalVariable& main = events.categorical.front();
    const std::vector<std::uint32_t> patient_of = patients_of_records(events);
    for (std::size_t record = 0; record < patient_of.size(); ++record) {
        const auto [begin, end] = events.record(record);
        for (std::size_t event = begin; event < end; ++event) {
            const auto time = static_cast<float>(events.times[event] - events.times[begin]);
            stages[result.stages[event]].firsts.push_back(
                {patient_of[record], main.codes[event], time});
        }
    }
    std::vector<PatientCounter> patients(main.vocabulary.size());
    std::vector<std::size_t> counts(main.vocabulary.size());
    for (StageCodes& stage : stages) {
        std::vector<std::int32_t> codes;
        stage.events = stage.firsts.size();
        std::size_t kept = 0;
        for (const StageCodes::Occurrence one : stage.firsts) {
            if (counts[one.code]++ == 0) codes.push_back(one.code);
            if (patients[one.code].add(one.patient)) stage.firsts[kept++] = one;
        }
        stage.firsts.resize(kept);
        std::ranges::sort(codes);
        for (const std::int32_t code : codes) {
            stage.tallies.emplace_back(code, Tally{std::exchange(counts[code], 0),
                                                   std::exchange(patients[code], {}).count});
        }
    }
    return stages;
}

std::vector<StageName> show_codes(const std::vector<StageCodes>& counted,
                                  const records::Records& records, const Clock& clock,
                                  const Rule& rule, std::vector<Stage>& stages) {
    const std::size_t codes = records.labels.size();
    std::vector<bool> is_rare(codes);
    std::vector<std::vector<Term>> terms;
    terms.reserve(counted.size());
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        terms.push_back(terms_of(counted[stage], records.labels, rule, is_rare));
        for (Term& term : terms.back()) {
            term.events = *rule.total(term.exact);
            term.patient_share =
                rule.share(*rule.count(term.exact.patients), *stages[stage].patients);
        }
    }
    weigh(terms, codes, std::ranges::count_if(stages, &Stage::is_described));

    std::vector<StageName> names(stages.size());
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        if (!stages[stage].is_described()) continue;
        names[stage] = name_of(terms[stage], records, rule);
        fill_stage(std::move(terms[stage]), counted[stage], records, clock, rule, stages[stage]);
    }
    return names;
}

}  // namespace pathsweep::publish
