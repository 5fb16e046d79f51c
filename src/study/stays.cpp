#include "pathsweep/study/stays.hpp"

#include <algorithm>
#include <cmath>

namespace pathsweep::study {
namespace {

/// A stay goes on while each visit has an event of its stage. It also outlasts a visit without one
/// for as long as no further step is taken, so that stages entered together may then alternate.
class VisitStays {
public:
    VisitStays(const EventLog& events, const inference::Result& result, std::vector<Stay>& stays)
        : events_(events),
          labels_(result.stages),
          stays_(stays),
          open_(result.pathway.stage_count) {}

    /// `is_followed`: a later episode shows that this one has ended.
    void add(std::size_t record, bool is_followed) {
        const std::size_t first = stays_.size();
        std::size_t last_step = first;
        ++visit_;
        for (const auto [begin, end] : events_.visits(record)) {
            ++visit_;
            const std::size_t step = stays_.size();
            for (std::size_t event = begin; event < end; ++event) {
                Open& open = open_[labels_[event]];
                if (open.visit + 1 < visit_ && open.past_stay <= last_step) {
                    stays_.push_back({events_.times[event], events_.times[event], labels_[event]});
                    open.past_stay = stays_.size();
                }
                open.visit = visit_;
                Stay& stay = stays_[open.past_stay - 1];
                stay.end = events_.times[event];
                ++stay.events;
            }
            if (stays_.size() > step) last_step = step;
            if (stays_.size() > step + 1) order_step(step);
        }
        const double last_time = events_.times[events_.offsets[record + 1] - 1];
        for (std::size_t at = first; at < stays_.size(); ++at) {
            stays_[at].is_censored = stays_[at].end == last_time && !is_followed;
        }
    }

private:
    /// A stage's latest stay, which may be in an earlier record.
    struct Open {
        std::size_t past_stay = 0;
        std::size_t visit = 0;
    };

    /// By stage, so that the order of tied rows changes nothing.
    void order_step(std::size_t step) {
        std::ranges::sort(stays_.begin() + step, stays_.end(), {}, &Stay::stage);
        for (std::size_t at = step; at < stays_.size(); ++at) {
            stays_[at].is_tied = at > step;
            open_[stays_[at].stage].past_stay = at + 1;
        }
    }

    const EventLog& events_;
    const Labels& labels_;
    std::vector<Stay>& stays_;
    std::vector<Open> open_;
    std::size_t visit_ = 0;
};

void add_lines(const EventLog& events, const inference::Result& result, std::size_t record,
               double followed_until, std::vector<Stay>& stays) {
    const auto& [log, stages] = *result.lines;
    const std::size_t first = stays.size();
    for (std::size_t line = log.offsets[record]; line < log.offsets[record + 1]; ++line) {
        Stay stay{log.times[line], log.ends[line], stages[line]};
        stay.is_resumed = stays.size() > first && stays.back().stage == stay.stage;
        stay.is_censored = stay.end >= followed_until;
        stays.push_back(stay);
    }
    const std::span<Stay> own = std::span(stays).subspan(first);
    auto begun = own.begin();
    for (std::size_t event = events.offsets[record]; event < events.offsets[record + 1]; ++event) {
        const double time = events.times[event];
        while (begun != own.end() && begun->start <= time) ++begun;
        auto stay = begun - 1;
        while (stay != own.begin() && stay->stage != result.stages[event] && stay[-1].end >= time) {
            --stay;
        }
        // An era that starts hidden behind a shorter one has its line later.
        if (stay->stage != result.stages[event]) {
            stay = std::ranges::find(begun, own.end(), result.stages[event], &Stay::stage);
        }
        if (stay == own.end()) continue;
        ++stay->events;
        if (std::isnan(events.ends[event]) && time == stay->end) stay->is_censored = true;
    }
}

}  // namespace

Stays find_stays(const cohort::Cohort& cohort, const inference::Result& result) {
    const EventLog& events = cohort.records.events;
    const cohort::People& people = cohort.people;
    Stays stays;
    // Pages that are reserved and never touched cost nothing, and growing would copy them all.
    stays.all.reserve(result.lines ? result.lines->stages.size() : events.event_count());
    VisitStays visits(events, result, stays.all);
    for (std::size_t member = 0; member < people.ids.size(); ++member) {
        const std::size_t past = people.records[member + 1];
        for (std::size_t record = people.records[member]; record < past; ++record) {
            if (result.lines) {
                add_lines(events, result, record, people.followed_until[member], stays.all);
            } else {
                visits.add(record, record + 1 < past);
            }
            stays.offsets.push_back(stays.all.size());
        }
    }
    return stays;
}

std::string path_text(std::span<const Stay> stays, const std::vector<std::string>& stage_names) {
    if (stays.empty()) return kNoPath;
    std::string text;
    std::vector<std::string_view> step;
    for (std::size_t at = 0; at < stays.size(); ++at) {
        if (stays[at].is_resumed) continue;
        if (at > 0 && step.empty()) text += " > ";
        const bool goes_on = at + 1 < stays.size() && stays[at + 1].is_tied;
        if (!goes_on && step.empty()) {
            text += stage_names[stays[at].stage];
            continue;
        }
        step.emplace_back(stage_names[stays[at].stage]);
        if (goes_on) continue;
        std::ranges::sort(step);
        for (const std::string_view& name : step) {
            text.append(&name == step.data() ? "" : " + ").append(name);
        }
        step.clear();
    }
    return text;
}

}  // namespace pathsweep::study
