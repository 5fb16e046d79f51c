#include <algorithm>
#include <cmath>

#include "pathsweep/records/spelling.hpp"
#include "study/parts.hpp"

namespace pathsweep::study {
namespace {

/// Numbers with so few values, such as grades or 0 and 1, are levels.
constexpr std::size_t kMostNumberedLevels = 6;
/// Text with more values is described only where the user names it.
constexpr std::size_t kMostLevels = 20;
constexpr const char* kMissing = "(missing)";

/// Such a column is not known at time zero, so it is no part of a baseline.
bool tells_of_follow_up(const std::string& column, const cohort::Questions& asked) {
    const auto is_column = [key = records::column_key(column)](const std::string& name) {
        return records::column_key(name) == key;
    };
    const std::vector<std::string> others{asked.outcome_time, asked.outcome_status,
                                          "observation_start", "observation_end"};
    return std::ranges::any_of(others, is_column) ||
           std::ranges::any_of(asked.outcome, is_column) ||
           std::ranges::any_of(asked.competing, is_column);
}

template <class Add>
void for_groups_of(const Groups& groups, std::size_t patient, const Add& add) {
    add(0);
    if (groups.of_patient[patient] > 0) add(groups.of_patient[patient]);
}

Characteristic describe_number(const PatientColumn& column, const Groups& groups) {
    Characteristic number{column.text.name, {}, std::vector<Moments>(groups.sizes.size())};
    for (std::size_t patient = 0; patient < column.values.size(); ++patient) {
        const double value = column.values[patient];
        if (std::isnan(value)) continue;
        // Welford's update; `variance` is the sum of squares until the end.
        for_groups_of(groups, patient, [&](Index group) {
            auto& [patients, mean, squares] = number.groups[group];
            const double step = value - mean;
            mean += step / ++patients;
            squares += step * (value - mean);
        });
    }
    for (Moments& moments : number.groups) {
        if (moments.patients > 1) moments.variance /= moments.patients - 1;
    }
    return number;
}

void describe_levels(const CategoricalVariable& cells, const Groups& groups,
                     std::vector<Characteristic>& table) {
    const std::size_t words = cells.vocabulary.size();
    std::vector<std::vector<Moments>> levels(words + 1, std::vector<Moments>(groups.sizes.size()));
    for (std::size_t patient = 0; patient < cells.codes.size(); ++patient) {
        const std::int32_t code = cells.codes[patient];
        for_groups_of(groups, patient, [&](Index group) {
            ++levels[code == kMissingCode ? words : code][group].patients;
        });
    }
    for (std::size_t level = 0; level <= words; ++level) {
        if (levels[level][0].patients == 0) continue;
        table.push_back({cells.name, level < words ? cells.vocabulary[level] : kMissing,
                         std::move(levels[level])});
    }
}

}  // namespace

std::vector<Characteristic> describe_baseline(const cohort::Cohort& cohort, const Groups& groups) {
    const cohort::Questions& asked = cohort.questions;
    std::vector<Characteristic> table;
    for (const PatientColumn& column : cohort.people.table) {
        const std::string& name = column.text.name;
        const std::size_t words = column.text.vocabulary.size();
        const bool is_number =
            !column.values.empty() && !column.holds_dates && words > kMostNumberedLevels;
        const bool suits = !column.holds_dates && (is_number || words <= kMostLevels) &&
                           name != cohort.people.groups.name && !tells_of_follow_up(name, asked);
        if (asked.baseline.empty() ? !suits : std::ranges::count(asked.baseline, name) == 0)
            continue;
        if (is_number) {
            table.push_back(describe_number(column, groups));
        } else {
            describe_levels(column.text, groups, table);
        }
    }
    return table;
}

}  // namespace pathsweep::study
