#include <algorithm>
#include <array>

#include "records/cells/text.hpp"
#include "records/cells/values.hpp"

namespace pathsweep::records {
namespace {

/// Spares the look-up for nearly every id, code and number.
bool may_be_mark(std::string_view text) {
    constexpr std::size_t kLongest = 16;
    return text.size() <= kLongest && !is_digit(text.back()) && !is_digit(text.front());
}

}  // namespace

bool marks_missing_text(std::string_view text) {
    if (text.empty() || !may_be_mark(text)) return false;
    constexpr auto kMarks = std::to_array<std::string_view>(
        {// Databases and data frames
         "null", "(null)", "<null>", "[null]", "\\n", "<na>", "n/a",
         // Excel's errors
         "#n/a", "#null!", "#ref!", "#value!", "#name?", "#num!", "#div/0!",
         // TCGA and the Genomic Data Commons
         "[not available]", "[not applicable]", "[not evaluated]", "[not reported]", "[unknown]",
         "[discrepancy]", "[pending]", "[completed]", "'--"});
    // NAN is among the ids that count on from A, B, C.
    return text == "nan" || text == "NaN" ||
           std::ranges::find(kMarks, lowered(text)) != kMarks.end();
}

bool marks_missing(std::string_view text) {
    if (text.empty()) return true;
    constexpr auto kMarks =
        std::to_array<std::string_view>({"na", "nan", "nat", "none", "unknown", "missing",
                                         "not available", "not reported", ".", "-", "--", "?"});
    return marks_missing_text(text) ||
           (may_be_mark(text) && std::ranges::find(kMarks, lowered(text)) != kMarks.end());
}

}  // namespace pathsweep::records
