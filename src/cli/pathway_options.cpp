#include "cli/pathway_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/column_flags.hpp"
#include "cli/console.hpp"
#include "cli/study_file.hpp"
#include "pathsweep/report/study.hpp"

namespace pathsweep::cli {

PathwayOptions bind_pathway_options(options::Binder& binder) {
    PathwayOptions chosen;
    options::Binder data = binder.section("data");
    records::declare(data, chosen.reading);
    chosen.fitting = inference::bind_options(binder);
    cohort::declare(binder, chosen.design);
    chosen.reading.patient_columns = columns_of(chosen.design);
    publish::declare(binder, chosen.privacy);
    return chosen;
}

std::vector<Flag> cohort_flags(const std::string& section, std::vector<Flag> others) {
    std::vector<Flag> flags{
        {.name = "mapping", .value = "FILE", .key = "mapping"},
        {.name = "index", .value = "CODE", .key = "index", .repeatable = true},
        {.name = "history", .value = "DAYS", .key = "history"},
        {.name = "exclude-before", .value = "CODE", .key = "exclude_before", .repeatable = true},
        {.name = "where", .value = "CONDITION", .key = "where", .repeatable = true},
        {.name = "window", .value = "FROM,TO", .key = "window"},
        {.name = "episode-gap", .value = "DAYS", .key = "episode_gap"}};
    for (Flag& flag : flags) flag.key = section + "." + flag.key;
    std::ranges::move(flags, std::back_inserter(others));
    return others;
}

std::vector<Flag> study_flags(std::vector<Flag> others) {
    others = cohort_flags("cohort", std::move(others));
    others.insert(
        others.end(),
        {{.name = "by", .value = "COL|path", .key = "study.by"},
         {.name = "baseline", .value = "COL", .key = "study.baseline", .repeatable = true},
         {.name = "between", .value = "CODE,CODE", .key = "study.between", .repeatable = true},
         {.name = "within", .value = "DAYS", .key = "study.within"},
         {.name = "outcome", .value = "CODE", .key = "study.outcome", .repeatable = true},
         {.name = "competing", .value = "CODE", .key = "study.competing", .repeatable = true},
         {.name = "outcome-time", .value = "COL", .key = "study.outcome_time"},
         {.name = "outcome-status", .value = "COL", .key = "study.outcome_status"},
         {.name = "landmark", .value = "DAYS", .key = "study.landmark"},
         {.name = "at", .value = "DAYS,...", .key = "study.at"}});
    return others;
}

cohort::Cohort select_cohort(records::Records records, const cohort::Design& design,
                             const publish::Rule& privacy, int threads) {
    try {
        cohort::Cohort selected = road::select(std::move(records), design, threads);
        say(selected.warning);
        return selected;
    } catch (const cohort::UnknownCode& error) {
        throw publish::with_hint(error, privacy);
    }
}

Flag privacy_flag() { return {.name = "min-cell", .value = "N", .key = publish::kRuleKey}; }

Flag names_flag() { return {.name = "names", .value = "FILE", .key = "names"}; }

std::vector<Flag> pathway_flags(std::vector<Flag> others) {
    others.push_back(privacy_flag());
    others.push_back(
        {.name = "out", .value = "DIR", .help = "The folder to write to", .required = true});
    return column_flags(others);
}

report::Provenance provenance_of(const EventFiles& input, std::string method,
                                 const options::Binder& binder) {
    report::Provenance provenance{input.names(), std::move(method), binder.declarations()};
    // The page is for sharing, and folders' names are not.
    for (options::Declaration& setting : provenance.settings) {
        if (!holds_path(setting.key)) continue;
        setting.value = {std::filesystem::path(to_text(setting.value)).filename().string()};
    }
    return provenance;
}

std::vector<StageName> deliver(const cohort::Cohort& cohort, const inference::Result& result,
                               const publish::Rule& privacy, const report::Provenance& provenance,
                               report::OutputFolder& folder, int threads) {
    report::write_labels(folder, cohort.records.events, result.stages, result.probabilities,
                         threads);
    publish::PathwayPublication publication =
        road::publish(cohort, result, privacy, quiet_control(threads));
    for (const std::string& note : publication.shared.notes) say(note + '\n');
    report::write(folder, publication, provenance, threads);
    report::write_sequences(folder, cohort.records.events, result.stages, publication.exact);
    report::write_stays_and_patients(folder, cohort, result.stages, publication.findings,
                                     publication.exact, threads);
    print(report::describe(publication.shared) +
          report::describe_study(publication.shared, result.lines.has_value()));
    return std::move(publication.names);
}

void conclude(report::OutputFolder& folder, const std::filesystem::path& out) {
    folder.remove_stale();
    if (!folder.is_in_memory()) {
        print(fmt::format("\nThe report is {}\n", (out / "report.html").string()));
    }
}

}  // namespace pathsweep::cli
