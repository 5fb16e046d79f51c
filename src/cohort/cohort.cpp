#include "pathsweep/cohort/cohort.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "cohort/marks.hpp"
#include "cohort/observation.hpp"
#include "cohort/patient_table.hpp"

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
    Selector(const EventLog& events, const Alphabet& alphabet, const Rules& rules,
             std::span<const Period> observation)
        : events_(events),
          alphabet_(alphabet),
          rules_(rules),
          index_(events, alphabet, rules.index),
          target_(events, alphabet, rules.target),
          exclude_(events, alphabet, rules.exclude),
          exclude_before_(events, alphabet, rules.exclude_before),
          observation_(events, observation),
          day_(day_length(events.time_scale)),
          selection_(whole_records(events), "in the file") {}

    Members run() {
        index_.require_some("index");
        target_.require_some("target");
        if (events_.time_scale == TimeScale::none &&
            (!rules_.window.empty() || rules_.episode_gap > 0)) {
            throw InputError("", "a window or a gap between episodes needs the events' times",
                             "name their column with --time");
        }
        apply_conditions();
        apply_exclusions();
        apply_index();
        apply_targets();
        if (rules_.whole_visits && rules_.index.size() + rules_.target.size() > 0) {
            selection_.adjust([&](Episode& episode) { widen(episode); });
        }
        // Anchors are found before a window moves the episodes' edges.
        std::vector<std::pair<Episode, std::pair<Anchor, Anchor>>> anchored;
        for (const Episode& episode : selection_.episodes()) {
            const Anchor end = reaches_target(episode)
                                   ? best_in(target_, episode, episode.events.end - 1)
                                   : Anchor();
            anchored.push_back({episode, {best_in(index_, episode, episode.events.begin), end}});
        }
        apply_window();
        apply_mapping();

        Members members{.episodes = selection_.episodes(), .attrition = selection_.attrition()};
        if (rules_.episode_gap > 0) split_at_silences(members);
        auto whole = anchored.begin();
        for (const auto& [patient, range] : members.episodes) {
            while (whole->first.patient != patient) ++whole;
            const auto& [start, end] = whole->second;
            members.starts.push_back(range.begin == whole->first.events.begin ? start : Anchor());
            members.ends.push_back(range.end == whole->first.events.end ? end : Anchor());
        }
        index_.note_absent("index", notes_);
        target_.note_absent("target", notes_);
        exclude_.note_absent("exclusion", notes_);
        exclude_before_.note_absent("exclusion", notes_);
        members.notes = std::move(notes_);
        members.zeros = std::move(zeros_);
        return members;
    }

private:
    void keep(const std::string& description, const std::function<bool(Episode&)>& rule) {
        selection_.keep(description, [&](std::size_t, Episode& episode) { return rule(episode); });
        if (!selection_.episodes().empty()) return;
        throw InputError("", "the cohort is empty: no patient is left " + description,
                         "relax that condition, or one before it: --where, --exclude, --index, "
                         "--exclude-before, --history, --follow-up, --target, --min-gap, --window");
    }

    void apply_conditions() {
        for (const std::string& text : rules_.where) {
            const Condition condition(events_.patient_table, text, "--where", notes_);
            keep("with " + text,
                 [&](const Episode& episode) { return condition.holds(episode.patient) == true; });
        }
        for (const std::string& name : rules_.known) {
            const PatientColumn& column = find_column(events_.patient_table, name, "");
            keep("with a known " + name, [&](const Episode& episode) {
                return column.text.codes[episode.patient] != kMissingCode;
            });
        }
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
        zeros_.resize(events_.patient_count());
        for (const Episode& episode : selection_.episodes()) {
            zeros_[episode.patient] = start_of(episode);
        }
        const char* observed = observation_.is_known() ? "observation" : "record";
        if (rules_.history > 0) {
            keep(fmt::format("with {} of {} before {}", span(rules_.history), observed,
                             start_name()),
                 [&](const Episode& episode) {
                     const double zero = start_of(episode);
                     const Period period = observation_.around(episode.patient, zero);
                     return zero - period.start >= rules_.history * day_ && zero <= period.end;
                 });
        }
        if (!rules_.exclude_before.empty()) {
            keep(fmt::format("without an exclusion code before {}", start_name()),
                 [&](const Episode& episode) {
                     const std::size_t zero = visit_of(episode, episode.events.begin).begin;
                     return exclude_before_.first_in(events_.offsets[episode.patient], zero) ==
                            zero;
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

    void apply_window() {
        if (rules_.window.empty()) return;
        const double from = rules_.window[0];
        const double to = rules_.window[1];
        const auto cut = [&](Episode& episode) {
            const double zero = zeros_[episode.patient];
            const std::size_t begin = at_time(episode, zero + from * day_).begin;
            const std::size_t end = at_time(episode, zero + to * day_).end;
            // From 0 on, an episode that starts within a visit must go on doing so.
            if (from != 0) episode.events.begin = begin;
            episode.events.end = std::max(episode.events.begin, std::min(episode.events.end, end));
            return episode.events.size() > 0 || rules_.keep_idle;
        };
        keep(fmt::format("{} from {} to {} after {}",
                         rules_.keep_idle ? "with any events kept" : "with an event", from,
                         span(to), start_name()),
             cut);
    }

    /// A silence starts when all earlier events that the mapping keeps have ended.
    void split_at_silences(Members& members) const {
        std::vector<Episode> episodes;
        for (const Episode& whole : members.episodes) {
            episodes.push_back(whole);
            std::optional<double> last;
            for (std::size_t event = whole.events.begin; event < whole.events.end; ++event) {
                if (!is_kept(event)) continue;
                const double time = events_.times[event];
                if (last && time - *last > rules_.episode_gap * day_) {
                    const std::size_t begin = visit_of(whole, event).begin;
                    episodes.back().events.end = begin;
                    episodes.push_back({whole.patient, {begin, whole.events.end}});
                }
                last = std::max(last.value_or(time), end_of(events_, event));
            }
        }
        members.episodes = std::move(episodes);
        AttritionStep last = members.attrition.steps.back();
        last.kept = fmt::format("in episodes more than {} apart", span(rules_.episode_gap));
        last.episodes = members.episodes.size();
        members.attrition.steps.push_back(last);
        members.attrition.episode_name = "episodes";
    }

    [[nodiscard]] bool is_kept(std::size_t event) const {
        return alphabet_.of_event.empty() ||
               std::ranges::any_of(alphabet_.of_event, [&](const std::vector<Symbol>& column) {
                   return column[event] != kNone;
               });
    }

    void apply_mapping() {
        if (rules_.keep_idle || alphabet_.of_event.empty() ||
            std::ranges::count(alphabet_.of_event[0], kNone) == 0)
            return;
        keep("with a code that the mapping keeps", [&](const Episode& episode) {
            return std::ranges::any_of(std::views::iota(episode.events.begin, episode.events.end),
                                       [&](std::size_t event) { return is_kept(event); });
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
    const Marks exclude_before_;
    const Observation observation_;
    double day_;
    Selection selection_;
    std::vector<double> zeros_;
    std::vector<std::string> notes_;
};

}  // namespace

Members find_members(const EventLog& events, const Alphabet& alphabet, const Rules& rules,
                     std::span<const Period> observation) {
    return Selector(events, alphabet, rules, observation).run();
}

}  // namespace pathsweep::cohort
