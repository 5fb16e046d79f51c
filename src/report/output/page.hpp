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

/// One self-contained HTML page in the common style, around the inja template `body`.
/// Every string in `data` is escaped, and "title" must be among them. Only `figures`, which the
/// template finds under that name, go in as markup. It may call badge(stage) and graph(figure).
[[nodiscard]] std::string render_page(std::string_view body, nlohmann::json data,
                                      const std::map<std::string, std::string>& figures);

}  // namespace pathsweep::report
