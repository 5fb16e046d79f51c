#include "sweep/plan/file_patterns.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace pathsweep::sweep {
namespace {

/// Only the last part of `pattern` may have wildcards.
std::vector<std::string> matches(const std::filesystem::path& pattern,
                                 const std::filesystem::path& directory) {
    std::vector<std::string> found;
    if (pattern.filename().string().find('*') == std::string::npos) return found;
    std::error_code unreadable;
    const std::filesystem::path folder = "." / directory / pattern.parent_path();
    for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
        if (::fnmatch(pattern.filename().c_str(), entry.path().filename().c_str(), FNM_PERIOD) == 0)
            found.push_back(pattern.parent_path() / entry.path().filename());
    }
    std::ranges::sort(found);
    return found;
}

}  // namespace

void expand_patterns(options::Setting& paths) {
    using List = options::Value::List;
    const auto* listed = std::get_if<List>(&paths.value.data);
    List all;
    for (const options::Value& value : listed != nullptr ? *listed : List{paths.value}) {
        const std::vector<std::string> found = matches(to_text(value), paths.directory);
        if (found.empty() && listed == nullptr) return;
        if (found.empty()) all.push_back(value);
        for (const std::string& path : found) all.push_back({path});
    }
    paths.value = {std::move(all)};
}

}  // namespace pathsweep::sweep
