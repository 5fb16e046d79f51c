// Ids and codes that have been through a spreadsheet, a data frame or a database.

#include <fmt/format.h>

#include "records/steps/steps.hpp"

namespace pathsweep::records {
namespace {

/// For 1.23E+11: the number written in full, or "" if its last digits are lost. Nothing for a word
/// of another form.
std::optional<std::string> in_full(std::string_view word) {
    const std::size_t plus = word.size() < 5 ? 0 : word.size() - 3;
    if (plus == 0 || word[plus] != '+' || lowered(word[plus - 1]) != 'e') return std::nullopt;
    const std::string_view sign = word.substr(0, word.starts_with('-') ? 1 : 0);
    std::string digits(word.substr(sign.size(), plus - 1 - sign.size()));
    if (digits.size() > 1 && digits[1] != '.' && digits[1] != ',') return std::nullopt;
    if (digits.size() > 1) digits.erase(1, 1);
    if (!is_digits(digits) || !is_digits(word.substr(plus + 1))) return std::nullopt;
    const std::size_t length = 1 + 10 * (word[plus + 1] - '0') + (word[plus + 2] - '0');
    if (digits.size() > length) return std::nullopt;
    // R and Python write 1e+05 where that is shorter, and lose nothing of up to 15 digits.
    const bool is_exact = word[plus - 1] == 'e' && !digits.ends_with('0') && length <= 11;
    if (length > 15 || (digits.size() < length && !is_exact)) return "";
    digits.resize(length, '0');
    return std::string(sign) + digits;
}

std::size_t first_row_of(const CodedColumn& cells, std::int32_t code) {
    return std::ranges::find(cells.codes, code) - cells.codes.begin();
}

void restore_numbers(const Rows& rows, Named<CodedColumn>& cells, const char* option) {
    CodedColumn::Respelling changes;
    for (std::int32_t code = 0; code < cells.column.word_count(); ++code) {
        const auto whole = in_full(cells.column.word(code));
        if (!whole) continue;
        if (whole->empty()) {
            throw InputError(
                rows.lines.place(first_row_of(cells.column, code)),
                fmt::format("column {} has numbers in scientific notation, like 1.23E+11: a "
                            "spreadsheet or a floating-point type has cut their digits, so "
                            "different ones look alike",
                            shown(cells.name)),
                fmt::format("export the column as text, without opening the file in a spreadsheet; "
                            "{} exact takes them as they are",
                            option));
        }
        changes.emplace_back(code, *whole);
    }
    cells.column.respell(changes);
}

/// Excel keeps 15 digits of a number, and writes zeros for the others.
void refuse_zeroed_digits(const Rows& rows) {
    constexpr std::size_t kKept = 15;
    constexpr std::size_t kFewestZeros = 6;  // by chance, once in a million
    const CodedColumn& ids = rows.patient.column;
    std::size_t zeros = 0;
    std::int32_t example = 0;
    for (std::int32_t code = 0; code < ids.word_count(); ++code) {
        const std::string_view id = ids.word(code);
        if (id.size() <= kKept || id.starts_with('0') || !is_digits(id)) continue;
        if (id.find_first_not_of('0', kKept) != std::string_view::npos) return;
        if (zeros == 0) example = code;
        zeros += id.size() - kKept;
    }
    if (zeros < kFewestZeros) return;
    throw InputError(rows.lines.place(first_row_of(ids, example)),
                     "every id has only zeros after its 15th digit: a spreadsheet has cut their "
                     "digits, so different patients look alike",
                     "export the column as text; --ids exact takes them as they are");
}

void blank_if(CodedColumn& cells, bool (*is_mark)(std::string_view)) {
    CodedColumn::Respelling changes;
    for (std::int32_t code = 0; code < cells.word_count(); ++code) {
        if (is_mark(cells.word(code))) changes.emplace_back(code, "");
    }
    cells.respell(changes);
}

}  // namespace

void blank_missing_marks(CodedColumn& cells) { blank_if(cells, marks_missing_text); }

void repair_ids(Rows& rows, Matching matching) {
    if (matching == Matching::exact) return;
    // NA, NAN and NAT come up among ids that count on from A, B, C.
    blank_if(rows.patient.column, [](std::string_view id) {
        return marks_missing(id) && id != "NA" && id != "NAN" && id != "NAT";
    });
    restore_numbers(rows, rows.patient, "--ids");
    refuse_zeroed_digits(rows);
}

void repair_codes(Rows& rows, Named<CodedColumn>& codes, Matching matching) {
    if (matching == Matching::exact) return;
    blank_missing_marks(codes.column);
    restore_numbers(rows, codes, "--spelling");
}

}  // namespace pathsweep::records
