// Codes of one column that differ only in letter case, spacing or a dot.

#include <fmt/format.h>

#include "pathsweep/records/spelling.hpp"
#include "records/steps/steps.hpp"

namespace pathsweep::records {
namespace {

/// The words that share a key with another.
std::vector<std::vector<std::int32_t>> find_groups(const CodedColumn& cells) {
    Dictionary<std::int32_t> first;
    first.reserve(cells.word_count());
    std::map<std::int32_t, std::vector<std::int32_t>> of_first;
    for (std::int32_t code = 0; code < cells.word_count(); ++code) {
        const auto [entry, is_new] = first.try_emplace(spelling_key(cells.word(code)), code);
        if (!is_new) of_first[entry->second].push_back(code);
    }
    std::vector<std::vector<std::int32_t>> groups;
    for (auto& [code, others] : of_first) {
        others.push_back(code);
        groups.push_back(std::move(others));
    }
    return groups;
}

enum class Kinship { same, unsure, distinct };

Kinship kinship_of(std::string_view one, std::string_view other) {
    const auto inner_dot = [](std::string_view code) {
        return code.substr(0, code.size() - 1).find('.');
    };
    if (inner_dot(one) == inner_dot(other)) {
        return surely_same(one, other) ? Kinship::same : Kinship::unsure;
    }
    if (!surely_same(one, other)) return Kinship::distinct;
    // In one column, 7840 may be the diagnosis 784.0, the procedure 78.40 or a plain number.
    if (!is_digit(one.front())) return Kinship::same;
    return std::min(one.find('.'), other.find('.')) == 3 ? Kinship::unsure : Kinship::distinct;
}

/// Asks if the doubt can bear on the result. A stray row or two only get a warning.
void ask_about(Rows& rows, const Named<CodedColumn>& codes, const CodedColumn::Respelling& unsure) {
    const CodedColumn& cells = codes.column;
    std::vector<bool> is_unsure(cells.word_count());
    for (const auto& [code, usual] : unsure) is_unsure[code] = true;
    Marked marked;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (cells.codes[row] != kMissingCode && is_unsure[cells.codes[row]]) marked.add(row);
    }
    const char* remedy =
        "read them as one code with --spelling loose, or keep all codes as they are spelled with "
        "--spelling exact (in a job file, data.spelling)";
    if (200 * marked.count <= rows.size()) {
        rows.doubt(marked,
                   fmt::format("a short code of {} differs from another only in letter case, "
                               "spacing or a dot, and was kept apart",
                               shown(codes.name)),
                   remedy);
        return;
    }
    const std::size_t row = marked.first.front();
    const auto& [code, usual] = *std::ranges::find_if(
        unsure, [&](const auto& pair) { return pair.first == cells.codes[row]; });
    throw InputError(rows.lines.place(row),
                     fmt::format("column {} has both {} and {}; in codes so short, letter case, "
                                 "spacing or a dot can matter",
                                 shown(codes.name),
                                 shown_unless_id(rows, Example{row, std::string(cells.word(code))}),
                                 shown_unless_id(rows, Example{row, usual})),
                     remedy);
}

}  // namespace

void unify_codes(Rows& rows, Named<CodedColumn>& codes, Matching matching) {
    if (matching == Matching::exact) return;
    CodedColumn& cells = codes.column;
    std::vector<std::vector<std::int32_t>> groups = find_groups(cells);
    if (groups.empty()) return;
    const std::vector<std::size_t> counts = cells.counts();
    CodedColumn::Respelling same;
    CodedColumn::Respelling unsure;
    for (std::vector<std::int32_t>& group : groups) {
        // Each takes the commonest spelling that it is akin to, whatever the order of the rows.
        std::erase_if(group, [&](std::int32_t code) { return counts[code] == 0; });
        std::ranges::sort(group, [&](std::int32_t one, std::int32_t other) {
            return std::pair(counts[other], cells.word(one)) <
                   std::pair(counts[one], cells.word(other));
        });
        std::vector<std::string_view> kept;
        for (const std::int32_t code : group) {
            const auto kinship = [&](std::string_view usual) {
                return kinship_of(usual, cells.word(code));
            };
            const auto usual = std::ranges::min_element(kept, {}, kinship);
            const Kinship best = usual == kept.end() ? Kinship::distinct : kinship(*usual);
            if (best == Kinship::distinct) {
                kept.push_back(cells.word(code));
            } else {
                const bool joins = best == Kinship::same || matching == Matching::loose;
                (joins ? same : unsure).emplace_back(code, *usual);
            }
        }
    }
    if (!unsure.empty()) ask_about(rows, codes, unsure);
    if (!same.empty()) {
        rows.note("Codes that differ only in letter case, spacing or a dot were read as one.");
    }
    cells.respell(same);
}

}  // namespace pathsweep::records
