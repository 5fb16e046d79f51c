#include "records/datasets/omop.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <ranges>

#include "records/limits.hpp"
#include "records/steps/ids.hpp"
#include "records/steps/times.hpp"

namespace pathsweep::records {
namespace {

namespace fs = std::filesystem;

/// A table of events. Each date's column has a twin with the time of day, whose name ends in
/// "datetime". It, the end and the value may be absent.
struct Domain {
    std::string_view table;
    const char* concept_id;
    const char* start;
    const char* end = "";
    const char* value = "";
};

constexpr auto kDomains = std::to_array<Domain>({
    {"condition_occurrence", "condition_concept_id", "condition_start_date", "condition_end_date"},
    {"drug_exposure", "drug_concept_id", "drug_exposure_start_date", "drug_exposure_end_date"},
    {"procedure_occurrence", "procedure_concept_id", "procedure_date", "procedure_end_date"},
    {"device_exposure", "device_concept_id", "device_exposure_start_date",
     "device_exposure_end_date"},
    {"measurement", "measurement_concept_id", "measurement_date", "", "value_as_number"},
    {"observation", "observation_concept_id", "observation_date", "", "value_as_number"},
    {"specimen", "specimen_concept_id", "specimen_date"},
    {"note", "note_class_concept_id", "note_date"},
    {"visit_occurrence", "visit_concept_id", "visit_start_date", "visit_end_date"},
    {"visit_detail", "visit_detail_concept_id", "visit_detail_start_date", "visit_detail_end_date"},
    {"condition_era", "condition_concept_id", "condition_era_start_date", "condition_era_end_date"},
    {"drug_era", "drug_concept_id", "drug_era_start_date", "drug_era_end_date"},
    {"dose_era", "drug_concept_id", "dose_era_start_date", "dose_era_end_date", "dose_value"},
    {"episode", "episode_object_concept_id", "episode_start_date", "episode_end_date"},
    {"death", "death_type_concept_id", "death_date"},
});

const Domain& find_domain(const std::string& name) {
    const auto* domain = std::ranges::find(kDomains, lowered(name), &Domain::table);
    if (domain != kDomains.end()) return *domain;
    throw InputError(
        "--domain", fmt::format("{} is not an OMOP table of events", shown(name)),
        fmt::format("use any of {}",
                    fmt::join(kDomains | std::views::transform(&Domain::table), ", ")));
}

/// The date is the required column, so a time of day counts only if it is on that date. By OMOP's
/// convention, midnight means that the time is unknown.
void add_clock(Rows& rows, ValueColumn& dates, Named<ValueColumn>& clock, const Options& options) {
    if (clock.name.empty() || settle_times(rows, clock, options) != TimeScale::seconds) return;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const double since_midnight = clock.column.values[row] - dates.values[row];
        if (!(since_midnight > 0 && since_midnight < kSecondsPerDay)) continue;
        dates.values[row] = clock.column.values[row];
        dates.forms[row] = Form::moment;
    }
}

/// `others` are the codes to fall back on, if any.
void screen_concepts(Rows& rows, const CodedColumn& others) {
    CodedColumn& concepts = rows.codes.front().column;
    CodedColumn::Respelling changes;
    for (std::int32_t code = 0; code < concepts.word_count(); ++code) {
        const std::string_view id = without_zero_fraction(concepts.word(code));
        if (id != concepts.word(code)) changes.emplace_back(code, id);
    }
    concepts.respell(changes);
    const std::int32_t unmapped = concepts.code_of("0");
    for (std::size_t row = 0; row < rows.size() && unmapped != kMissingCode; ++row) {
        if (concepts.codes[row] != unmapped || rows.verdicts[row] != Verdict::event) continue;
        const std::string_view other = others.codes.empty() ? "" : others.word(others.codes[row]);
        if (other.empty() || other == "0") {
            rows.verdicts[row] = Verdict::no_concept;
        } else {
            // The prefix keeps a source's number from passing for a concept's id.
            concepts.codes[row] = concepts.code_for(fmt::format("source:{}", other));
        }
    }
}

Rows read_domain(const OmopFolder& folder, const Domain& domain, Options options,
                 const Control& control) {
    const std::string table(domain.table);
    const auto source = folder.open(table, "person_id");
    const auto if_present = [&](const char* name) {
        return *name != '\0' && source->find(name) ? name : "";
    };
    const bool has_own_times = !options.time.empty() || !options.end.empty();
    name_unless_named(options.patient, "person_id");
    name_unless_named(options.time, domain.start);
    name_unless_named(options.end, if_present(domain.end));
    name_unless_named(options.code, domain.concept_id);
    name_unless_named(options.numeric, if_present(domain.value));
    name_unless_named(options.lifecycle, "none");
    // In OMOP it is concept 0, not an empty cell, that another column stands in for.
    const std::string fallback = std::exchange(options.fallback, "");
    Named<CodedColumn> others;

    Named<ValueColumn> start_clock{"", time_column(options, false)};
    Named<ValueColumn> end_clock = start_clock;
    Rows rows = read_rows(
        opener_of(folder.file(table)), options, control, [&](const Source& opened, Plan& plan) {
            const auto add = [&](const std::string& date, auto& clock) {
                if (has_own_times || date.empty()) return;
                if (const auto column = opened.find(date + "time")) {
                    plan.add(*column, clock);
                }
            };
            add(options.time, start_clock);
            add(options.end, end_clock);
            if (fallback.empty()) return;
            plan.add(opened.require(fallback,
                                    "name one with --fallback; a,b takes whichever each table has"),
                     others, kMaxVocabulary);
        });
    if (rows.time && !has_own_times) {
        std::ranges::fill(rows.time->column.forms, Form::date);
        add_clock(rows, rows.time->column, start_clock, options);
        if (rows.end) add_clock(rows, rows.end->column, end_clock, options);
    }
    if (domain.table == "death") {  // an event without a concept of its own
        CodedColumn& codes = rows.codes.front().column;
        std::ranges::fill(codes.codes, codes.code_for("death"));
        std::ranges::replace(rows.verdicts, Verdict::no_code, Verdict::event);
        screen_rows(rows);
    }
    screen_concepts(rows, others.column);
    return rows;
}

}  // namespace

