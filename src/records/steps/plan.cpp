#include "records/steps/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "pathsweep/core/error.hpp"
#include "records/cells/text.hpp"
#include "records/limits.hpp"
#include "records/steps/sample.hpp"
#include "records/steps/times.hpp"

namespace pathsweep::records {
namespace {

using Names = std::vector<std::string>;

const Names kUsualPatient = {"patient", kXesPatient};
const Names kUsualTime = {"time", kXesTime};
const Names kUsualCode = {"code", kXesCode};

bool keeps_file_order(const Options& options) { return options.time == "none"; }

std::string remedy_for(std::string_view key) {
    return fmt::format(
        "name one of them with --{0} (in a job file, data.{0}); where files differ, --{0} a,b "
        "takes "
        "whichever each has",
        key);
}

/// The column that the user named, or else the first with one of the usual names.
std::optional<std::size_t> choose(const Source& source, std::string_view key,
                                  const std::string& named, const Names& usual) {
    if (!named.empty()) return source.require(named, remedy_for(key));
    for (const std::string& name : usual) {
        if (const auto column = source.find(name)) return column;
    }
    return std::nullopt;
}

/// A column that no option names, and whose name or first cells are those of times.
std::optional<std::string> likely_times(const Source& source, const Opener& open,
                                        const Options& options) {
    std::vector<std::size_t> unused = source.flat_columns();
    const Wanted wanted = wanted_columns(options);
    for (const Names& names : {wanted.named, wanted.usual}) {
        for (const std::string& name : names) {
            if (const auto column = source.find(name)) std::erase(unused, *column);
        }
    }
    for (const std::size_t column : unused) {
        const std::string name = plain_name(source.names[column]);
        const auto is_part = [&](const char* word) { return name.find(word) != std::string::npos; };
        if (is_part("time") || is_part("date") || name.ends_with("_dt"))
            return source.names[column];
    }
    if (unused.empty()) return std::nullopt;
    for (const ColumnSample& column : sample_columns(open, options, unused)) {
        // A date of birth orders nothing.
        if (column.content == Content::dates && !column.is_fixed_in_patients) return column.name;
    }
    return std::nullopt;
}

/// File order in place of times is a wrong result if the file has times under another name.
std::optional<Problem> unnamed_times(const Source& source, const Opener& open,
                                     const Options& options) {
    if (!options.time.empty() || choose(source, "time", "", kUsualTime)) return std::nullopt;
    const auto column = likely_times(source, open, options);
    if (!column) return std::nullopt;
    return Problem{
        source.path.string(),
        fmt::format("no column is named \"time\", but {} may hold the times", shown(*column)),
        "name the column with --time (in a job file, data.time), or keep the "
        "order of the rows with --time none"};
}

/// One message asks for every column that has no usual name and was not named.
void require_names(const Source& source, const Opener& open, const Options& options) {
    Names unnamed;
    if (options.patient.empty() && !choose(source, "patient", "", kUsualPatient))
        unnamed.emplace_back("patient");
    if (options.code.empty() && !choose(source, "code", "", kUsualCode))
        unnamed.emplace_back("code");
    std::vector<Problem> problems;
    if (!unnamed.empty())
        problems.push_back(source.lacks(unnamed.front(), remedy_for(unnamed.front())));
    if (!unnamed.empty() && source.names_may_be_data) throw InputError(problems);
    if (unnamed.size() > 1)
        problems.push_back(
            {source.path.string(), "no column is named \"code\"", remedy_for("code")});
    if (const auto times = unnamed_times(source, open, options)) problems.push_back(*times);
    if (!problems.empty()) throw InputError(problems);
}

/// code, code2, code3, ..., then the CCS levels that `pathsweep cohort` writes.
std::vector<std::size_t> code_columns(const Source& source, const Options& options) {
    std::vector<std::size_t> columns;
    columns.reserve(options.code.size());
    for (const std::string& name : options.code) {
        columns.push_back(source.require(name, remedy_for("code")));
    }
    if (!columns.empty()) return columns;
    columns.push_back(choose(source, "code", "", kUsualCode).value());
    for (const std::string_view stem : {"code", "ccs"}) {
        for (int number = stem == "code" ? 2 : 1;; ++number) {
            const auto column = source.find(fmt::format("{}{}", stem, number));
            if (!column) break;
            columns.push_back(*column);
        }
    }
    return columns;
}

/// A variable that is named "a,b" keeps that name, by which several files' columns are joined.
std::string variable_name(const Names& named, std::size_t index) {
    const bool is_list = index < named.size() && named[index].find(',') != std::string::npos;
    return is_list ? named[index] : "";
}

void choose_variables(const Source& source, const Options& options, Plan& plan, Rows& rows) {
    const std::vector<std::size_t> codes = code_columns(source, options);
    rows.codes.resize(codes.size());
    for (std::size_t index = 0; index < codes.size(); ++index) {
        if (index > 0) rows.codes[index].name = variable_name(options.code, index);
        plan.add(codes[index], rows.codes[index], kMaxVocabulary);
    }
    rows.numbers.resize(options.numeric.size());
    for (std::size_t index = 0; index < options.numeric.size(); ++index) {
        rows.numbers[index].name = variable_name(options.numeric, index);
        plan.add(source.require(options.numeric[index], remedy_for("numeric")),
                 rows.numbers[index]);
    }

    // code_title describes the column `code`, and says nothing of another main code.
    const std::string main = plain_name(rows.codes.front().name);
    const auto usual = [&](const char* suffix) {
        return main.find(',') == std::string::npos ? Names{main + suffix} : Names{};
    };
    if (const auto title = choose(source, "title", options.title, usual("_title"))) {
        plan.add(*title, rows.title.emplace(), kMaxVocabulary);
    }
    Names groups = usual("_group");
    if (main == "code" || main.starts_with("ccs"))
        groups.insert(groups.end(), {"ccs1_title", "ccs1"});
    if (const auto group = choose(source, "group", options.group, groups)) {
        plan.add(*group, rows.group.emplace(), kMaxVocabulary);
    }
}

void choose_lifecycle(const Source& source, const Options& options, Plan& plan, Rows& rows,
                      Extras& extras) {
    if (options.lifecycle == "none") return;
    auto column = choose(source, "lifecycle", options.lifecycle,
                         {kXesLifecycle, "lifecycle_transition", "lifecycle"});
    extras.surely_lifecycle = column.has_value();
    for (std::size_t other = 0; other < source.names.size() && !column; ++other) {
        const Names likely = {"transition", "status", "state", "event_type", "eventtype"};
        if (std::ranges::count(likely, plain_name(source.names[other])) > 0 &&
            std::ranges::count(source.nested, other) == 0) {
            column = other;
        }
    }
    // Whoever reads the column as a variable wants each of its rows.
    if (!column || (options.lifecycle.empty() && std::ranges::count(plan.columns(), *column) > 0)) {
        return;
    }
    plan.add(*column, extras.lifecycle.emplace(), kMaxRows);
    if (const auto instance = source.find(kXesInstance)) {
        plan.add(*instance, rows.instance.emplace(), kMaxRows);
    }
}

}  // namespace

Wanted wanted_columns(const Options& options) {
    Wanted wanted{.usual = {"patient", "time", "code", kXesPatient, kXesTime, kXesCode},
                  .encoding = options.encoding,
                  .sheet = options.sheet};
    Names named = options.code;
    named.insert(named.end(), options.numeric.begin(), options.numeric.end());
    named.insert(named.end(),
                 {options.patient, options.title, options.group, options.end, options.fallback});
    if (!keeps_file_order(options)) named.push_back(options.time);
    if (options.lifecycle != "none") named.push_back(options.lifecycle);
    std::erase(named, "");
    for (const std::string& name : named) {
        if (name.find(',') == std::string::npos) {
            wanted.named.push_back(name);
            continue;
        }
        wanted.usual.push_back(name);
        std::ranges::copy(split(name, ','), std::back_inserter(wanted.usual));
    }
    return wanted;
}

std::optional<std::size_t> find_patient(const Source& source, const Options& options) {
    return options.patient.empty() ? choose(source, "patient", "", kUsualPatient)
                                   : source.find(options.patient);
}

void choose_columns(const Source& source, const Opener& open, const Options& options, Plan& plan,
                    Rows& rows, Extras& extras) {
    require_names(source, open, options);
    const std::size_t patient = choose(source, "patient", options.patient, kUsualPatient).value();
    plan.add(patient, rows.patient, kMaxRows);
    choose_variables(source, options, plan, rows);
    if (const auto column = choose(source, "fallback", options.fallback, {})) {
        plan.add(*column, extras.fallback.emplace(), kMaxVocabulary);
    }
    const Named<ValueColumn> times{"", time_column(options)};
    if (!keeps_file_order(options)) {
        if (const auto time = choose(source, "time", options.time, kUsualTime)) {
            plan.add(*time, rows.time.emplace(times));
        }
    }
    if (const auto end = choose(source, "end", options.end, {})) {
        plan.add(*end, rows.end.emplace(times));
    }
    choose_lifecycle(source, options, plan, rows, extras);
    // Codes are printed in reports that get shared.
    if (std::ranges::count(plan.columns(), patient) > 1) {
        throw InputError(source.path.string(),
                         fmt::format("{} holds the patient ids, and is also named for another part",
                                     shown(rows.patient.name)),
                         "choose other columns for --time, --code and --numeric");
    }
}

}  // namespace pathsweep::records
