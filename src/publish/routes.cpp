// How patients' paths begin: the tree of their first steps, and the flow from one step to the next.
#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <map>
#include <set>

#include "pathsweep/core/median.hpp"
#include "publish/pathway_parts.hpp"

namespace pathsweep::publish {
namespace {

/// A route is listed from this share of the patients. A thinner one could not be seen in a figure.
constexpr double kLeastShareOfRoute = 0.01;
/// The rarer stages of a step are pooled, so that each of the others has room for its label.
constexpr std::size_t kMostPlacesInStep = 8;

/// One population's tree while it grows.
class TreeGrower {
public:
    void start() {
        at_ = 0;
        ++tree_.nodes.front().patients;
    }

    void step(const Step& stages, double time) {
        auto found = children_[at_].find(stages);
        if (found == children_[at_].end()) {
            found = children_[at_].emplace(stages, tree_.nodes.size()).first;
            tree_.nodes.push_back(
                {.parent = at_, .depth = tree_.nodes[at_].depth + 1, .step = stages});
        }
        at_ = found->second;
        children_.resize(tree_.nodes.size());
        times_.resize(tree_.nodes.size());
        times_of_endings_.resize(tree_.nodes.size());
        ++tree_.nodes[at_].patients;
        times_[at_].push_back(time);
    }

    void end(std::size_t steps, double span) {
        if (steps <= kStepsOfRoutes) times_of_endings_[at_].push_back(times_[at_].back());
        times_.front().push_back(span);
    }

    [[nodiscard]] RouteTree finish() {
        for (std::size_t node = 0; node < times_.size(); ++node) {
            RouteTree::Node& own = tree_.nodes[node];
            own.endings = times_of_endings_[node].size();
            if (own.patients > 0) own.median_time = median(std::span(times_[node]));
            if (own.endings > 0)
                own.median_time_of_endings = median(std::span(times_of_endings_[node]));
        }
        return std::move(tree_);
    }

private:
    RouteTree tree_{.nodes = {{}}};
    std::vector<boost::unordered_flat_map<Step, std::size_t>> children_{1};
    std::vector<std::vector<double>> times_{1};
    std::vector<std::vector<double>> times_of_endings_{1};
    std::size_t at_ = 0;
};

/// Each node before its children, of which the commonest comes first.
std::vector<Route> list_routes(const RouteTree& tree, std::size_t patients, const Clock& clock,
                               const Rule& rule) {
    std::map<std::size_t, std::vector<std::size_t>> children;
    const auto shown = [&](std::size_t node) { return rule.count(tree.nodes[node].patients); };
    for (std::size_t node = 1; node < tree.nodes.size(); ++node) {
        if (shown(node).value_or(0) < kLeastShareOfRoute * patients) continue;
        children[tree.nodes[node].parent].push_back(node);
    }
    std::vector<Route> routes;
    const std::function<void(std::size_t, const Path&)> descend = [&](std::size_t parent,
                                                                      const Path& above) {
        std::vector<std::size_t>& own = children[parent];
        std::ranges::sort(own, [&](std::size_t one, std::size_t other) {
            return shown(one) != shown(other) ? shown(one) > shown(other)
                                              : tree.nodes[one].step < tree.nodes[other].step;
        });
        for (const std::size_t child : own) {
            const RouteTree::Node& node = tree.nodes[child];
            Path path = above;
            path.push_back(node.step);
            routes.push_back({.path = path,
                              .patients = *shown(child),
                              .share = rule.share(*shown(child), patients),
                              .endings = rule.count(node.endings),
                              .median_time = clock.show(node.median_time, rule)});
            if (routes.back().endings.value_or(0) > 0) {
                routes.back().median_time_of_endings =
                    clock.show(node.median_time_of_endings, rule);
            }
            descend(child, path);
        }
    };
    descend(0, {});
    return routes;
}

using Place = std::pair<std::size_t, Step>;

/// The commonest stages at each step.
std::set<Place> named_places(const RouteTree& tree, const Rule& rule) {
    std::map<Place, std::size_t> totals;
    for (const RouteTree::Node& node : tree.nodes) {
        if (node.depth > 0) totals[{node.depth, node.step}] += node.patients;
    }
    std::vector<std::pair<Place, std::size_t>> ranked(totals.begin(), totals.end());
    std::ranges::stable_sort(ranked, std::greater(),
                             [&](const auto& entry) { return rule.count(entry.second); });
    std::set<Place> named;
    std::vector<std::size_t> taken(kStepsOfRoutes + 1);
    for (const auto& [place, patients] : ranked) {
        if (rule.allows(patients) && taken[place.first]++ < kMostPlacesInStep) named.insert(place);
    }
    return named;
}

void add_succession(const RouteTree& tree, const Rule& rule, Population& population) {
    const std::set<Place> named = named_places(tree, rule);
    const auto place_of = [&](const RouteTree::Node& node) {
        const Place own{node.depth, node.step};
        return named.contains(own) ? own : Place{node.depth, {}};
    };
    std::map<Place, std::size_t> stops;
    std::map<std::pair<Place, Step>, std::size_t> links;
    for (const RouteTree::Node& node : tree.nodes) {
        if (node.depth == 0) continue;
        const Place place = place_of(node);
        stops[place] += node.patients;
        if (node.depth > 1)
            links[{place_of(tree.nodes[node.parent]), place.second}] += node.patients;
        if (node.endings == 0 || node.depth == kStepsOfRoutes) continue;
        stops[{node.depth + 1, {kEnd}}] += node.endings;
        links[{place, {kEnd}}] += node.endings;
    }
    for (const auto& [place, patients] : stops) {
        if (const Count shown = rule.count(patients)) {
            population.stops.push_back({place.first, place.second, *shown});
        }
    }
    for (const auto& [ends, patients] : links) {
        if (const Count shown = rule.count(patients)) {
            population.links.push_back({ends.first.first, ends.first.second, ends.second, *shown});
        }
    }
}

}  // namespace

std::vector<RouteTree> count_routes(const EventLog& events, const Labels& stages,
                                    const Grouping& grouping) {
    std::vector<TreeGrower> growers(grouping.populations());
    Step entered;
    Step last_entered;
    std::size_t steps = 0;
    for_each_first_record(events, stages, [&](const graph::Moment& moment, double elapsed) {
        if (moment.previous.empty()) {
            steps = 0;
            last_entered.clear();
        }
        entered.clear();
        for (const graph::StageShare& here : moment.stages) {
            if (!std::ranges::binary_search(moment.previous, here.stage, {},
                                            &graph::StageShare::stage) &&
                !std::ranges::binary_search(last_entered, here.stage)) {
                entered.push_back(here.stage);
            }
        }
        if (entered.empty() && !moment.last) return;
        if (!entered.empty()) {
            ++steps;
            last_entered = entered;
        }
        grouping.for_each_population(moment.patient, [&](std::size_t at) {
            if (moment.previous.empty()) growers[at].start();
            if (!entered.empty() && steps <= kStepsOfRoutes) growers[at].step(entered, elapsed);
            if (moment.last) growers[at].end(steps, elapsed);
        });
    });
    std::vector<RouteTree> trees(growers.size());
    std::ranges::transform(growers, trees.begin(), &TreeGrower::finish);
    return trees;
}

void show_routes(const RouteTree& tree, const Clock& clock, const Rule& rule,
                 Population& population) {
    population.median_span = clock.show(tree.nodes.front().median_time, rule);
    population.routes = list_routes(tree, population.patients, clock, rule);
    add_succession(tree, rule, population);
}

}  // namespace pathsweep::publish
