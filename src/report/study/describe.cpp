#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "pathsweep/report/study.hpp"
#include "report/output/cells.hpp"
#include "report/output/text.hpp"

namespace pathsweep::report {
namespace {

constexpr std::size_t kPrintedGroups = 12;
constexpr std::size_t kPrintedDifferences = 12;
constexpr int kPrintedLines = 3;
constexpr int kPrintedRegimens = 3;
constexpr double kFalseDiscoveryRate = 0.05;

std::string plain(std::string_view text, std::size_t letters = 44) {
    return shorten(printable(text), letters);
}

std::string p_text(double p) { return p < 0.001 ? "p < 0.001" : fmt::format("p = {:.2g}", p); }

class Teller {
public:
    explicit Teller(const publish::PathwaySummary& summary)
        : summary_(summary), study_(summary.study), is_printed_(study_.groups.size()) {
        std::vector<int> order;
        order.reserve(is_printed_.size());
        for (int group = 0; group < std::ssize(is_printed_); ++group) order.push_back(group);
        std::ranges::stable_sort(order, std::greater(),
                                 [&](int group) { return study_.groups[group].patients; });
        order.resize(std::min(order.size(), kPrintedGroups + 1));
        for (const int group : order) {
            is_printed_[group] = true;
            width_ = std::max(width_, plain(study_.groups[group].name).size());
        }
    }

    void groups() {
        if (study_.groups.size() < 2) return;
        say("\nGroups by {}\n", printable(study_.by));
        for (int group = 1; group < std::ssize(is_printed_); ++group) {
            if (is_printed_[group]) row(group, counted(study_.groups[group].patients, "patient"));
        }
        if (const auto more = std::ranges::count(is_printed_, false))
            say("  and {} smaller\n", more);
    }

    void lines() {
        if (study_.lines.empty()) return;
        say("\nThe commonest lines of therapy (lines.csv)\n");
        for (auto first = study_.lines.begin(); first != study_.lines.end();) {
            const auto past = std::find_if(first, study_.lines.end(), [&](const auto& line) {
                return line.group != first->group || line.line != first->line;
            });
            std::string text =
                fmt::format("line {}, of {}:", first->line, with_commas(first->with_line));
            for (auto line = first; line != past && line - first < kPrintedRegimens; ++line) {
                text += fmt::format("{} {} {}", line == first ? "" : ";",
                                    plain(summary_.stages[line->stage].full_name()),
                                    percent(line->share));
            }
            if (first->line <= kPrintedLines && is_printed_[first->group]) row(first->group, text);
            first = past;
        }
    }

    void between() {
        for (const publish::Between& wait : study_.between) {
            if (wait.group == 0) say("\nFrom {} to {}\n", plain(wait.from), plain(wait.to));
            if (!is_printed_[wait.group]) continue;
            const publish::Times& times = wait.times;
            if (!times.median) {
                row(wait.group, summary_.edition.too_few + " patients");
                continue;
            }
            std::string text = fmt::format("{} of {} patients, median {} (quartiles {} and {})",
                                           with_commas(times.patients), count_text(wait.with_first),
                                           span(*times.median), span(*times.low_quartile),
                                           span(*times.high_quartile));
            if (times.within) {
                text += fmt::format("; {} of all within {}", percent(*times.within),
                                    days(*study_.within));
            }
            row(wait.group, text);
        }
    }

