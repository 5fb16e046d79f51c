#include "sweep/task/findings.hpp"

#include <algorithm>

#include "pathsweep/publish/publish.hpp"

namespace pathsweep::sweep {
namespace {

constexpr std::size_t kGroupsWithRisks = 10;

/// A column's name has no dot or slash.
std::string as_suffix(std::string group) {
    std::ranges::replace_if(group, [](char letter) { return letter == '.' || letter == '/'; }, '_');
    return "_" + group;
}

void add_risks(const publish::StudySummary& study, store::Result& result) {
    std::vector<publish::RiskCurve> curves = study.risks;
    std::ranges::stable_sort(curves, std::greater(), &publish::RiskCurve::patients);
    curves.resize(std::min(curves.size(), 1 + kGroupsWithRisks));
    for (const publish::RiskCurve& curve : curves) {
        const publish::Risk& last = curve.listed.back();
        result.cells["risk_time"] = last.time;
        if (!last.risk) continue;
        const std::string suffix =
            curve.group == 0 ? "" : as_suffix(study.groups[curve.group].name);
        result.cells["risk" + suffix] = *last.risk;
        result.cells["risk_low" + suffix] = *last.low;
        result.cells["risk_high" + suffix] = *last.high;
    }
}

}  // namespace

void add_findings(const DataVariant& data, const inference::Result& stages, store::Result& result) {
    const cohort::Cohort cohort{.records = {.events = data.input->events},
                                .questions = data.source.design->questions,
                                .people = data.input->people};
    const publish::StudySummary study = publish::exact_study(cohort, stages);
    result.cells["cohort_patients"] = static_cast<double>(study.groups.front().patients);
    result.cells["paths"] =
        static_cast<double>(std::ranges::count(study.paths, 0, &publish::GroupPath::group));
    for (const publish::GroupTest& test : study.tests) {
        if (test.name != "log-rank") result.cells[test.of + "_p"] = test.p;
    }
    if (!study.between.empty() && study.between.front().times.median) {
        result.cells["between_days"] = study.between.front().times.median->days;
    }
    add_risks(study, result);
}

}  // namespace pathsweep::sweep
