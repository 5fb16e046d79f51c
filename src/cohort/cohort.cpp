#include "pathsweep/cohort/cohort.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "cohort/marks.hpp"

namespace pathsweep::cohort {
namespace {

std::vector<Episode> whole_records(const EventLog& events) {
    std::vector<Episode> episodes(events.patient_count());
    for (std::size_t patient = 0; patient < episodes.size(); ++patient) {
        episodes[patient] = {patient, events.record(patient)};
    }
    return episodes;
}

class Selector {
public:
    Selector(const EventLog& events, const Alphabet& alphabet, const Rules& rules)
        : events_(events),
          alphabet_(alphabet),
          rules_(rules),
          index_(events, alphabet, rules.index),
          target_(events, alphabet, rules.target),
          exclude_(events, alphabet, rules.exclude),
          day_(day_length(events.time_scale)),
          selection_(whole_records(events), "in the file") {}

    Members run() {
        require_some(index_, rules_.index, "index");
        require_some(target_, rules_.target, "target");
        apply_exclusions();
        apply_index();
        apply_targets();
        if (rules_.whole_visits && rules_.index.size() + rules_.target.size() > 0) {
            selection_.adjust([&](Episode& episode) { widen(episode); });
        }
        apply_mapping();

        Members members{.episodes = selection_.episodes(), .attrition = selection_.attrition()};
        for (const Episode& episode : members.episodes) {
            members.starts.push_back(best_in(index_, episode, episode.events.begin));
            members.ends.push_back(reaches_target(episode)
                                       ? best_in(target_, episode, episode.events.end - 1)
                                       : Anchor());
        }
        for (const auto& [marks, role] :
             {std::pair{&index_, "index"}, {&target_, "target"}, {&exclude_, "exclusion"}}) {
            if (marks->absent().empty()) continue;
            members.notes.push_back(fmt::format("No patient has the {} code {:?}.", role,
                                                fmt::join(marks->absent(), " or ")));
        }
        return members;
    }

private:
    void require_some(const Marks& marks, const std::vector<std::string>& names,
                      const char* role) const {
        if (names.empty() || marks.absent().size() < names.size()) return;
        std::vector<records::Text> symbols;
        symbols.reserve(alphabet_.names.size());
        for (std::size_t symbol = 0; symbol < alphabet_.names.size(); ++symbol) {
            symbols.push_back({alphabet_.names[symbol], alphabet_.patients[symbol]});
        }
        throw UnknownCode(
            {fmt::format("--{}", role),
             fmt::format("no patient has the {} code {:?}", role, fmt::join(names, " or ")),
             "codes are text: check dots, leading zeros and letter case"},
            names.front(), std::move(symbols));
    }

    void keep(const std::string& description, const std::function<bool(Episode&)>& rule) {
        selection_.keep(description, [&](std::size_t, Episode& episode) { return rule(episode); });
        if (!selection_.episodes().empty()) return;
        throw InputError("", "the cohort is empty: no patient is left " + description,
                         "relax that condition, or one before it: --exclude, --index, --history, "
                         "--follow-up, --target, --min-gap");
    }

    void apply_exclusions() {
        if (rules_.exclude.empty()) return;
        keep("without an exclusion code", [&](const Episode& episode) {
            return exclude_.first_in(episode.events.begin, episode.events.end) ==
                   episode.events.end;
        });
    }

    void apply_index() {
        if (!rules_.index.empty()) {
            keep("with an index code", [&](Episode& episode) {
                episode.events.begin = index_.first_in(episode.events.begin, episode.events.end);
                return episode.events.size() > 0;
            });
        }
        if (rules_.history > 0) {
            keep(fmt::format("with {} of record before {}", span(rules_.history), start_name()),
                 [&](const Episode& episode) {
                     const double first = events_.times[events_.offsets[episode.patient]];
                     return start_of(episode) - first >= rules_.history * day_;
                 });
        }
        if (rules_.follow_up > 0) {
            keep(fmt::format("with a record that lasts at least {} after {}",
                             span(rules_.follow_up), start_name()),
                 [&](const Episode& episode) {
                     const double last = events_.times[episode.events.end - 1];
                     return last - start_of(episode) >= rules_.follow_up * day_;
                 });
        }
    }

    /// The first target after the index, or the end of the episode if it has none.
    [[nodiscard]] std::size_t first_target(const Episode& episode) const {
        const auto [begin, end] = episode.events;
        return target_.first_in(rules_.index.empty() ? begin : visit_of(episode, begin).end, end);
    }

