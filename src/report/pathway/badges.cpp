// Stages and paths as they stand in a page's tables and sentences.
#include <fmt/format.h>

#include <algorithm>

#include "report/output/palette.hpp"
#include "report/output/text.hpp"
#include "report/pathway/tables.hpp"
#include "report/pathway/views.hpp"

namespace pathsweep::report {

std::string badge(int stage) {
    return fmt::format(R"(<b class="badge colour-{}">{}</b>)", stage % kSwatchCount, stage + 1);
}

Cell stage_cell(const Summary& summary, int stage) {
    if (stage < 0)
        return stage == kStart ? Cell{"start", "First event"} : Cell{"end", "No further event"};
    return {std::to_string(stage + 1),
            badge(stage) + escape_markup(summary.stages[stage].short_name(22))};
}

std::string name_in_path(const Stage& stage) {
    constexpr std::size_t kLetters = 36;
    std::string name = stage.short_name(kLetters);
    return !stage.label.empty() || name.size() <= kLetters ? name : "";
}

Cell path_cell(const Summary& summary, const Path& path) {
    constexpr std::size_t kMostSteps = 30;
    Cell cell;
    for (std::size_t at = 0; at < path.size(); ++at) {
        cell.value += (at == 0 ? "" : " > ") + numbers_of(path[at]);
        if (at >= kMostSteps) continue;
        cell.markup += at == 0 ? "" : " → ";
        cell.markup +=
            path[at].size() > 1 ? R"(<span class="together">)" : R"(<span class="step">)";
        for (const int stage : path[at]) {
            cell.markup += badge(stage) + escape_markup(name_in_path(summary.stages[stage]));
        }
        cell.markup += "</span>";
    }
    if (path.size() > kMostSteps)
        cell.markup += " and " + counted(path.size() - kMostSteps, "more step");
    return cell;
}

}  // namespace pathsweep::report
