// Logs that give an activity several rows, under the lifecycle model of XES or in like words.

#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <tuple>

#include "records/steps/steps.hpp"

namespace pathsweep::records {
namespace {

std::optional<Transition> transition_of(std::string_view cell) {
    using enum Transition;
    static const std::vector<std::pair<Transition, std::vector<std::string_view>>> spellings = {
        // A prescription that is in progress or was stopped is a whole event, in that state.
        {whole, {"", "unknown", "active", "inprogress", "onhold", "stopped"}},
        {start, {"start", "started", "begin"}},
        {complete, {"complete", "completed", "end", "ended", "stop", "finish", "finished", "done"}},
        {abort, {"ateabort", "piabort", "abort", "aborted"}},
        {pause, {"suspend", "suspended", "resume", "resumed"}},
        {no_care,
         {"schedule", "scheduled", "assign", "assigned", "reassign", "withdraw", "withdrawn",
          "autoskip", "manualskip", "planned", "booked", "cancel", "canceled", "cancelled",
          "noshow", "notdone", "enteredinerror"}}};
    std::string word = lowered(cell);
    std::erase_if(word,
                  [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
    for (const auto& [transition, words] : spellings) {
        if (std::ranges::find(words, word) != words.end()) return transition;
    }
    return std::nullopt;
}

/// What only the last row says, such as a result, belongs to the event too.
void fold_into(Rows& rows, std::size_t start, std::size_t last) {
    rows.verdicts[last] = Verdict::folded;
    if (rows.time) rows.end->column.values[start] = rows.time->column.values[last];
    for (auto& [name, cells] : rows.codes) {
        if (cells.codes[start] == kMissingCode) cells.codes[start] = cells.codes[last];
    }
    for (auto& [name, cells] : rows.numbers) {
        if (std::isnan(cells.values[start])) cells.values[start] = cells.values[last];
    }
}

}  // namespace

void read_lifecycle(Rows& rows, const Extras& extras) {
    const auto& [name, cells] = *extras.lifecycle;
    constexpr std::int32_t kMostWords = 100;
    if (!extras.surely_lifecycle && cells.word_count() > kMostWords) return;
    std::vector<std::optional<Transition>> of_word;
    for (std::int32_t code = 0; code < cells.word_count(); ++code) {
        const std::string_view word = cells.word(code);
        of_word.push_back(word == name || marks_missing(word) ? Transition::whole
                                                              : transition_of(word));
    }
    const auto has = [&](std::optional<Transition> kind) {
        return std::ranges::count(of_word, kind) > 0;
    };
    const bool applies =
        extras.surely_lifecycle || (!has(std::nullopt) && has(Transition::complete));
    Marked unknown;
    Marked unheeded;
    rows.transitions.resize(rows.size(), Transition::whole);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (cells.codes[row] == kMissingCode) continue;
        const std::optional<Transition> transition = of_word[cells.codes[row]];
        rows.transitions[row] = transition.value_or(Transition::whole);
        if (!transition && applies) unknown.add(row);
        if (transition != Transition::no_care) continue;
        if (!applies) unheeded.add(row);
        if (applies && rows.verdicts[row] == Verdict::event) rows.verdicts[row] = Verdict::no_care;
    }
    rows.doubt(
        unknown, fmt::format("{} has an unknown word, so the row is an event", shown(name)),
        "write start, complete, schedule or withdraw, or turn this off with --lifecycle none");
    rows.doubt(unheeded,
               fmt::format("{} says that care was only planned or was called off", shown(name)),
               "leave such rows out with --lifecycle COLUMN, or keep them with --lifecycle none");
    if (!applies || !(has(Transition::start) || has(Transition::pause))) rows.transitions.clear();
}

void pair_transitions(Rows& rows) {
    if (rows.transitions.empty()) return;
    const auto activity = [&](std::size_t row) {
        return std::tuple(rows.patient.column.codes[row], rows.codes.front().column.codes[row],
                          rows.instance ? rows.instance->column.codes[row] : kMissingCode);
    };
    std::vector<std::size_t> order;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (rows.verdicts[row] == Verdict::event && rows.transitions[row] != Transition::whole) {
            order.push_back(row);
        }
    }
    // At one time, starts come first.
    std::ranges::sort(order, {}, [&](std::size_t row) {
        const double time = rows.time ? rows.time->column.values[row] : static_cast<double>(row);
        return std::tuple(activity(row), time, rows.transitions[row], row);
    });
    if (rows.time && !rows.end) {
        rows.end = {"end", ValueColumn()};
        rows.end->column.values.resize(rows.size(), kMissing);
    }

    Marked unfinished;
    std::deque<std::size_t> running;  // the earliest start is the first to end
    for (auto next = order.begin(); next != order.end();) {
        const std::size_t row = *next++;
        const Transition transition = rows.transitions[row];
        if (transition == Transition::start) {
            running.push_back(row);
        } else if (transition == Transition::pause) {
            rows.verdicts[row] = Verdict::folded;
        } else if (!running.empty()) {
            fold_into(rows, running.front(), row);
            running.pop_front();
        } else if (transition == Transition::abort) {
            rows.verdicts[row] = Verdict::no_care;
        } else if (rows.time && std::isnan(rows.end->column.values[row])) {
            rows.end->column.values[row] = rows.time->column.values[row];
        }
        if (next != order.end() && activity(*next) == activity(row)) continue;
        for (const std::size_t start : running) unfinished.add(start);
        running.clear();
    }
    rows.note("An activity's start and its completion were read as one event.");
    rows.doubt(unfinished, "an activity starts but is never completed, so its end is unknown",
               "--lifecycle none makes each row an event");
}

}  // namespace pathsweep::records
