#include "pathsweep/cohort/lines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <limits>
#include <ranges>
#include <span>

#include "pathsweep/core/parallel.hpp"
#include "pathsweep/core/symbol.hpp"

namespace pathsweep::cohort {
namespace {

using Codes = std::vector<std::int32_t>;

/// Numbers sets of codes as they come. A single code keeps its own number.
class Regimens {
public:
    explicit Regimens(std::size_t codes) {
        for (std::int32_t code = 0; std::cmp_less(code, codes); ++code) sets.push_back({code});
    }

    /// `codes` are sorted.
    Index number(const Codes& codes) {
        if (codes.size() == 1) return codes.front();
        const auto [entry, is_new] = numbers_.try_emplace(codes, sets.size());
        if (is_new) sets.push_back(codes);
        return entry->second;
    }

    std::vector<Codes> sets;

private:
    boost::unordered_flat_map<Codes, Index> numbers_;
};

struct Line {
    double start = 0;
    double end = 0;
    Index regimen = kNone;
};

/// Finds the lines of one record after another.
class LineFinder {
public:
    LineFinder(const EventLog& events, const EraRules& rules)
        : regimens(events.categorical.front().vocabulary.size()),
          events_(events),
          codes_(events.categorical.front().codes),
          era_gap_(rules.era_gap * day_length(events.time_scale)),
          overlap_(rules.overlap * day_length(events.time_scale)),
          min_line_(rules.min_line * day_length(events.time_scale)),
          latest_(regimens.sets.size(), kNone) {}

    /// Gives the record's lines, and sets its events' regimens.
    const std::vector<Line>& find(EventRange record, Labels& of_event) {
        join_eras(record);
        sweep();
        if (min_line_ > 0) absorb_short_lines();
        label(record, of_event);
        return lines_;
    }

    Regimens regimens;

private:
    struct Era {
        double start = 0;
        double end = 0;
        std::int32_t code = 0;
    };

    void join_eras(EventRange record) {
        eras_.clear();
        for (std::size_t event = record.begin; event < record.end; ++event) {
            const double start = events_.times[event];
            const double end = events_.ends[event] > start ? events_.ends[event] : start;
            Index& latest = latest_[codes_[event]];
            if (latest != kNone && start - eras_[latest].end <= era_gap_) {
                eras_[latest].end = std::max(eras_[latest].end, end);
            } else {
                latest = eras_.size();
                eras_.push_back({start, end, codes_[event]});
            }
        }
        for (const Era& era : eras_) latest_[era.code] = kNone;
        const auto earlier = [](const Era& one, const Era& other) {
            return one.start != other.start ? one.start < other.start : one.end > other.end;
        };
        if (!std::ranges::is_sorted(eras_, earlier)) std::ranges::sort(eras_, earlier);
    }

    /// Goes from one start or end to the next.
    void sweep() {
        lines_.clear();
        running_.clear();
        double now = 0;
        for (std::size_t next = 0; next < eras_.size() || !running_.empty();) {
            if (running_.empty()) now = eras_[next].start;
            while (next < eras_.size() && eras_[next].start == now) {
                running_.push_back(eras_[next++]);
            }
            double until =
                next < eras_.size() ? eras_[next].start : std::numeric_limits<double>::infinity();
            for (const Era& era : running_) until = std::min(until, era.end);
            extend({now, until, present_regimen()});
            now = until;
            std::erase_if(running_, [&](const Era& era) { return era.end <= now; });
        }
    }

    Index present_regimen() {
        const Era& newest = running_.back();
        if (running_.size() == 1) return newest.code;
        present_.clear();
        const Era* brief = nullptr;  // too short to combine, so it takes over from all before it
        for (const Era& era : running_ | std::views::reverse) {
            const auto is_twin = [&](const Era& other) {
                return era.start == other.start && era.end == other.end;
            };
            if (brief != nullptr && !is_twin(*brief)) break;
            if (is_twin(newest) || era.end - newest.start >= overlap_) present_.push_back(era.code);
            if (era.end - era.start < overlap_) brief = &era;
        }
        std::ranges::sort(present_);
        return regimens.number(present_);
    }

    void extend(const Line& line) {
        if (!lines_.empty() && lines_.back().regimen == line.regimen &&
            lines_.back().end == line.start) {
            lines_.back().end = line.end;
        } else {
            lines_.push_back(line);
        }
    }

