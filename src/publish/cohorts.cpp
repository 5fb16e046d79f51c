#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "pathsweep/publish/publish.hpp"

namespace pathsweep::publish {
namespace {

MimicSummary summarise(const mimic::Cohort& cohort, const Rule& rule) {
    MimicSummary summary{.edition = rule.edition(),
                         .attrition = rule.attrition(cohort.attrition),
                         .unmapped_diagnoses = rule.total(cohort.unmapped_diagnoses.total),
                         .unmapped_procedures = rule.total(cohort.unmapped_procedures.total)};
    for (const auto& [kind, unmapped] : {std::pair{"diagnosis", &cohort.unmapped_diagnoses},
                                         {"procedure", &cohort.unmapped_procedures}}) {
        for (const auto& [code, tally] : unmapped->codes) {
            if (!rule.allows(tally.patients)) continue;
            summary.unmapped.push_back(
                {kind, code, *rule.count(tally.patients), *rule.total(tally)});
        }
    }
    return summary;
}

}  // namespace

Publication<MimicSummary> publish(const mimic::Cohort& cohort, const Rule& rule) {
    return {summarise(cohort, rule), summarise(cohort, kExact)};
}

InputError with_hint(const cohort::UnknownCode& error, const Rule& rule) {
    constexpr std::size_t kCodesListed = 5;
    std::vector<std::string> common;
    for (const auto& [name, patients] : error.symbols) {
        if (rule.allows(patients)) common.push_back(name);
    }
    Problem problem = error.problems().front();
    if (const std::string closest = options::closest_name(error.name, common); !closest.empty()) {
        problem.remedy = fmt::format("did you mean {:?}?", closest);
    } else if (!common.empty()) {
        common.resize(std::min(common.size(), kCodesListed));
        problem.remedy += fmt::format("; the commonest are {:?}", fmt::join(common, ", "));
    }
    return InputError({problem});
}

}  // namespace pathsweep::publish