OmopFolder::OmopFolder(fs::path folder, std::string encoding)
    : path(std::move(folder)), encoding_(std::move(encoding)) {
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(path, unreadable)) {
        const std::string name = lowered(entry.path().filename().string());
        const std::size_t dot = std::min(name.find('.'), name.size());
        const auto is_beside = [&](const char* ending) { return name.ends_with(ending); };
        if (std::ranges::any_of(std::array{".sql", ".md", ".json", ".md5", ".log", ".bak"},
                                is_beside) ||
            (!entry.is_directory(unreadable) && entry.file_size(unreadable) == 0)) {
            continue;
        }
        tables_.emplace(name.substr(0, dot), entry.path());
    }
}

const fs::path& OmopFolder::file(const std::string& table) const {
    if (tables_.count(table) == 1) return tables_.find(table)->second;
    throw InputError(path.string(),
                     fmt::format("this OMOP folder has {} file for the table {}",
                                 has(table) ? "more than one" : "no", table),
                     "give it one, named after the table; a table in parts is a folder");
}

std::unique_ptr<Source> OmopFolder::open(const std::string& table, const std::string& key) const {
    return open_source(file(table), {.named = {key}, .encoding = encoding_});
}

bool is_omop(const fs::path& folder) {
    const OmopFolder tables(folder, "");
    return std::ranges::any_of(
        kDomains, [&](const Domain& domain) { return tables.has(std::string(domain.table)); });
}

Extract read_omop(const fs::path& path, const Options& options, const Control& control) {
    const OmopFolder folder(path, options.encoding);
    std::optional<Rows> all;
    std::vector<std::string> read;
    std::vector<std::string> empty;
    const auto take = [&](const std::string& name) {
        const Domain& domain = find_domain(name);
        if (std::ranges::count(read, domain.table) > 0) return true;
        Rows rows = read_domain(folder, domain, options, control);
        (rows.size() > 0 ? read : empty).emplace_back(domain.table);
        if (rows.size() == 0) return false;
        if (std::ranges::count(rows.verdicts, Verdict::no_concept) == 0) refuse_misread_file(rows);
        if (all) {
            all->append(std::move(rows));
        } else {
            all = std::move(rows);
        }
        return true;
    };
    for (const std::string& names : options.domain) std::ranges::for_each(split(names, ','), take);
    if (options.domain.empty()) {
        // Eras are made from the same rows, so they serve only where those are absent.
        for (const auto& [table, eras] : {std::pair("condition_occurrence", "condition_era"),
                                          {"drug_exposure", "drug_era"},
                                          {"procedure_occurrence", ""}}) {
            if (!(folder.has(table) && take(table)) && *eras != '\0' && folder.has(eras))
                take(eras);
        }
    }
    if (!all) {
        throw InputError(path.string(),
                         options.domain.empty()
                             ? "this OMOP folder has no conditions, drugs or procedures"
                             : fmt::format("there are no rows in {}", fmt::join(empty, ", ")),
                         "name another table with --domain (in a job file, data.domain)");
    }
    Rows& rows = *all;
    rows.path = path;
    if (read.size() > 1 && options.code.empty()) rows.codes.front().name = "concept_id";
    rows.note(fmt::format("Events were taken from OMOP's {}.", fmt::join(read, ", ")));
    if (!empty.empty()) rows.note(fmt::format("There are no rows in {}.", fmt::join(empty, ", ")));
    if (!options.roll_up.empty()) roll_up(folder, options.roll_up, rows);
    if (options.code.empty() || options.code.front().ends_with("concept_id")) {
        rows.known_titles = name_concepts(folder, {&rows.codes.front().column});
    }
    return {.rows = std::move(rows),
            .describe_patients = std::bind_front(describe_persons, folder, options, control),
            .has_standard_codes = options.code.empty()};
}

}  // namespace pathsweep::records
