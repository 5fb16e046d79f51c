#include "report/pathway/boxes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>

#include "report/output/cells.hpp"
#include "report/pathway/doubts.hpp"

namespace pathsweep::report {
namespace {

constexpr double kLine = 15;
constexpr double kPadding = 6;
constexpr double kBadgeWidth = 24;
constexpr double kShareWidth = 38;
constexpr std::size_t kMostListedMembers = 6;
/// With more stages than this, boxes are narrow and leave the codes' times to the page.
constexpr std::size_t kRoomyStages = 12;

/// So that "A+B" can be wrapped between its drugs.
std::string with_spaced_pluses(std::string_view regimen) {
    std::string spaced;
    for (const char letter : regimen) spaced += letter == '+' ? " + " : std::string(1, letter);
    return spaced;
}

}  // namespace

StageBoxes::StageBoxes(const Summary& summary, const Detail& detail)
    : summary_(summary),
      detail_(detail),
      members_(members_at(summary, detail.level)),
      is_roomy_(members_.size() - std::ranges::count(members_, Step()) <= kRoomyStages),
      with_times_(is_roomy_ && detail.level == 0 && summary.time_scale != TimeScale::none),
      time_width_(with_times_ ? widest_time() : 0) {}

double StageBoxes::text_room() const { return is_roomy_ ? 210 : 130; }

std::string StageBoxes::time_of(const CodeShare& code) const {
    if (!with_times_ || !code.median_time) return "";
    const double time = code.median_time->time;
    return time == 0 ? "at the start" : "at " + format_gap(time, summary_.time_scale);
}

double StageBoxes::widest_time() const {
    double width = 0;
    for (const Population& population : summary_.populations) {
        for (const CodeShare& code : population.typical | std::views::join)
            width = std::max(width, text_width(time_of(code), 11) + 10);
    }
    return width;
}

void StageBoxes::add_wrapped(std::vector<Line>& lines, Line line, std::size_t letters,
                             double room) {
    const std::string whole = shorten(line.text, letters);
    for (std::string& text :
         wrap_to_width(whole, room, line.look.size * (line.look.is_bold ? 1.1 : 1))) {
        lines.push_back(line);
        lines.back().text = std::move(text);
        line = {.look = line.look};
    }
}

void StageBoxes::add_codes(std::vector<Line>& lines, int number,
                           const Population& population) const {
    const Stage& stage = summary_.stages[number];
    const Lettering bold{.is_bold = true};
    const bool is_one_code = stage.typical.size() == 1 && stage.typical.front().text == stage.label;
    if (!stage.label.empty() || stage.typical.empty()) {
        add_wrapped(
            lines,
            {.text = summary_.has_lines ? with_spaced_pluses(stage.full_name()) : stage.full_name(),
             .time = is_one_code ? time_of(population.typical[number].front()) : "",
             .look = bold},
            100, text_room());
    } else if (stage.is_mixed()) {
        lines.push_back({.text = "Mixed", .look = bold});
    }
    if (is_one_code) return;
    // A list reads as a sequence.
    std::vector<CodeShare> listed = stage.typical;
    std::ranges::stable_sort(listed, {}, [&](const CodeShare& code) {
        return with_times_ && code.median_time ? code.median_time->time
                                               : std::numeric_limits<double>::infinity();
    });
    for (const CodeShare& overall : listed) {
        const CodeShare& code =
            *std::ranges::find(population.typical[number], overall.text, &CodeShare::text);
        const Line line{.text = code.text,
                        .share = code.patients ? percent(code.share) : "few",
                        .time = time_of(code)};
        add_wrapped(lines, line, is_roomy_ ? 72 : 44, text_room());
    }
}

std::vector<StageBoxes::Line> StageBoxes::lines_of(int stage, const Population& population) const {
    std::vector<Line> lines;
    const Step& members = members_[stage];
    if (detail_.level == 0) add_codes(lines, stage, population);
    for (std::size_t at = 0; detail_.level > 0 && at < members.size(); ++at) {
        if (at == kMostListedMembers) {
            lines.push_back({.text = "and " + counted(members.size() - at, "more stage")});
            break;
        }
        add_wrapped(lines,
                    {.text = summary_.stages[members[at]].short_name(24), .badge = members[at]},
                    200, 280);
    }
    const Count patients = population.traffic[detail_.level].visitors[stage];
    std::string footer = patients ? fmt::format("{} ({})", counted(*patients, "patient"),
                                                percent(1.0 * *patients / population.patients))
                                  : summary_.edition.too_few + " patients";
    const Lettering faint{.ink = kFaintInk, .size = 11};
    const std::optional<double> firmness = summary_.stages[members.front()].firmness;
    if (detail_.level == 0 && firmness) {
        const std::string words = "firmness " + percent(*firmness);
        if (!is_roomy_) lines.push_back({.text = std::exchange(footer, words), .look = faint});
        if (is_roomy_) footer += ", " + words;
    }
    lines.push_back({.text = footer, .look = faint});
    return lines;
}

Point StageBoxes::size_of(int stage) const {
    const std::vector<Line> lines = lines_of(stage, summary_.populations.front());
    const bool with_firmness = is_roomy_ && !summary_.checks.empty();
    double width = text_width(
        summary_.edition.too_few + " patients" + (with_firmness ? ", firmness 100%" : ""), 11);
    for (const Line& line : lines) {
        const double figures = !line.share.empty() ? kShareWidth + time_width_
                               : line.time.empty() ? 0
                                                   : time_width_;
        width = std::max(
            width, text_width(line.text, line.look.size * (line.look.is_bold ? 1.1 : 1)) + figures);
    }
    return {kBadgeWidth + width + 2 * kPadding + 4, kLine * lines.size() + 2 * kPadding};
}

void StageBoxes::draw(Canvas& canvas, Point centre, int stage, const Population& population) const {
    const Point size = size_of(stage);
    const Box box{centre.x - size.x / 2, centre.y - size.y / 2, size.x, size.y};
    const Step& members = members_[stage];
    canvas.begin_part(members.size() == 1 ? fmt::format("Stage {}: {}", members[0] + 1,
                                                        summary_.stages[members[0]].full_name())
                                          : "Stages " + numbers_of(members),
                      stage_ids(members));
    canvas.box(box, "#ffffff", "none");
    if (detail_.level == 0) {
        canvas.tile({box.x, box.y, kBadgeWidth, box.height}, swatch(stage),
                    std::to_string(stage + 1));
    }
    canvas.line(fmt::format("M{:.1f} {:.1f}h{:.1f}v{:.1f}h{:.1f}z", box.x, box.y, box.width,
                            box.height, -box.width),
                kFaintInk, 1, detail_.level == 0 && is_unsteady(summary_.stages[stage]));
    const double right = box.x + box.width - kPadding;
    double y = box.y + kPadding + kLine / 2;
    for (const Line& line : lines_of(stage, population)) {
        if (line.badge >= 0) {
            canvas.box({box.x + 4, y - 7, kBadgeWidth - 2, 14}, swatch(line.badge).fill);
            canvas.label(box.x + 3 + kBadgeWidth / 2, y, std::to_string(line.badge + 1),
                         {"middle", swatch(line.badge).ink, 11});
        }
        canvas.label(box.x + kBadgeWidth + kPadding, y, line.text, line.look);
        if (!line.share.empty()) {
            canvas.label(right - time_width_, y, line.share, {.anchor = "end", .is_bold = true});
        }
        if (!line.time.empty()) canvas.label(right, y, line.time, {"end", kFaintInk, 11});
        y += kLine;
    }
    canvas.end_part();
}

std::string StageBoxes::dot_label(int stage) const {
    std::string label;
    for (const Line& line : lines_of(stage, summary_.populations.front()))
        label += escape_label(line.text + " " + line.share) + "\\l";
    return label;
}

}  // namespace pathsweep::report
