#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "report/pathway/figures.hpp"

namespace pathsweep::report {
namespace {

constexpr double kSankeyWidth = 3 * kKeyWidth;
constexpr double kTop = 46;
constexpr double kHeightOfAll = 300;
constexpr double kBar = 14;
constexpr double kLastColumn = 150;
constexpr double kLabelHeight = 13;
constexpr double kLabelSize = 11;
constexpr std::string_view kGrey = "#9aa5b1";

using Place = std::pair<std::size_t, Step>;

/// A stop's bar, and how much of each side the ribbons have taken.
struct Bar {
    std::size_t patients = 0;
    Box box;
    double in = 0;
    double out = 0;
};

bool is_end(const Step& step) { return step == Step{kEnd}; }
bool is_stages(const Step& step) { return !step.empty() && !is_end(step); }

/// Stages by their numbers, then the pool of the others, then the end.
struct TopToBottom {
    bool operator()(const Place& one, const Place& other) const {
        const auto key = [](const Place& place) {
            return std::tuple(place.first, is_end(place.second), place.second.empty(),
                              place.second);
        };
        return key(one) < key(other);
    }
};

/// A name stands whole or not at all: the start of "Chemotherapy+Radiation" is another stage's.
std::string label_of(const Step& step, const Summary& summary, double room) {
    if (!is_stages(step)) return step.empty() ? "Others" : "No more";
    if (step.size() > 1) return shorten("Stages " + numbers_of(step), std::lround(room / 6));
    const Stage& stage = summary.stages[step[0]];
    return !stage.label.empty() && text_width(stage.full_name(), kLabelSize) <= room
               ? stage.full_name()
               : "Stage " + numbers_of(step);
}

}  // namespace

std::string sankey_svg(const Summary& summary, const Population& population) {
    constexpr std::array<std::string_view, publish::kStepsOfRoutes> kOrdinals{
        "First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"};
    const double scale = kHeightOfAll / population.patients;
    std::map<Place, Bar, TopToBottom> bars;
    std::size_t steps = 1;
    for (const auto& [step, stages, patients] : population.stops) {
        bars[{step, stages}].patients = patients;
        steps = std::max(steps, step);
    }
    std::vector<publish::Link> links = population.links;
    std::ranges::sort(links, [](const publish::Link& one, const publish::Link& other) {
        const Place first{one.step, one.from};
        const Place second{other.step, other.from};
        return first != second ? TopToBottom()(first, second)
                               : TopToBottom()({0, one.to}, {0, other.to});
    });
    for (const auto& [step, from, to, patients] : links) {
        bars[{step, from}].out += scale * patients;
        bars[{step + 1, to}].in += scale * patients;
    }

    const double pitch =
        std::min(260.0, (kSankeyWidth - kLastColumn) / std::max<std::size_t>(steps - 1, 1));
    std::vector<double> filled(steps + 1, kTop);
    for (auto& [place, bar] : bars) {
        // Counts that were each rounded can add up to more than their total.
        const double height = std::max(
            {scale * bar.patients, std::exchange(bar.in, 0), std::exchange(bar.out, 0), 1.5});
        const double room = std::max(height, kLabelHeight);
        bar.box = {1 + pitch * (place.first - 1), filled[place.first] + (room - height) / 2, kBar,
                   height};
        filled[place.first] += room + 6;
    }

    Canvas canvas;
    canvas.label(0, 10,
                 fmt::format("{}: {}", title_of(population), with_commas(population.patients)),
                 {.size = 13, .is_bold = true});
    for (std::size_t step = 0; step < steps; ++step) {
        canvas.label(1 + pitch * step, 34, fmt::format("{} stage", kOrdinals[step]),
                     {.ink = kFaintInk});
    }
    for (const auto& [step, from, to, patients] : links) {
        Bar& left = bars[{step, from}];
        Bar& right = bars[{step + 1, to}];
        const double height = scale * patients;
        canvas.begin_part(fmt::format("{} → {}: {}", label_of(from, summary, kKeyWidth),
                                      label_of(to, summary, kKeyWidth), with_commas(patients)));
        canvas.area(fmt::format("M{0:.0f} {3:.1f}C{1:.0f} {3:.1f} {1:.0f} {4:.1f} {2:.0f} "
                                "{4:.1f}V{6:.1f}C{1:.0f} {6:.1f} {1:.0f} {5:.1f} {0:.0f} {5:.1f}z",
                                left.box.x + kBar, (left.box.x + kBar + right.box.x) / 2,
                                right.box.x, left.box.y + left.out, right.box.y + right.in,
                                left.box.y + left.out + height, right.box.y + right.in + height),
                    is_stages(from) && !is_end(to) ? swatch(from.front()).fill : kGrey, 0.28);
        canvas.end_part();
        left.out += height;
        right.in += height;
    }
    const double room = std::min(pitch, kLastColumn) - kBar - 6 -
                        text_width(": " + with_commas(population.patients), kLabelSize);
    std::set<int> seen;
    for (const auto& [place, bar] : bars) {
        const Step& stages = place.second;
        const Box& box = bar.box;
        canvas.box(box, kGrey, "none");
        for (std::size_t at = 0; is_stages(stages) && at < stages.size(); ++at) {
            const double stripe = kBar / stages.size();
            canvas.box({box.x + stripe * at, box.y, stripe, box.height}, swatch(stages[at]).fill,
                       "none");
            seen.insert(stages[at]);
        }
        const std::string words =
            fmt::format("{}: {}", label_of(stages, summary, room), with_commas(bar.patients));
        const double middle = box.y + box.height / 2;
        // Or a thin ribbon would strike the words through.
        canvas.area(fmt::format("M{:.0f} {:.1f}h{:.0f}v{}H{:.0f}z", box.x + kBar + 2,
                                middle - kLabelHeight / 2, text_width(words, kLabelSize) + 4,
                                kLabelHeight, box.x + kBar + 2),
                    "#ffffff", 0.7);
        canvas.label(box.x + kBar + 4, middle, words, {.size = kLabelSize});
    }
    double y = draw_key(canvas, 0, std::ranges::max(filled) + 6, summary,
                        std::vector(seen.begin(), seen.end()), 3);
    y = canvas.note(0, y, 900,
                    "Patients by the stage that they enter first, second and so on, however long "
                    "each takes. A return to a stage counts again. "
                    "No more: no further stage. 2+3 is two stages entered at one time." +
                        note_on_names(summary));
    return canvas.svg(kSankeyWidth, y, "Successive stages: " + title_of(population));
}

}  // namespace pathsweep::report