    void differences() {
        const auto test = std::ranges::find(study_.tests, "pathways", &publish::GroupTest::of);
        if (test == study_.tests.end()) return;
        say("\nTest of no difference between the groups' pathways: {}\n", p_text(test->p));
        std::vector<const publish::Comparison*> reached;
        for (const publish::Comparison& row : study_.comparisons) {
            if (row.measure == "reach" && row.q) reached.push_back(&row);
        }
        if (reached.empty()) return;
        std::ranges::stable_sort(reached, {}, [](const auto* row) { return *row->p; });
        reached.resize(std::min(reached.size(), kPrintedDifferences));
        say("Who reaches a stage, against {}, the clearest differences first (comparison.csv)\n",
            plain(study_.groups[1].name));
        for (const publish::Comparison* own : reached) {
            const publish::Comparison& reference = own[1 - own->group];
            row(own->group,
                fmt::format("{} {}: {} against {}, {:+.3g} points ({:+.3g} to {:+.3g})",
                            *own->q <= kFalseDiscoveryRate ? '*' : ' ', plain(own->item),
                            percent(*own->value), percent(*reference.value), 100 * *own->difference,
                            100 * *own->low, 100 * *own->high));
        }
        say("Brackets hold 95% intervals; * stands at a false discovery rate of 5%.\n");
    }

    void risks() {
        if (study_.outcome.empty()) return;
        const std::string among =
            study_.landmark ? ", among those still at risk after " + days(*study_.landmark) : "";
        if (study_.risks.empty()) {
            say("\nNo risk is given: there are {} patients at risk{}.\n", summary_.edition.too_few,
                among);
            return;
        }
        // The last time by which the whole cohort's risk is known.
        const std::vector<publish::Risk>& all = study_.risks.front().listed;
        std::size_t at = all.size() - 1;
        while (at > 0 && !all[at].risk) --at;
        say("\nRisk of {} by {}{} (outcomes.csv)\n", printable(study_.outcome), days(all[at].time),
            among);
        for (const publish::RiskCurve& curve : study_.risks) {
            if (!is_printed_[curve.group]) continue;
            const publish::Risk& risk = curve.listed[at];
            const std::string estimate =
                risk.risk ? fmt::format("{} ({} to {})", percent(*risk.risk), percent(*risk.low),
                                        percent(*risk.high))
                : risk.time > curve.end ? "not followed so long"
                                        : summary_.edition.too_few + " outcomes";
            row(curve.group,
                fmt::format("{}, of {}", estimate, counted(curve.patients, "patient")));
        }
        const auto test = std::ranges::find(study_.tests, "Gray", &publish::GroupTest::name);
        if (test == study_.tests.end()) return;
        say("Gray's test of no difference between {} groups: {}\nThese are associations: the "
            "groups "
            "may differ in much else.\n",
            test->groups, p_text(test->p));
    }

    std::string told;

private:
    template <class... Values>
    void say(fmt::format_string<Values...> form, Values&&... values) {
        told += fmt::format(form, std::forward<Values>(values)...);
    }

    void row(int group, const std::string& words) {
        say("  {:<{}}  {}\n", plain(study_.groups[group].name), width_, words);
    }

    [[nodiscard]] std::string span(publish::Gap gap) const {
        // Waits of a few hours are measured against targets in minutes.
        constexpr double kMinute = 60;
        constexpr double kMostMinutes = 120;
        const double minutes = gap.days * kSecondsPerDay / kMinute;
        if (summary_.time_scale == TimeScale::seconds && minutes >= 1 && minutes < kMostMinutes) {
            return fmt::format("{:.0f} min", minutes);
        }
        return format_gap(gap.time, summary_.time_scale);
    }

    [[nodiscard]] std::string days(double count) const {
        if (summary_.time_scale != TimeScale::seconds) return fmt::format("time {:g}", count);
        return count < 1 ? span({count * kSecondsPerDay, count}) : fmt::format("{:g} days", count);
    }

    const publish::PathwaySummary& summary_;
    const publish::StudySummary& study_;
    std::vector<bool> is_printed_;
    std::size_t width_ = 0;
};

}  // namespace

std::string describe_study(const publish::PathwaySummary& summary, bool with_lines) {
    Teller teller(summary);
    teller.groups();
    if (with_lines) teller.lines();
    teller.between();
    teller.differences();
    teller.risks();
    return std::move(teller.told);
}

}  // namespace pathsweep::report
