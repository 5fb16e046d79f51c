#include "pathsweep/records/survey.hpp"

#include <initializer_list>

#include "records/datasets/datasets.hpp"
#include "records/steps/plan.hpp"
#include "records/steps/sample.hpp"

namespace pathsweep::records {
namespace {

/// The words of a name: "PatientID" and "patient_id" both have patient and id.
std::vector<std::string> words_of(std::string_view name) {
    std::string spaced;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (at > 0 && is_upper(name[at]) && is_lower(name[at - 1])) spaced += ' ';
        spaced += is_lower(lowered(name[at])) ? lowered(name[at]) : ' ';
    }
    return split(spaced, ' ');
}

/// Whether a word of the name is one of these, or begins with one of four letters or more.
bool mentions(const ColumnSample& column, std::initializer_list<std::string_view> stems) {
    return std::ranges::any_of(words_of(column.name), [&](const std::string& word) {
        return std::ranges::any_of(stems, [&](std::string_view stem) {
            return stem.size() < 4 ? word == stem : word.starts_with(stem);
        });
    });
}

double filled_share(const ColumnSample& column) {
    return static_cast<double>(column.filled) / static_cast<double>(column.rows);
}

bool names_an_id(const ColumnSample& column) {
    return mentions(column, {"id", "uuid", "barcode", "key", "nr", "no", "number"});
}

bool names_an_end(const ColumnSample& column) {
    return mentions(column, {"end", "ended", "stop", "until", "thru", "discharge", "dischtime"});
}

double patient_score(const ColumnSample& column) {
    if (column.content == Content::dates || filled_share(column) < 0.8) return 0;
    const bool named =
        mentions(column, {"patient", "pat", "pt", "pid", "patid", "subject", "usubjid", "person",
                          "member", "case", "mrn", "bene", "enrol"});
    const bool repeats = column.distinct < column.filled && column.distinct > 2;
    if (!named && !(names_an_id(column) && repeats)) return 0;
    // Of a patient's id, age and sex, the id has the most values.
    return (named ? 2 : 0) + (names_an_id(column) ? 0.5 : 0) + (repeats ? 0.5 : 0) +
           1.0 * column.distinct / column.filled;
}

bool may_hold_times(const ColumnSample& column) {
    return column.content == Content::dates ||
           (column.content == Content::numbers && !names_an_id(column) &&
            mentions(column, {"time", "date", "day", "days", "week", "month", "start", "seq", "end",
                              "stop"}));
}

double time_score(const ColumnSample& column) {
    if (!may_hold_times(column)) return 0;
    const bool is_aside = mentions(column, {"birth", "dob", "death", "dod", "form", "update",
                                            "load", "extract", "created", "supply"});
    return (is_aside || names_an_end(column) ? 0.1 : 1) * filled_share(column) *
           (1 + (column.content == Content::dates ? 1 : 0) +
            (mentions(column, {"start", "begin", "from"}) ? 1.5 : 0));
}

double code_score(const ColumnSample& column) {
    if (column.content == Content::dates || column.distinct < 2) return 0;
    if (column.distinct == column.filled && column.rows > 20) return 0;
    const double named =
        (mentions(column, {"code", "activity", "event", "concept", "icd", "cpt", "hcpcs", "drug",
                           "procedure", "diagnosis", "dx", "medication", "treatment"})
             ? 1
             : 0) +
        (mentions(column, {"name", "type", "therapy"}) ? 0.75 : 0);
    if (named == 0 && column.content == Content::numbers) return 0;
    // Yes and no tell little of care.
    return (0.25 + named) * filled_share(column) * (column.distinct > 3 ? 1 : 0.3);
}

}  // namespace

Survey survey(const std::filesystem::path& path, const Options& options) {
    if (find_dataset(path) != nullptr) return {};
    const auto source = open_source(path, wanted_columns(options));
    const std::vector<std::size_t> columns = source->flat_columns();
    if (source->names_may_be_data || !source->lists_its_columns || columns.empty()) return {};
    // A file with just the usual columns leaves nothing to propose.
    const auto is_usual = [&](std::size_t column) {
        const std::string name = plain_name(source->names[column]);
        return name == "patient" || name == "time" || name == "code";
    };
    if (std::ranges::all_of(columns, is_usual)) return {};
    Survey found{.columns = sample_columns(opener_of(path), options, columns)};
    if (found.columns.front().rows == 0) return found;

    // Each column plays one part at most, and one with the part's own name comes first.
    std::vector<ColumnSample> left = found.columns;
    const auto take = [&](std::string_view part, const auto& score) {
        const auto rank = [&](const ColumnSample& column) {
            return plain_name(column.name) == part ? 100.0 : score(column);
        };
        const auto best = std::ranges::max_element(left, {}, rank);
        if (best == left.end() || rank(*best) <= 0) return ColumnSample{};
        ColumnSample chosen = *best;
        left.erase(best);
        return chosen;
    };
    found.patient = take("patient", patient_score).name;
    const ColumnSample time = take("time", time_score);
    found.time = time.name;
    found.end = take("end", [&](const ColumnSample& column) {
                    const bool fits = names_an_end(column) && column.content == time.content;
                    return fits ? filled_share(column) : 0;
                }).name;
    found.code = take("code", code_score).name;
    return found;
}

}  // namespace pathsweep::records
