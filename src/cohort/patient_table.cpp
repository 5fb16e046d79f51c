#include "cohort/patient_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>
#include <ranges>

#include "pathsweep/core/error.hpp"
#include "pathsweep/options/binder.hpp"
#include "pathsweep/records/events.hpp"
#include "pathsweep/records/spelling.hpp"

namespace pathsweep::cohort {
namespace {

/// Each comparison and its opposite. Longer ones come first, so that <= is not read as <.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kComparisons{
    {{"<=", ">"}, {">=", "<"}, {"!=", "="}, {"==", "!="}, {"<", ">="}, {">", "<="}, {"=", "!="}}};

std::string trimmed(std::string_view text) { return boost::trim_copy(std::string(text)); }

std::size_t place_of_comparison(std::string_view text) {
    return std::min({text.find_first_of("<>="), text.find("!="), text.size()});
}

std::optional<double> read_value(const std::string& text, bool is_date) {
    if (is_date) return records::read_day(text);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) {
        return std::nullopt;
    }
    return number;
}

std::vector<std::string> names_in(const PatientTable& table) {
    std::vector<std::string> names;
    for (const PatientColumn& column : table) names.push_back(column.text.name);
    return names;
}

}  // namespace

const PatientColumn* column_named(const PatientTable& table, std::string_view name) {
    const std::vector<std::size_t> found = records::columns_named(names_in(table), name);
    return found.size() == 1 ? &table[found.front()] : nullptr;
}

const PatientColumn& find_column(const PatientTable& table, std::string_view name,
                                 const char* option) {
    if (const PatientColumn* column = column_named(table, name)) return *column;
    const std::vector<std::string> names = names_in(table);
    const std::string closest = options::closest_name(name, names);
    throw InputError(option, fmt::format("the patient table has no column {:?}", name),
                     !closest.empty() ? fmt::format("did you mean {:?}?", closest)
                     : names.empty() ? "give a table that has it with --patient-table"
                                     : fmt::format("its columns are {:?}", fmt::join(names, ", ")));
}

bool is_on_clock(const PatientColumn& column, TimeScale scale) {
    return !column.values.empty() && scale != TimeScale::none &&
           column.holds_dates == (scale == TimeScale::seconds);
}

std::string column_in(std::string_view condition) {
    return trimmed(condition.substr(0, place_of_comparison(condition)));
}

Condition::Condition(const PatientTable& table, std::string_view text, const char* option,
                     std::vector<std::string>& notes)
    : column_(find_column(table, column_in(text), option)) {
    const std::string_view rest = text.substr(place_of_comparison(text));
    const auto* comparison = std::ranges::find_if(
        kComparisons, [&](const auto& pair) { return rest.starts_with(pair.first); });
    if (comparison != kComparisons.end()) value_ = trimmed(rest.substr(comparison->first.size()));
    if (value_.empty()) {
        throw InputError(option, fmt::format("{:?} is no condition", text),
                         "write it as 'age>=18', 'sex=F' or 'stage!=I|II', in quotes");
    }
    comparison_ = comparison->first == "==" ? "=" : comparison->first;
    const CategoricalVariable& cells = column_.text;
    if (comparison_ != "=" && comparison_ != "!=") {
        const std::optional<double> bound = read_value(value_, column_.holds_dates);
        if (column_.values.empty() || !bound) {
            throw InputError(
                option,
                column_.values.empty()
                    ? fmt::format("the column {:?} holds text", cells.name)
                    : fmt::format("{:?} is no {}", value_, column_.holds_dates ? "date" : "number"),
                "compare numbers with a number, dates with a date such as "
                "2020-01-31, and text with = or !=");
        }
        bound_ = *bound;
        return;
    }
    is_listed_.resize(cells.vocabulary.size());
    for (const auto part : std::views::split(value_, '|')) {
        const std::string wanted = trimmed({part.begin(), part.end()});
        const std::optional<double> number =
            column_.values.empty() ? std::nullopt : read_value(wanted, column_.holds_dates);
        const std::int32_t word = std::ranges::find_if(cells.vocabulary,
                                                       [&](const std::string& own) {
                                                           return boost::iequals(own, wanted);
                                                       }) -
                                  cells.vocabulary.begin();
        const std::int32_t exact =
            std::ranges::find(cells.vocabulary, wanted) - cells.vocabulary.begin();
        bool found = false;
        for (std::size_t patient = 0; patient < cells.codes.size(); ++patient) {
            const std::int32_t code = cells.codes[patient];
            if (code == kMissingCode) continue;
            if (number ? column_.values[patient] == *number
                       : code == (exact < std::ssize(cells.vocabulary) ? exact : word)) {
                is_listed_[code] = found = true;
            }
        }
        if (!found)
            notes.push_back(fmt::format("No patient has {:?} in {:?}.", wanted, cells.name));
    }
}

std::optional<bool> Condition::holds(std::size_t patient) const {
    const std::int32_t code = column_.text.codes[patient];
    if (code == kMissingCode) return std::nullopt;
    if (!is_listed_.empty()) return is_listed_[code] == (comparison_ == "=");
    const double value = column_.values[patient];
    if (value == bound_) return comparison_.ends_with('=');
    return (value < bound_) == comparison_.starts_with('<');
}

std::string Condition::describe(bool holding) const {
    const auto* pair =
        std::ranges::find(kComparisons, comparison_, [](const auto& each) { return each.first; });
    return fmt::format("{}{}{}", column_.text.name, holding ? pair->first : pair->second, value_);
}

}  // namespace pathsweep::cohort
