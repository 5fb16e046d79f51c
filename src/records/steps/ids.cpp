#include "records/steps/ids.hpp"

#include <fmt/format.h>

#include "pathsweep/core/text.hpp"
#include "records/steps/steps.hpp"

namespace pathsweep::records {
namespace {

void join_zero_fractions(Rows& rows) {
    CodedColumn& ids = rows.patient.column;
    CodedColumn::Respelling changes;
    for (std::int32_t code = 0; code < ids.word_count(); ++code) {
        const std::string_view whole = without_zero_fraction(ids.word(code));
        if (whole.size() < ids.word(code).size() && ids.code_of(whole) != kMissingCode) {
            changes.emplace_back(code, whole);
        }
    }
    if (!changes.empty()) rows.note("Ids such as 7 and 7.0 were read as one patient.");
    ids.respell(changes);
}

/// Spares the search where ids are all in one case, and no shorter one could match 007.
bool may_have_twins(const CodedColumn& ids) {
    std::uint32_t upper = 0;
    std::uint32_t lower = 0;
    bool has_leading_zero = false;
    bool lengths_differ = false;
    for (std::int32_t code = 0; code < ids.word_count(); ++code) {
        const std::string_view id = ids.word(code);
        has_leading_zero |= id.size() > 1 && id.starts_with('0');
        lengths_differ |= id.size() != ids.word(0).size();
        for (const char letter : id) {
            if (is_upper(letter)) upper |= 1U << static_cast<unsigned>(letter - 'A');
            if (is_lower(letter)) lower |= 1U << static_cast<unsigned>(letter - 'a');
        }
    }
    return (upper & lower) != 0 || (has_leading_zero && lengths_differ);
}

/// Each id that is another but for case or leading zeros, with the first of them in sorted order.
CodedColumn::Respelling find_twins(const CodedColumn& ids) {
    const std::vector<std::size_t> counts = ids.counts();
    Dictionary<std::int32_t> first;
    std::vector<std::int32_t> later;
    for (std::int32_t code = 0; code < ids.word_count(); ++code) {
        if (counts[code] == 0) continue;
        const auto [entry, is_new] = first.try_emplace(loose_id(ids.word(code)), code);
        if (is_new) continue;
        later.push_back(
            ids.word(code) < ids.word(entry->second) ? std::exchange(entry->second, code) : code);
    }
    CodedColumn::Respelling twins;
    for (const std::int32_t code : later) {
        twins.emplace_back(code, ids.word(first.at(loose_id(ids.word(code)))));
    }
    return twins;
}

Marked rows_with(const CodedColumn& ids, const std::vector<bool>& is_marked) {
    Marked rows;
    for (std::size_t row = 0; row < ids.codes.size(); ++row) {
        if (ids.codes[row] != kMissingCode && is_marked[ids.codes[row]]) rows.add(row);
    }
    return rows;
}

void settle_twins(Rows& rows, Matching matching) {
    CodedColumn& ids = rows.patient.column;
    if (!may_have_twins(ids)) return;
    const CodedColumn::Respelling twins = find_twins(ids);
    if (twins.empty()) return;
    if (matching == Matching::loose) {
        rows.note("Ids that differ only in letter case or leading zeros were read as one patient.");
        ids.respell(twins);
        return;
    }
    std::vector<bool> is_twin(ids.word_count());
    for (const auto& [code, other] : twins) is_twin[code] = true;
    const Marked marked = rows_with(ids, is_twin);
    const char* remedy =
        "read them as one patient with --ids loose, or as several with --ids exact (in a job "
        "file, data.ids)";
    // A few may be chance. Many are one list of patients, saved in two ways.
    if (twins.size() >= 5 && 20 * twins.size() >= is_twin.size()) {
        throw InputError(rows.lines.place(marked.first.front()),
                         fmt::format("{} differ from another only in letter case or leading zeros",
                                     counted(twins.size(), "id")),
                         remedy);
    }
    rows.doubt(marked, "the id differs from another only in letter case or leading zeros", remedy);
}

/// An id such as 0 or 99999999 often gathers the rows whose patient is unknown.
void doubt_catch_all_ids(Rows& rows) {
    const CodedColumn& ids = rows.patient.column;
    std::vector<std::int32_t> suspects;
    for (std::string nines = "999"; nines.size() < 20; nines += '9') {
        suspects.insert(suspects.end(), {ids.code_of(nines), ids.code_of('-' + nines),
                                         ids.code_of(std::string(nines.size(), '0'))});
    }
    suspects.insert(suspects.end(), {ids.code_of("0"), ids.code_of("-1"), ids.code_of("NA")});
    std::erase(suspects, kMissingCode);
    if (suspects.empty()) return;
    const std::vector<std::size_t> counts = ids.counts();
    std::vector<bool> is_marked(counts.size());
    std::size_t most_of_others = 0;
    for (const std::int32_t code : suspects) is_marked[code] = true;
    for (std::size_t code = 0; code < counts.size(); ++code) {
        if (!is_marked[code]) most_of_others = std::max(most_of_others, counts[code]);
    }
    for (const std::int32_t code : suspects) {
        is_marked[code] = counts.size() >= 20 && counts[code] > 2 * most_of_others;
    }
    if (std::ranges::none_of(suspects, [&](std::int32_t code) { return is_marked[code]; })) return;
    rows.doubt(rows_with(ids, is_marked),
               "the id is one that often stands for unknown, and has far more rows than any other",
               "if these rows are not one patient's, name the id with --missing");
}

}  // namespace

std::string_view without_zero_fraction(std::string_view id) {
    const std::size_t point = id.find_last_not_of('0');
    if (point == std::string_view::npos || point + 1 == id.size()) return id;
    if (id[point] != '.' && (id[point] != ',' || id.size() - point > 3)) return id;
    const std::string_view whole = id.substr(0, point);
    return is_digits(whole.substr(whole.starts_with('-') ? 1 : 0)) ? whole : id;
}

std::string loose_id(std::string_view id) {
    id = without_zero_fraction(id);
    while (id.size() > 1 && id.starts_with('0')) id.remove_prefix(1);
    return lowered(id);
}

void unify_ids(Rows& rows, Matching matching) {
    if (matching == Matching::exact) return;
    join_zero_fractions(rows);
    settle_twins(rows, matching);
    doubt_catch_all_ids(rows);
}

}  // namespace pathsweep::records
