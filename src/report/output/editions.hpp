#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "pathsweep/core/parallel.hpp"
#include "pathsweep/publish/publication.hpp"
#include "pathsweep/report/output_folder.hpp"

namespace pathsweep::report {

/// Contents by name.
using Files = std::map<std::string, std::string>;

/// The names of one copy's files, then of the other's, then of those that are under private/ alone.
[[nodiscard]] inline std::vector<std::string> in_both_editions(
    const std::vector<std::string>& names, const std::vector<std::string>& private_only) {
    std::vector<std::string> all = names;
    for (const auto* list : {&names, &private_only}) {
        for (const std::string& name : *list) all.push_back("private/" + name);
    }
    return all;
}

/// `render` makes the files of a summary, and cannot tell which folder they are for.
template <class Summary, class Render>
void write_editions(OutputFolder& folder, const publish::Publication<Summary>& publication,
                    int threads, const Render& render) {
    const bool are_equal = publication.shared.edition.is_exact;
    std::array<Files, 2> editions;
    parallel_for(are_equal ? 1 : 2, threads, [&](std::size_t edition) {
        editions[edition] = render(edition == 0 ? publication.shared : publication.exact);
    });
    if (are_equal) editions[1] = editions[0];
    for (auto& [name, content] : editions[1]) editions[0]["private/" + name] = std::move(content);
    folder.write(editions[0], threads);
}

}  // namespace pathsweep::report
