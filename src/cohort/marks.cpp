#include "cohort/marks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "pathsweep/records/spelling.hpp"

namespace pathsweep::cohort {

Marks::Marks(const EventLog& events, const Alphabet& alphabet,
             const std::vector<std::string>& names)
    : events_(events), alphabet_(alphabet), of_symbol_(alphabet.names.size(), kNone) {
    for (std::size_t column = 0; column < alphabet.of_event.size(); ++column) {
        of_code_.emplace_back(events.categorical[column].vocabulary.size(), kNone);
    }
    for (Index name = 0; name < std::ssize(names); ++name) {
        const auto mark = [&](const std::vector<std::string>& words, std::vector<Index>& marks) {
            std::vector places{
                static_cast<std::size_t>(std::ranges::find(words, names[name]) - words.begin())};
            if (places[0] == words.size()) places = records::CodeFinder(words).find(names[name]);
            for (const std::size_t at : places) {
                if (marks[at] == kNone) marks[at] = name;
            }
            return !places.empty();
        };
        const bool is_symbol = mark(alphabet.names, of_symbol_);
        bool found = is_symbol;
        for (std::size_t column = 0; !is_symbol && column < of_code_.size(); ++column) {
            found |= mark(events.categorical[column].vocabulary, of_code_[column]);
        }
        any_ |= found;
        if (!found) absent_.push_back(names[name]);
    }
}

void Marks::require_some(const char* role) const {
    if (any_ || absent_.empty()) return;
    std::vector<records::Text> symbols;
    symbols.reserve(alphabet_.names.size());
    for (std::size_t symbol = 0; symbol < alphabet_.names.size(); ++symbol) {
        symbols.push_back({alphabet_.names[symbol], alphabet_.patients[symbol]});
    }
    throw UnknownCode(
        {fmt::format("--{}", role),
         fmt::format("no patient has the {} code {:?}", role, fmt::join(absent_, " or ")),
         "codes are text: check dots, leading zeros and letter case"},
        absent_.front(), std::move(symbols));
}

void Marks::note_absent(const char* role, std::vector<std::string>& notes) const {
    if (absent_.empty()) return;
    notes.push_back(
        fmt::format("No patient has the {} code {:?}.", role, fmt::join(absent_, " or ")));
}

Anchor Marks::at(std::size_t event) const {
    Anchor best;
    for (std::size_t column = 0; any_ && column < of_code_.size(); ++column) {
        const Symbol symbol = alphabet_.of_event[column][event];
        const std::int32_t code = events_.categorical[column].codes[event];
        for (const Index name : {symbol == kNone ? kNone : of_symbol_[symbol],
                                 code == kMissingCode ? kNone : of_code_[column][code]}) {
            if (name != kNone && (!best || name < best.name)) best = {name, symbol};
        }
    }
    return best;
}

std::size_t Marks::first_in(std::size_t begin, std::size_t end) const {
    while (any_ && begin < end && !at(begin)) ++begin;
    return any_ ? begin : end;
}

}  // namespace pathsweep::cohort