    void absorb_short_lines() {
        const auto absorbs = [&](const Line& whole, const Line& part) {
            return part.end - part.start < min_line_ &&
                   (whole.start == part.end || whole.end == part.start) &&
                   std::ranges::includes(regimens.sets[whole.regimen], regimens.sets[part.regimen]);
        };
        unabsorbed_.swap(lines_);
        lines_.clear();
        for (Line line : unabsorbed_) {
            const Line own = line;
            while (!lines_.empty() && absorbs(line, lines_.back())) {
                line.start = lines_.back().start;
                lines_.pop_back();
            }
            if (!lines_.empty() && line.start == own.start && absorbs(lines_.back(), line)) {
                line.regimen = lines_.back().regimen;
            }
            extend(line);
        }
    }

    /// An era can start hidden behind a shorter one. Its first events then take its first line.
    void label(EventRange record, Labels& of_event) const {
        std::size_t begun = 0;
        for (std::size_t event = record.begin; event < record.end; ++event) {
            const double time = events_.times[event];
            while (begun < lines_.size() && lines_[begun].start <= time) ++begun;
            const auto has_code = [&](const Line& line) {
                return line.regimen == codes_[event] ||
                       std::ranges::binary_search(regimens.sets[line.regimen], codes_[event]);
            };
            Index regimen = kNone;
            for (std::size_t at = begun;
                 regimen == kNone && at > 0 && lines_[at - 1].end >= time;) {
                if (has_code(lines_[--at])) regimen = lines_[at].regimen;
            }
            for (std::size_t at = begun;
                 regimen == kNone && at < lines_.size() && lines_[at].start < events_.ends[event];
                 ++at) {
                if (has_code(lines_[at])) regimen = lines_[at].regimen;
            }
            of_event[event] = regimen != kNone ? regimen : lines_[begun - 1].regimen;
        }
    }

    const EventLog& events_;
    const Codes& codes_;
    double era_gap_;
    double overlap_;
    double min_line_;
    std::vector<Index> latest_;  ///< each code's last era in the record
    std::vector<Era> eras_;
    std::vector<Era> running_;
    Codes present_;
    std::vector<Line> lines_;
    std::vector<Line> unabsorbed_;
};

/// The lines of a run of records, with regimens in a numbering of their own.
struct Part {
    EventRange events;
    std::vector<Codes> sets;
    std::vector<Line> lines;
};

std::string name_of(const Codes& codes, const std::vector<std::string>& vocabulary) {
    std::vector<std::string_view> names;
    for (const std::int32_t code : codes) names.emplace_back(vocabulary[code]);
    std::ranges::sort(names);
    return fmt::format("{}", fmt::join(names, "+"));
}

}  // namespace

Lines find_lines(const EventLog& events, const EraRules& rules, int threads) {
    const std::size_t records = events.patient_count();
    Lines found{.log = {.patient_ids = events.patient_ids, .time_scale = events.time_scale},
                .of_event = Labels(events.event_count())};
    found.log.offsets.resize(records + 1);
    std::vector<Part> parts(threads);
    parallel_for(parts.size(), threads, [&](std::size_t at) {
        const std::size_t first = records * at / parts.size();
        const std::size_t last = records * (at + 1) / parts.size();
        Part& part = parts[at];
        part.events = {events.offsets[first], events.offsets[last]};
        part.lines.reserve(part.events.size());
        LineFinder finder(events, rules);
        for (std::size_t record = first; record < last; ++record) {
            const std::vector<Line>& lines = finder.find(events.record(record), found.of_event);
            part.lines.insert(part.lines.end(), lines.begin(), lines.end());
            found.log.offsets[record + 1] = lines.size();
        }
        part.sets = std::move(finder.regimens.sets);
    });
    for (std::size_t record = 0; record < records; ++record) {
        found.log.offsets[record + 1] += found.log.offsets[record];
    }

    const std::vector<std::string>& vocabulary = events.categorical.front().vocabulary;
    Regimens all(vocabulary.size());
    found.log.times.reserve(found.log.event_count());
    found.log.ends.reserve(found.log.event_count());
    found.of_line.reserve(found.log.event_count());
    for (Part& part : parts) {
        Labels numbers;
        for (const Codes& codes : part.sets) numbers.push_back(all.number(codes));
        for (const auto& [start, end, regimen] : part.lines) {
            found.log.times.push_back(start);
            found.log.ends.push_back(end);
            found.of_line.push_back(numbers[regimen]);
        }
        for (std::size_t event = part.events.begin; event < part.events.end; ++event) {
            found.of_event[event] = numbers[found.of_event[event]];
        }
        part = {};
    }
    for (const Codes& codes : all.sets) found.regimens.push_back(name_of(codes, vocabulary));
    found.codes = std::move(all.sets);
    return found;
}

}  // namespace pathsweep::cohort
