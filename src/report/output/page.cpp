#include "report/output/page.hpp"

#include <fmt/format.h>

#include <inja/inja.hpp>
#include <nlohmann/json.hpp>

#include "pathsweep/core/version.hpp"
#include "report/output/cells.hpp"
#include "report/output/palette.hpp"
#include "report/output/text.hpp"

namespace pathsweep::report {
namespace {

constexpr std::string_view kFrame =
#include "assets/frame.html.inc"
    ;
constexpr std::string_view kSettings =
#include "assets/settings.html.inc"
    ;
constexpr std::string_view kPrivacy =
#include "assets/privacy.html.inc"
    ;
constexpr std::string_view kAttrition =
#include "assets/attrition.html.inc"
    ;
constexpr std::string_view kStyle =
#include "assets/style.css.inc"
    ;

constexpr std::string_view kScript =
#include "assets/explore.js.inc"
    ;

constexpr std::string_view kScrollHint =
    R"(<p class="caption scroll-hint"><b>The picture is wide: scroll sideways to see all of it.</b></p>)";

void escape_strings(nlohmann::json& data) {
    if (data.is_string()) data = escape_markup(data.get_ref<const std::string&>());
    if (!data.is_structured()) return;
    for (nlohmann::json& item : data) escape_strings(item);
}

/// In the unit that the figure gives it.
int width_of(std::string_view svg) {
    constexpr std::string_view kBeforeWidth = "width=\"";
    return std::stoi(std::string(svg.substr(svg.find(kBeforeWidth) + kBeforeWidth.size(), 12)));
}

/// What draw_graph gave, as a figure that scrolls where it is too wide for the page.
std::string graph(const inja::Arguments& arguments) {
    constexpr int kWidestThatFits = 1255;
    const auto& svg = arguments.at(0)->get_ref<const std::string&>();
    const int points = width_of(svg);
    return fmt::format(R"({}<figure class="graph" style="--points:{}">{}</figure>)",
                       points > kWidestThatFits ? kScrollHint : "", points, svg);
}

std::string style_sheet() {
    std::string sheet(kStyle);
    for (std::size_t at = 0; at < kSwatchCount; ++at) {
        sheet += fmt::format(".colour-{} {{ background: {}; color: {}; }}\n", at, swatch(at).fill,
                             swatch(at).ink);
    }
    return sheet;
}

}  // namespace

std::string figure_markup(std::string_view svg, std::string_view file) {
    constexpr int kWidestThatFits = 1450;
    return fmt::format(R"({0}<figure>{1}</figure><p class="file"><a href="{2}">{2}</a></p>)",
                       width_of(svg) > kWidestThatFits ? kScrollHint : "", svg, file);
}

nlohmann::json common_data(const publish::Edition& edition,
                           const publish::AttritionTable& attrition, const Provenance& provenance) {
    nlohmann::json rows = nlohmann::json::array();
    for (const options::Declaration& setting : provenance.settings) {
        const std::string value = to_text(setting.value);
        if (value.empty() || value == "[]") continue;
        rows.push_back({{"name", setting.key}, {"value", value}, {"help", setting.help}});
    }
    nlohmann::json steps = nlohmann::json::array();
    for (const publish::AttritionRow& row : attrition.rows) {
        steps.push_back({{"kept", row.kept},
                         {"patients", count_text(row.patients)},
                         {"left_out", steps.empty() ? "" : count_text(row.left_out)}});
    }
    return {{"exact", edition.is_exact},
            {"too_few", edition.too_few},
            {"privacy", edition.statement},
            {"attrition", std::move(steps)},
            {"settings", std::move(rows)}};
}

std::string render_page(std::string_view body, nlohmann::json data,
                        const std::map<std::string, std::string>& figures) {
    data["version"] = build_versions().at("pathsweep");
    escape_strings(data);
    data["figures"] = figures;
    data["style"] = style_sheet();
    data["script"] = data.value("is_interactive", false) ? kScript : "";
    inja::Environment templates;
    templates.set_search_included_templates_in_files(false);
    templates.add_callback("graph", 1, graph);
    templates.include_template("settings", templates.parse(kSettings));
    templates.include_template("privacy", templates.parse(kPrivacy));
    templates.include_template("attrition", templates.parse(kAttrition));
    data["body"] = templates.render(body, data);
    return templates.render(kFrame, data);
}

}  // namespace pathsweep::report
