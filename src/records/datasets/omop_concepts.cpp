// OMOP's vocabulary. Its tables have tens of millions of rows, so they are scanned and not held.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <charconv>

#include "records/datasets/omop.hpp"

namespace pathsweep::records {
namespace {

using Ids = boost::unordered_flat_set<std::int64_t>;
template <class Value>
using ById = boost::unordered_flat_map<std::int64_t, Value>;

std::int64_t id_of(std::string_view word) {
    std::int64_t id = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), id);
    return error == std::errc() && end == word.end() ? id : kMissingInteger;
}

void add_ids(const CodedColumn& cells, Ids& ids) {
    for (std::int32_t code = 0; code < cells.word_count(); ++code)
        ids.insert(id_of(cells.word(code)));
    ids.erase(kMissingInteger);
}

/// Calls take(id, columns, row) for the rows whose first column is among `ids`.
template <class Take>
void scan(const OmopFolder& folder, const std::string& table, const std::vector<std::string>& names,
          const Ids& ids, const Take& take) {
    const auto source = folder.open(table, names.front());
    std::vector<std::size_t> columns;
    columns.reserve(names.size());
    for (const std::string& name : names) {
        columns.push_back(source->require(name, "export the table with all its columns"));
    }
    for (Batch batch; source->next(columns, batch);) {
        for (std::size_t row = 0; row < batch.size(); ++row) {
            const std::int64_t id = batch.columns.front().integer(row);
            if (ids.contains(id)) take(id, batch.columns, row);
        }
    }
}

/// Each concept's ancestors, with the levels between them.
using Ancestry = ById<std::vector<std::pair<std::int64_t, std::int64_t>>>;

Ancestry read_ancestry(const OmopFolder& folder, const Ids& concepts) {
    Ancestry ancestry;
    if (folder.has("concept_ancestor")) {
        scan(folder, "concept_ancestor",
             {"descendant_concept_id", "ancestor_concept_id", "min_levels_of_separation"}, concepts,
             [&](std::int64_t id, const std::vector<Cells>& cells, std::size_t row) {
                 ancestry[id].emplace_back(cells[1].integer(row), cells[2].integer(row));
             });
    }
    if (!ancestry.empty()) return ancestry;
    throw InputError(folder.path.string(),
                     "--roll-up needs the table concept_ancestor, which is absent or has none of "
                     "these concepts",
                     "add the vocabulary's table, or take ingredients from --domain drug_era");
}

Ids find_ingredients(const OmopFolder& folder, const Ancestry& ancestry) {
    Ids ancestors;
    for (const auto& [id, links] : ancestry) {
        for (const auto& [ancestor, levels] : links) ancestors.insert(ancestor);
    }
    Ids ingredients;
    scan(folder, "concept", {"concept_id", "concept_class_id"}, ancestors,
         [&](std::int64_t id, const std::vector<Cells>& cells, std::size_t row) {
             if (lowered(cells[1].spelled(row)) == "ingredient") ingredients.insert(id);
         });
    return ingredients;
}

/// The same event once more, under another main code.
void repeat_row(Rows& rows, std::size_t row, std::int32_t code) {
    const auto repeat = [&](auto& cells) { cells.push_back(cells[row]); };
    rows.lines.repeat(row);
    repeat(rows.verdicts);
    repeat(rows.patient.column.codes);
    for (auto& [name, cells] : rows.codes) repeat(cells.codes);
    rows.codes.front().column.codes.back() = code;
    for (auto& [name, cells] : rows.numbers) repeat(cells.values);
    if (!rows.transitions.empty()) repeat(rows.transitions);
    for (auto* times : {&rows.time, &rows.end}) {
        if (!*times) continue;
        repeat((*times)->column.values);
        repeat((*times)->column.forms);
    }
    for (auto* words : {&rows.title, &rows.group, &rows.instance}) {
        if (*words) repeat((*words)->column.codes);
    }
}

}  // namespace

Dictionary<std::string> name_concepts(const OmopFolder& folder,
                                      const std::vector<const CodedColumn*>& ids) {
    Ids wanted;
    for (const CodedColumn* cells : ids) add_ids(*cells, wanted);
    wanted.erase(0);
    Dictionary<std::string> names;
    if (!folder.has("concept") || wanted.empty()) return names;
    scan(folder, "concept", {"concept_id", "concept_name"}, wanted,
         [&](std::int64_t id, const std::vector<Cells>& cells, std::size_t row) {
             names.emplace(fmt::to_string(id), cells[1].spelled(row));
         });
    return names;
}

void roll_up(const OmopFolder& folder, const std::vector<std::string>& targets, Rows& rows) {
    Ids chosen;
    bool to_ingredients = false;
    for (const std::string& list : targets) {
        for (const std::string& target : split(lowered(list), ',')) {
            if (target == "ingredient" || target == "ingredients") {
                to_ingredients = true;
            } else if (id_of(target) != kMissingInteger) {
                chosen.insert(id_of(target));
            } else {
                throw InputError("--roll-up", fmt::format("{} is not an ancestor", shown(target)),
                                 "give the word ingredient, or a concept's id");
            }
        }
    }
    CodedColumn& concepts = rows.codes.front().column;
    Ids present;
    add_ids(concepts, present);
    const Ancestry ancestry = read_ancestry(folder, present);
    const Ids ingredients = to_ingredients ? find_ingredients(folder, ancestry) : Ids();

    // A chosen ancestor comes before ingredients. Of nested ones, the nearest is taken.
    std::vector<std::set<std::int64_t>> becomes(concepts.word_count());
    for (const auto& [id, links] : ancestry) {
        std::map<std::int64_t, std::set<std::int64_t>> by_distance;
        if (chosen.contains(id)) by_distance[0].insert(id);
        for (const auto& [ancestor, levels] : links) {
            if (chosen.contains(ancestor)) by_distance[levels].insert(ancestor);
            if (ingredients.contains(ancestor)) by_distance[INT64_MAX].insert(ancestor);
        }
        const std::int32_t code = concepts.code_of(fmt::to_string(id));
        if (!by_distance.empty() && code != kMissingCode)
            becomes[code] = by_distance.begin()->second;
    }
    if (std::ranges::all_of(becomes, [](const auto& ids) { return ids.empty(); })) {
        throw InputError("--roll-up", "none of the events' concepts has such an ancestor",
                         "check the ids, and the tables that --domain names");
    }
    std::set<std::int64_t> unused(chosen.begin(), chosen.end());
    std::vector<std::vector<std::int32_t>> codes(becomes.size());
    for (std::size_t code = 0; code < becomes.size(); ++code) {
        for (const std::int64_t id : becomes[code]) {
            codes[code].push_back(concepts.code_for(fmt::to_string(id)));
            unused.erase(id);
        }
    }
    if (!unused.empty()) {
        rows.note(fmt::format("No event was rolled up to {}.", fmt::join(unused, " or ")));
    }
    for (std::size_t row = 0, count = rows.size(); row < count; ++row) {
        if (rows.verdicts[row] != Verdict::event) continue;
        const std::vector<std::int32_t>& ancestors = codes[concepts.codes[row]];
        if (!ancestors.empty()) concepts.codes[row] = ancestors.front();
        for (std::size_t next = 1; next < ancestors.size(); ++next) {
            repeat_row(rows, row, ancestors[next]);
        }
    }
    rows.note(
        "Concepts were rolled up, with an event for each ancestor; those without one were kept.");
}

}  // namespace pathsweep::records
