#include "cohort/mapping.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/text.hpp"
#include "pathsweep/records/spelling.hpp"

namespace pathsweep::cohort {
namespace {

std::string_view prefix_of(const MappingRule& rule) {
    return std::string_view(rule.code).substr(0, rule.code.size() - 1);
}

}  // namespace

Mapping::Mapping(std::filesystem::path path) : path_(std::move(path)) {
    if (!path_.empty()) rules_ = read_mapping(path_);
    used_.resize(rules_.size());
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
        if (!rules_[rule].code.ends_with('*')) continue;
        const std::string prefix(prefix_of(rules_[rule]));
        for (const std::string& spelling : {prefix, records::spelling_key(prefix)}) {
            of_prefix_[spelling].push_back(rule);
            longest_prefix_ = std::max(longest_prefix_, spelling.size());
        }
    }
}

const MappingRule* Mapping::prefix_rule(const std::string& code) {
    if (of_prefix_.empty()) return nullptr;
    const MappingRule* best = nullptr;
    const auto rank = [&](const MappingRule& rule) {
        return std::tuple(records::spelling_key(prefix_of(rule)).size(),
                          code.starts_with(prefix_of(rule)), rule.code.size());
    };
    for (const std::string& spelling : {code, records::spelling_key(code)}) {
        for (std::size_t length = 0; length <= std::min(spelling.size(), longest_prefix_);
             ++length) {
            const auto found = of_prefix_.find(std::string_view(spelling).substr(0, length));
            if (found == of_prefix_.end()) continue;
            for (const std::size_t rule : found->second) {
                if (!records::begins_with(code, prefix_of(rules_[rule]))) continue;
                used_[rule] = true;
                if (best == nullptr || rank(rules_[rule]) > rank(*best)) best = &rules_[rule];
            }
        }
    }
    return best;
}

std::vector<const std::string*> Mapping::symbols_of(const std::vector<std::string>& codes) {
    std::vector<const std::string*> symbols(codes.size());
    if (empty()) return symbols;
    const records::CodeFinder finder(codes);
    std::vector<std::vector<const MappingRule*>> rules_of(codes.size());
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
        for (const std::size_t code : finder.find(rules_[rule].code)) {
            rules_of[code].push_back(&rules_[rule]);
            used_[rule] = true;
        }
    }
    for (std::size_t code = 0; code < codes.size(); ++code) {
        const std::vector<const MappingRule*>& own = rules_of[code];
        const MappingRule* rule = prefix_rule(codes[code]);
        const auto exact = std::ranges::find(own, codes[code], &MappingRule::code);
        if (!own.empty()) rule = exact != own.end() ? *exact : own.front();
        for (const MappingRule* other : own) {
            if (exact != own.end() || other->symbol == rule->symbol) continue;
            throw InputError(
                path_.string(),
                fmt::format("the code {:?} could be {:?} or {:?}, which have different symbols",
                            codes[code], rule->code, other->code),
                "add a row for the code as the events spell it");
        }
        if (rule != nullptr) symbols[code] = &rule->symbol;
    }
    return symbols;
}

std::string Mapping::describe_unused() const {
    constexpr std::size_t kMostNamed = 20;
    std::size_t count = 0;
    std::string names;
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
        if (used_[rule] || rules_[rule].code == "*" || ++count > kMostNamed) continue;
        names += fmt::format("{}{:?}", count > 1 ? ", " : "", shorten(rules_[rule].code, 60));
    }
    if (count == 0) return "";
    return fmt::format(
        "{}: no event has the code of {}: {}{}\n  codes are text: check their leading zeros, and "
        "the letter case of short ones\n",
        path_.string(), counted(count, "row"), names, count > kMostNamed ? ", ..." : "");
}

}  // namespace pathsweep::cohort
