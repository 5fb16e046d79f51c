#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "pathsweep/report/report.hpp"

namespace pathsweep::report {

/// What every page of a result has: "exact", "too_few", "privacy", "attrition" and "settings".
/// A template can then include "privacy", "attrition" and "settings".
[[nodiscard]] nlohmann::json common_data(const publish::Edition& edition,
                                         const publish::AttritionTable& attrition,
                                         const Provenance& provenance);

/// A Canvas's figure for a page, with a link to its file.
[[nodiscard]] std::string figure_markup(std::string_view svg, std::string_view file);

/// One self-contained HTML page in the common style, around the inja template `body`.
/// Every string in `data` is escaped, and "title" must be among them. Only `figures`, which the
/// template finds under that name, go in as markup. It may call graph(figure).
/// The page gets its script only if "is_interactive" is true.
[[nodiscard]] std::string render_page(std::string_view body, nlohmann::json data,
                                      const std::map<std::string, std::string>& figures);

}  // namespace pathsweep::report