    /// The same, past the gap.
    [[nodiscard]] std::size_t counted_target(const Episode& episode) const {
        const std::size_t first = first_target(episode);
        if (rules_.min_gap <= 0) return first;
        const std::size_t allowed =
            at_time(episode, start_of(episode) + rules_.min_gap * day_).begin;
        return target_.first_in(std::max(first, allowed), episode.events.end);
    }

    [[nodiscard]] bool reaches_target(const Episode& episode) const {
        return counted_target(episode) < episode.events.end;
    }

    void apply_targets() {
        if (rules_.target.empty()) return;
        const std::string gap = fmt::format("{} after {}", span(rules_.min_gap), start_name());
        if (rules_.require_target) {
            keep(
                rules_.index.empty() ? "with a target" : "with a target after the index",
                [&](const Episode& episode) { return first_target(episode) < episode.events.end; });
        }
        if (rules_.min_gap > 0 && rules_.exclude_early) {
            keep("without a target sooner than " + gap, [&](const Episode& episode) {
                return first_target(episode) == counted_target(episode);
            });
        } else if (rules_.min_gap > 0 && rules_.require_target) {
            keep("with a target at least " + gap,
                 [&](const Episode& episode) { return reaches_target(episode); });
        }
        selection_.adjust([&](Episode& episode) {
            episode.events.end = std::min(episode.events.end, counted_target(episode) + 1);
        });
    }

    void apply_mapping() {
        if (alphabet_.of_event.empty() || std::ranges::count(alphabet_.of_event[0], kNone) == 0)
            return;
        keep("with a code that the mapping keeps", [&](const Episode& episode) {
            return std::ranges::any_of(alphabet_.of_event, [&](const std::vector<Symbol>& column) {
                const auto own =
                    std::span(column).subspan(episode.events.begin, episode.events.size());
                return std::ranges::any_of(own, [](Symbol symbol) { return symbol != kNone; });
            });
        });
    }

    void widen(Episode& episode) const {
        episode.events = {visit_of(episode, episode.events.begin).begin,
                          visit_of(episode, episode.events.end - 1).end};
    }

    /// In a whole visit it is the name that the rules give first, whatever the order of the rows.
    [[nodiscard]] Anchor best_in(const Marks& marks, const Episode& episode,
                                 std::size_t event) const {
        if (!marks.any()) return {};
        if (!rules_.whole_visits) return marks.at(event);
        Anchor best;
        const EventRange visit = visit_of(episode, event);
        for (std::size_t at = visit.begin; at < visit.end; ++at) {
            const Anchor other = marks.at(at);
            if (other && (!best || std::pair(other.name, other.symbol) <
                                       std::pair(best.name, best.symbol))) {
                best = other;
            }
        }
        return best;
    }

    /// The patient's events at that time; if there are none, the place where they would be.
    [[nodiscard]] EventRange at_time(const Episode& episode, double time) const {
        const double* times = events_.times.data();
        const auto [begin, end] = events_.record(episode.patient);
        const auto [first, last] = std::equal_range(times + begin, times + end, time);
        return {static_cast<std::size_t>(first - times), static_cast<std::size_t>(last - times)};
    }

    [[nodiscard]] EventRange visit_of(const Episode& episode, std::size_t event) const {
        return at_time(episode, events_.times[event]);
    }

    [[nodiscard]] double start_of(const Episode& episode) const {
        return events_.times[episode.events.begin];
    }

    [[nodiscard]] const char* start_name() const {
        return rules_.index.empty() ? "the first encounter" : "the index";
    }

    [[nodiscard]] std::string span(double days) const {
        return fmt::format("{} {}", days,
                           events_.time_scale == TimeScale::seconds ? "days" : "units of time");
    }

    const EventLog& events_;
    const Alphabet& alphabet_;
    const Rules& rules_;
    const Marks index_;
    const Marks target_;
    const Marks exclude_;
    double day_;
    Selection selection_;
};

}  // namespace

Members find_members(const EventLog& events, const Alphabet& alphabet, const Rules& rules) {
    return Selector(events, alphabet, rules).run();
}

Cohort select(records::Records records, const Rules& rules) {
    EventLog& events = records.events;
    const bool names_codes = rules.index.size() + rules.target.size() + rules.exclude.size() > 0;
    Members members =
        find_members(events, names_codes ? name_symbols(events, {}, {}) : Alphabet(), rules);
    std::size_t kept = 0;
    for (const Episode& episode : members.episodes) kept += episode.events.size();
    if (kept < events.event_count()) events = subset(events, members.episodes);
    return {std::move(records), std::move(members.attrition), std::move(members.notes)};
}

}  // namespace pathsweep::cohort
