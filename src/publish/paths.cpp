#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <ranges>

#include "publish/pathway_parts.hpp"

namespace pathsweep::publish {
namespace {

constexpr std::size_t kListedPaths = 10;
constexpr int kEndOfStep = -1;

Path steps_of(const std::vector<int>& stages) {
    Path path(1);
    for (const int stage : stages) {
        if (stage == kEndOfStep) {
            path.emplace_back();
        } else {
            path.back().push_back(stage);
        }
    }
    path.pop_back();
    return path;
}

}  // namespace

Followers count_followers(const EventLog& events, const Labels& labels) {
    boost::unordered_flat_map<std::vector<int>, std::size_t> followers;
    std::vector<int> path;
    std::size_t last_step = 0;
    graph::for_each_moment(events, labels, [&](const graph::Moment& moment) {
        const std::size_t step = path.size();
        for (const graph::StageShare& here : moment.stages) {
            const bool stays =
                std::ranges::binary_search(moment.previous, here.stage, {},
                                           &graph::StageShare::stage) ||
                (step > 0 && std::binary_search(&path[last_step], &path[step - 1], here.stage));
            if (!stays) path.push_back(here.stage);
        }
        if (path.size() > step) {
            last_step = step;
            path.push_back(kEndOfStep);
        }
        if (!moment.last) return;
        ++followers[path];
        path.clear();
    });
    return {followers.begin(), followers.end()};
}

void show_paths(const Followers& followers, const Rule& rule, PathwaySummary& summary) {
    std::size_t others = 0;
    std::vector<const Followers::value_type*> common;
    for (const auto& entry : followers) {
        others += entry.second;
        if (rule.allows(entry.second)) common.push_back(&entry);
    }
    // By the counts as they are shown, or the order would tell equal ones apart.
    const auto last = common.begin() + std::min(common.size(), kListedPaths);
    std::partial_sort(common.begin(), last, common.end(), [&](const auto* one, const auto* other) {
        const Count first = rule.count(one->second);
        const Count second = rule.count(other->second);
        return first != second ? first > second : one->first < other->first;
    });
    for (const auto* entry : std::ranges::subrange(common.begin(), last)) {
        summary.paths.push_back({steps_of(entry->first), *rule.count(entry->second)});
        others -= entry->second;
    }
    summary.on_other_paths = rule.count(others);
}

}  // namespace pathsweep::publish
