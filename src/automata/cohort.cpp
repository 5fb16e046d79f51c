#include "pathsweep/automata/cohort.hpp"

#include <algorithm>
#include <utility>

namespace pathsweep::automata {
namespace {

/// Calls visit(symbols, time) for each time of the trajectory that has a symbol.
/// They are in file order, or else sorted and without repeats.
template <class Visit>
void for_each_encounter(const EventLog& events, const Alphabet& alphabet,
                        const Trajectory& trajectory, bool sorted, const Visit& visit) {
    std::vector<Symbol> symbols;
    for (const auto [begin, end] : events.visits(trajectory.events)) {
        for (std::size_t event = begin; event < end; ++event) {
            for (const std::vector<Symbol>& column : alphabet.of_event) {
                if (column[event] != kNone) symbols.push_back(column[event]);
            }
        }
        if (symbols.empty()) continue;
        if (sorted && symbols.size() > 1) {
            std::ranges::sort(symbols);
            symbols.erase(std::ranges::unique(symbols).begin(), symbols.end());
        }
        visit(symbols, events.times[begin]);
        symbols.clear();
    }
}

class Speller {
public:
    Speller(const EventLog& events, const Alphabet& alphabet, const CohortOptions& options)
        : events_(events), alphabet_(alphabet), options_(options) {}

    /// Appends the trajectory's word.
    void spell(const Trajectory& path, Symbol first, Symbol last, Words& words) {
        const std::size_t start = words.symbols.size();
        double before = 0;
        previous_.clear();
        const auto add = [&](std::vector<Symbol>& symbols, double time) {
            const bool is_last = last != kNone && time == events_.times[path.events.end - 1];
            if (options_.collapse && !is_last && symbols == previous_) return;
            previous_ = symbols;
            if (options_.whole_visits && is_last) {
                std::erase(symbols, last);
                symbols.push_back(last);
            } else if (options_.whole_visits && first != kNone && words.symbols.size() == start) {
                std::erase(symbols, first);
                symbols.insert(symbols.begin(), first);
            }
            for (const Symbol symbol : symbols) {
                const bool is_first = words.symbols.size() == start;
                // The target is a step of its own, even after an early one of its kind.
                const bool is_target = is_last && symbol == last;
                const bool repeats = !is_first && symbol == words.symbols.back();
                if (options_.collapse && repeats && !is_target) continue;
                words.symbols.push_back(symbol);
                words.gaps.push_back(is_first ? 0 : time - before);
                before = time;
            }
        };
        for_each_encounter(events_, alphabet_, path, options_.whole_visits, add);
        words.offsets.push_back(words.symbols.size());
    }

private:
    const EventLog& events_;
    const Alphabet& alphabet_;
    const CohortOptions& options_;
    std::vector<Symbol> previous_;
};

}  // namespace

Cohort spell_cohort(const EventLog& events, const Alphabet& alphabet, const CohortOptions& options,
                    std::span<const cohort::Period> observation) {
    cohort::Members members = cohort::find_members(events, alphabet, options, observation);
    Cohort spelled{.words = {.day = day_length(events.time_scale),
                             .fixed_first = !options.index.empty(),
                             .fixed_last = !options.target.empty()},
                   .attrition = std::move(members.attrition),
                   .notes = std::move(members.notes)};
    if (options.episode_gap > 0) {
        spelled.notes.emplace_back(
            "An automaton has one trajectory for each patient, so it shows their first episodes.");
    }
    Speller speller(events, alphabet, options);
    for (std::size_t at = 0; at < members.episodes.size(); ++at) {
        const auto& [patient, range] = members.episodes[at];
        if (at > 0 && members.episodes[at - 1].patient == patient) continue;
        spelled.trajectories.push_back({patient, range, members.ends[at].name});
        speller.spell(spelled.trajectories.back(), members.starts[at].symbol,
                      members.ends[at].symbol, spelled.words);
        if (members.ends[at]) spelled.target_symbols.insert(members.ends[at].symbol);
    }
    return spelled;
}

std::vector<Encounter> encounters_of(const EventLog& events, const Alphabet& alphabet,
                                     const Trajectory& trajectory, bool collapse) {
    std::vector<Encounter> encounters;
    const auto add = [&](const std::vector<Symbol>& symbols, double time) {
        if (collapse && !encounters.empty() && encounters.back().symbols == symbols) {
            encounters.back().last_time = time;
            ++encounters.back().repeats;
        } else {
            encounters.push_back({.symbols = symbols, .first_time = time, .last_time = time});
        }
    };
    for_each_encounter(events, alphabet, trajectory, true, add);
    return encounters;
}

}  // namespace pathsweep::automata
