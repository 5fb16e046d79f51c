#include "records/steps/rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "pathsweep/core/text.hpp"

namespace pathsweep::records {
namespace {

constexpr std::size_t kMostLines = 20;

void pad(CodedColumn& column, std::size_t rows) { column.codes.resize(rows, kMissingCode); }
void pad(ValueColumn& column, std::size_t rows) {
    column.values.resize(rows, kMissing);
    column.forms.resize(rows, Form::number);
}

void extend(CodedColumn& column, const CodedColumn& more) { column.append(more); }
void extend(ValueColumn& column, const ValueColumn& more) {
    column.values.insert(column.values.end(), more.values.begin(), more.values.end());
    column.forms.insert(column.forms.end(), more.forms.begin(), more.forms.end());
}

/// Joins two inputs' columns. Each has `before` rows on entry, and `after` at the end.
struct Joiner {
    std::size_t before;
    std::size_t after;

    template <class Column>
    void operator()(std::optional<Named<Column>>& ours, std::optional<Named<Column>> theirs) const {
        if (theirs) {
            if (!ours) ours = Named<Column>{theirs->name, Column()};
            pad(ours->column, before);
            extend(ours->column, theirs->column);
        }
        if (ours) pad(ours->column, after);
    }

    template <class Column>
    void operator()(std::vector<Named<Column>>& ours, std::vector<Named<Column>>&& theirs) const {
        for (const auto& [name, column] : theirs) {
            auto same = std::ranges::find_if(ours, [&](const Named<Column>& other) {
                return plain_name(other.name) == plain_name(name) &&
                       row_count(other.column) == before;
            });
            if (same == ours.end()) same = ours.insert(same, {name, Column()});
            pad(same->column, before);
            extend(same->column, column);
        }
        theirs.clear();  // so that memory holds only one kind of column twice at a time
        for (auto& [name, column] : ours) pad(column, after);
    }

    static std::size_t row_count(const CodedColumn& column) { return column.codes.size(); }
    static std::size_t row_count(const ValueColumn& column) { return column.values.size(); }
};

const char* describe(TimeScale scale) {
    return scale == TimeScale::none     ? "no times"
           : scale == TimeScale::number ? "plain numbers for times"
                                        : "dates";
}

}  // namespace

void Marked::add(std::size_t row) {
    if (count++ < kMostLines) first.push_back(row);
}

void Rows::note(const std::string& sentence) {
    if (std::ranges::count(notes, sentence) == 0) notes.push_back(sentence);
}

void Rows::doubt(const Marked& rows, const std::string& cause, const std::string& remedy) {
    if (rows.count == 0) return;
    const std::filesystem::path& file = lines.file(rows.first.front());
    std::vector<std::int64_t> in_file;
    for (const std::size_t row : rows.first) {
        if (lines.file(row) == file) in_file.push_back(lines[row]);
    }
    std::ranges::sort(in_file);
    doubts.push_back({fmt::format("{}, {}", file.string(), list_lines(in_file, rows.count)),
                      fmt::format("in {}, {}", counted(rows.count, "row"), cause), remedy});
}

void Rows::append(Rows other) {
    if (other.time_scale != time_scale) {
        throw InputError(other.path.string(),
                         fmt::format("this file has {}, but {} has {}", describe(other.time_scale),
                                     path.string(), describe(time_scale)),
                         "put all files on one clock; data.file2.time_format and so on say how "
                         "each file writes its times");
    }
    const Joiner join{size(), size() + other.size()};
    if (!transitions.empty() || !other.transitions.empty()) {
        transitions.resize(join.before);
        transitions.insert(transitions.end(), other.transitions.begin(), other.transitions.end());
        transitions.resize(join.after);
    }
    lines.append(other.lines);
    verdicts.insert(verdicts.end(), other.verdicts.begin(), other.verdicts.end());
    patient.column.append(other.patient.column);
    other.codes.front().name = codes.front().name;  // the main codes are one variable
    join(codes, std::move(other.codes));
    join(numbers, std::move(other.numbers));
    join(time, std::move(other.time));
    join(end, std::move(other.end));
    join(title, std::move(other.title));
    join(group, std::move(other.group));
    join(instance, std::move(other.instance));
    known_titles.merge(other.known_titles);
    for (const std::string& sentence : other.notes) note(sentence);
    doubts.insert(doubts.end(), other.doubts.begin(), other.doubts.end());
}

std::string list_lines(std::span<const std::int64_t> first, std::size_t count) {
    first = first.first(std::min(first.size(), kMostLines));
    return fmt::format("line{} {}{}", count == 1 ? "" : "s", fmt::join(first, ", "),
                       count > first.size() ? ", ..." : "");
}

std::string shown_unless_id(const Rows& rows, const std::optional<Example>& cell) {
    const bool hidden = !cell || rows.patient.column.code_of(cell->text) != kMissingCode;
    return hidden ? "the value" : shown(cell->text);
}

}  // namespace pathsweep::records
