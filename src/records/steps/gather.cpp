#include <fmt/format.h>

#include <array>
#include <cmath>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/parallel.hpp"
#include "records/limits.hpp"
#include "records/steps/large_vectors.hpp"
#include "records/steps/plan.hpp"

namespace pathsweep::records {
namespace {

/// A file's own count of its rows is trusted only so far.
std::size_t rows_to_reserve(const Source& source) {
    return source.takes_long_cells ? 0 : std::min<std::size_t>(source.expected_rows, 200'000'000);
}

void refuse_rows(const Source& source) {
    throw InputError(source.path.string(),
                     fmt::format("there are more rows than the limit of {}", kMaxRows),
                     "split the file by patient");
}

}  // namespace

void Plan::add(std::size_t column, Named<CodedColumn>& target, std::size_t most_words) {
    if (target.name.empty()) target.name = source_.names[column];
    reserve_large(target.column.codes, rows_to_reserve(source_));
    columns_.push_back(column);
    takers_.emplace_back([this, &target, most_words](const Cells& cells) {
        target.column.append(cells);
        if (std::cmp_less_equal(target.column.word_count(), most_words)) return;
        throw InputError(source_.path.string(),
                         fmt::format("{} has more different values than the limit of {}",
                                     shown(target.name), most_words),
                         "choose a column of codes, or read measurements with --numeric");
    });
}

void Plan::add(std::size_t column, Named<ValueColumn>& target) {
    if (target.name.empty()) target.name = source_.names[column];
    reserve_large(target.column.values, rows_to_reserve(source_));
    reserve_large(target.column.forms, rows_to_reserve(source_));
    columns_.push_back(column);
    takers_.emplace_back([&target](const Cells& cells) { target.column.append(cells); });
}

void Plan::blank_missing_words(Cells& cells) const {
    if (missing_.empty()) return;
    const auto is_missing = [&](std::string_view word) {
        return std::ranges::find(missing_, word) != missing_.end();
    };
    TextColumn text;
    for (std::size_t row = 0; row < cells.text.size(); ++row) {
        text.push_back(is_missing(cells.text[row]) ? "" : cells.text[row]);
    }
    cells.text = std::move(text);
    for (const std::string& word : missing_) {
        const double value =
            cells.kind >= Cells::Kind::dates ? read_date(word).first : read_plain_number(word);
        std::ranges::replace(cells.values, value, kMissing);
        std::ranges::replace_if(
            cells.integers,
            [&](std::int64_t number) { return static_cast<double>(number) == value; },
            kMissingInteger);
    }
}

void Plan::gather(Rows& rows, const Control& control, std::size_t enough) {
    if (source_.expected_rows > kMaxRows && enough > kMaxRows) refuse_rows(source_);
    rows.path = source_.path;
    rows.may_have_decimal_commas = source_.may_have_decimal_commas;
    reserve_large(rows.verdicts, rows_to_reserve(source_));

    // One thread parses the next batch while the others code the columns of this one.
    std::array<Batch, 2> batches;
    for (bool more = source_.next(columns_, batches[0]); more; std::swap(batches[0], batches[1])) {
        control.throw_if_cancelled();
        const std::size_t start = rows.size();
        rows.lines.append(batches[0].lines);
        if (rows.size() > kMaxRows) refuse_rows(source_);
        rows.verdicts.resize(rows.size(), Verdict::event);
        for (const std::size_t row : batches[0].malformed) {
            rows.verdicts[start + row] = Verdict::malformed;
        }
        parallel_for(1 + takers_.size(), control.threads, [&](std::size_t job) {
            if (job == 0) {
                more = rows.size() < enough && source_.next(columns_, batches[1]);
            } else {
                blank_missing_words(batches[0].columns[job - 1]);
                takers_[job - 1](batches[0].columns[job - 1]);
            }
        });
    }
    for (const std::string& sentence : source_.notes) rows.note(sentence);
}

}  // namespace pathsweep::records
