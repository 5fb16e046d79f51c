#include "records/datasets/patient_table.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "pathsweep/records/spelling.hpp"
#include "records/limits.hpp"
#include "records/steps/ids.hpp"
#include "records/steps/times.hpp"

namespace pathsweep::records {
namespace {

/// 1, 1.0 and 1,0 are one group, and so are all spellings of a date. 007 is a code, and stays.
void spell_values_alike(CodedColumn& words, const std::vector<double>& values, TimeScale scale) {
    std::vector<bool> done(words.word_count());
    CodedColumn::Respelling changes;
    for (std::size_t row = 0; row < values.size(); ++row) {
        const std::int32_t code = words.codes[row];
        if (code == kMissingCode || done[code]) continue;
        done[code] = true;
        const std::string_view word = words.word(code);
        if (std::isnan(values[row])) {
            changes.emplace_back(code, "");
        } else if (scale == TimeScale::seconds ||
                   (read_number(word).readable() && !is_digits(word))) {
            changes.emplace_back(code, format_time(values[row], scale));
        }
    }
    words.respell(changes);
}

/// As in $12, 40% or 55 years. A letter next to the digits, as in T2 or 3A, makes a code.
bool is_number_with_unit(std::string_view word) {
    const auto is_sign = [](std::string_view text) {
        constexpr std::array<std::string_view, 5> kSigns{"$", "€", "£", "¥", "%"};
        return std::ranges::count(kSigns, trimmed(text)) > 0;
    };
    const std::size_t first = word.find_first_of("0123456789");
    if (first == std::string_view::npos) return false;
    const std::size_t past = std::min(word.find_first_not_of("0123456789.,", first), word.size());
    const std::string_view after = word.substr(past);
    if (first > 0) return is_sign(word.substr(0, first)) && after.empty();
    return is_sign(after) || (after.starts_with(' ') && !trimmed(after).contains(' '));
}

/// Such a column would otherwise drop out of a baseline table without a word.
void doubt_units(Facts& facts, const Named<CodedColumn>& words) {
    const CodedColumn& cells = words.column;
    std::vector<bool> has_unit(cells.word_count());
    for (std::int32_t code = 0; code < cells.word_count(); ++code) {
        has_unit[code] = is_number_with_unit(cells.word(code));
    }
    if (2 * std::ranges::count(has_unit, true) <= cells.word_count()) return;
    Marked rows;
    for (std::size_t row = 0; row < facts.size(); ++row) {
        if (cells.codes[row] != kMissingCode && has_unit[cells.codes[row]]) rows.add(row);
    }
    facts.doubt(
        rows,
        fmt::format("{} has a unit beside its numbers, so it is only text", shown(words.name)),
        "to use it as numbers, write them without the unit");
}

/// A column that cannot be settled is still text, and may be one that nobody asks for.
TimeScale settle_fact(Facts& facts, std::size_t column, const Options& options) {
    Named<ValueColumn>& cells = facts.numbers[column];
    std::vector<double>& values = cells.column.values;
    for (std::size_t row = 0; row < facts.size(); ++row) {
        if (facts.id(row).empty() || facts.id(row) == facts.patient.name) values[row] = kMissing;
    }
    TimeScale scale = TimeScale::none;
    const std::size_t readable = cells.column.date_count + cells.column.number_count;
    const std::size_t filled = values.size() - std::ranges::count_if(values, [](double value) {
                                   return std::isnan(value);
                               });
    try {
        if (2 * readable > filled) scale = settle_times(facts, cells, options, false);
    } catch (const InputError& error) {
        Problem doubt = error.problems().front();
        doubt.cause += ", so the column is only text";
        facts.doubts.push_back(std::move(doubt));
    }
    Marked words;
    for (std::size_t row = 0; row < values.size() && scale != TimeScale::none; ++row) {
        if (values[row] == kUnreadable) words.add(row);
        if (values[row] == kPlaceholder) values[row] = kMissing;
    }
    facts.doubt(words,
                fmt::format("{} has text among its values, so it is only text", shown(cells.name)),
                "to use it as numbers or dates, correct these or name them with --missing");
    if (scale == TimeScale::none) doubt_units(facts, facts.codes[column]);
    if (words.count > 0) scale = TimeScale::none;
    if (scale == TimeScale::none) std::ranges::fill(values, kMissing);
    return scale;
}

}  // namespace

Facts read_facts(Source& source, std::size_t patient, const std::vector<std::size_t>& columns,
                 const Options& options, const Control& control) {
    Facts facts;
    facts.codes.resize(columns.size());
    facts.numbers.resize(columns.size(), {"", time_column(options, false)});
    Plan plan(source, options);
    plan.add(patient, facts.patient, kMaxRows);
    for (std::size_t index = 0; index < columns.size(); ++index) {
        plan.add(columns[index], facts.codes[index], kMaxRows);
        plan.add(columns[index], facts.numbers[index]);
    }
    plan.gather(facts, control);
    repair_ids(facts, options.ids);
    for (std::size_t index = 0; index < columns.size(); ++index) {
        Named<CodedColumn>& words = facts.codes[index];
        facts.scales.push_back(settle_fact(facts, index, options));
        if (facts.scales.back() != TimeScale::none) {
            spell_values_alike(words.column, facts.numbers[index].column.values,
                               facts.scales.back());
        } else if (options.spelling != Matching::exact) {
            blank_missing_marks(words.column);
            unify_codes(facts, words, Matching::loose);
        }
    }
    return facts;
}

void PatientTable::Column::set(std::size_t patient, std::string_view text, double value) {
    if (text.empty()) return;
    cells_.codes[patient] = cells_.code_for(text);
    values_[patient] = value;
    has_values_ = has_values_ && !std::isnan(value);
}

void PatientTable::Column::set_date(std::size_t patient, double time) {
    if (std::isfinite(time)) set(patient, format_time(time, TimeScale::seconds), time);
    holds_dates = true;
}

std::vector<std::int32_t> PatientTable::find(const CodedColumn& ids) const {
    const auto key_of = [&](std::string_view id) {
        return matching_ == Matching::loose   ? loose_id(id)
               : matching_ == Matching::exact ? std::string(id)
                                              : std::string(without_zero_fraction(id));
    };
    Dictionary<std::int32_t> of_key;
    of_key.reserve(ids_.size());
    for (std::size_t patient = 0; patient < ids_.size(); ++patient) {
        of_key.emplace(key_of(ids_[patient]), static_cast<std::int32_t>(patient));
    }
    std::vector<std::int32_t> patients(ids.word_count(), kMissingCode);
    for (std::int32_t code = 0; code < ids.word_count(); ++code) {
        const auto found = of_key.find(key_of(ids.word(code)));
        if (found != of_key.end()) patients[code] = found->second;
    }
    return patients;
}

std::vector<std::int32_t> PatientTable::find_rows(const CodedColumn& ids) const {
    const std::vector<std::int32_t> of_word = find(ids);
    std::vector<std::int32_t> patients = ids.codes;
    for (std::int32_t& patient : patients) {
        if (patient != kMissingCode) patient = of_word[patient];
    }
    return patients;
}

bool PatientTable::has(std::string_view name) const {
    return std::ranges::any_of(columns_, [&](const Column& column) {
        return column_key(column.name) == column_key(name);
    });
}

PatientTable::Column& PatientTable::column(std::string_view name) {
    for (Column& column : columns_) {
        if (plain_name(column.name) == plain_name(name)) return column;
    }
    Column& added = columns_.emplace_back();
    added.name = name;
    added.cells_.codes.resize(ids_.size(), kMissingCode);
    added.values_.resize(ids_.size(), kMissing);
    return added;
}

void PatientTable::remove(std::string_view name) {
    std::erase_if(columns_, [&](const Column& column) {
        return plain_name(column.name) == plain_name(name);
    });
}

void PatientTable::add(const Facts& facts, const std::string& remedy) {
    const std::vector<std::int32_t> patients = find_rows(facts.patient.column);
    for (std::size_t index = 0; index < facts.codes.size(); ++index) {
        Column& cells = column(facts.codes[index].name);
        cells.holds_dates |= facts.scales[index] == TimeScale::seconds;
        for (std::size_t row = 0; row < facts.size(); ++row) {
            const std::string_view text = facts.text(index, row);
            if (patients[row] == kMissingCode || text.empty()) continue;
            const std::string_view known = cells.text(patients[row]);
            if (known == text) continue;
            if (!known.empty()) {
                throw InputError(
                    facts.lines.place(row),
                    fmt::format("this patient has a second value of {}", shown(cells.name)),
                    remedy);
            }
            cells.set(patients[row], text, facts.value(index, row));
        }
    }
}

std::vector<PatientColumn> PatientTable::finish() && {
    std::vector<PatientColumn> table;
    for (Column& column : columns_) {
        std::vector<std::string> words = column.cells_.sort_words();
        table.push_back(
            {.text = {column.name, std::move(words), std::move(column.cells_.codes)},
             .values = column.has_values_ ? std::move(column.values_) : std::vector<double>(),
             .holds_dates = column.has_values_ && column.holds_dates});
    }
    return table;
}

}  // namespace pathsweep::records
