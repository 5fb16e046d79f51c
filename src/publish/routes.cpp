// How patients' paths begin: the tree of their first steps, and the flow from one step to the next.
#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "pathsweep/core/median.hpp"
#include "publish/pathway_parts.hpp"

namespace pathsweep::publish {
namespace {

/// A route is listed from this share of the patients. A thinner one could not be seen in a figure.
constexpr double kLeastShareOfRoute = 0.01;
/// The rarer stages of a step are pooled, so that each of the others has room for its label.
constexpr std::size_t kMostPlacesInStep = 8;

/// A time that a patient took to reach a node.
using Arrival = std::pair<std::size_t, double>;

/// The median time of each node's arrivals, or 0 where it has none.
std::vector<double> median_times(const std::vector<Arrival>& arrivals, std::size_t nodes) {
    std::vector<std::size_t> starts(nodes + 1);
    for (const auto& [node, time] : arrivals) ++starts[node];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<double> times(arrivals.size());
    for (const auto& [node, time] : arrivals) times[--starts[node]] = time;
    std::vector<double> medians(nodes);
    for (std::size_t node = 0; node < nodes; ++node) {
        const std::span own(times.begin() + starts[node], times.begin() + starts[node + 1]);
        if (!own.empty()) medians[node] = median(own);
    }
    return medians;
}

/// One population's tree while it grows. Where paths vary much it has more nodes than patients,
/// so a node owns no memory.
class TreeGrower {
public:
    void start() {
        at_ = 0;
        ++tree_.nodes.front().patients;
    }

    void step(const Step& stages, double time) {
        const auto [known, is_new_step] = step_numbers_.try_emplace(stages, tree_.steps.size());
        if (is_new_step) tree_.steps.push_back(stages);
        const auto [child, is_new] =
            children_.try_emplace({at_, known->second}, tree_.nodes.size());
        if (is_new) {
            tree_.nodes.push_back(
                {.parent = at_, .depth = tree_.nodes[at_].depth + 1, .step = known->second});
        }
        at_ = child->second;
        ++tree_.nodes[at_].patients;
        arrivals_.emplace_back(at_, time);
    }

    void end(std::size_t steps, double span) {
        if (steps <= kStepsOfRoutes) {
            ++tree_.nodes[at_].endings;
            endings_.push_back(arrivals_.back());
        }
        arrivals_.emplace_back(0, span);
    }

    [[nodiscard]] RouteTree finish() {
        children_ = {};
        const std::vector<double> of_all = median_times(arrivals_, tree_.nodes.size());
        const std::vector<double> of_endings = median_times(endings_, tree_.nodes.size());
        for (std::size_t node = 0; node < tree_.nodes.size(); ++node) {
            tree_.nodes[node].median_time = of_all[node];
            tree_.nodes[node].median_time_of_endings = of_endings[node];
        }
        return std::move(tree_);
    }

private:
    RouteTree tree_{.steps = {{}}, .nodes = {{}}};
    boost::unordered_flat_map<Step, std::uint32_t> step_numbers_;
    /// By the parent and the number of the step.
    boost::unordered_flat_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> children_;
    std::vector<Arrival> arrivals_;
    std::vector<Arrival> endings_;
    std::uint32_t at_ = 0;
};

/// Each node before its children, of which the commonest comes first.
std::vector<Route> list_routes(const RouteTree& tree, std::size_t patients, const Clock& clock,
                               const Rule& rule) {
    std::map<std::size_t, std::vector<std::size_t>> children;
    const auto shown = [&](std::size_t node) { return rule.count(tree.nodes[node].patients); };
    const auto step = [&](std::size_t node) { return tree.steps[tree.nodes[node].step]; };
    for (std::size_t node = 1; node < tree.nodes.size(); ++node) {
        if (shown(node).value_or(0) < kLeastShareOfRoute * patients) continue;
        children[tree.nodes[node].parent].push_back(node);
    }
    std::vector<Route> routes;
    const std::function<void(std::size_t, const Path&)> descend = [&](std::size_t parent,
                                                                      const Path& above) {
        std::vector<std::size_t>& own = children[parent];
        std::ranges::sort(own, [&](std::size_t one, std::size_t other) {
            return shown(one) != shown(other) ? shown(one) > shown(other) : step(one) < step(other);
        });
        for (const std::size_t child : own) {
            const RouteTree::Node& node = tree.nodes[child];
            Path path = above;
            path.push_back(step(child));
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

/// The patients who go from one place to the next, by whichever route they came.
struct Passage {
    Place from;
    Place to;
    std::size_t patients = 0;
    std::size_t endings = 0;
};

std::vector<Passage> count_passages(const RouteTree& tree) {
    std::vector<Passage> passages;
    boost::unordered_flat_map<std::array<std::uint32_t, 3>, std::size_t> numbers;
    for (const RouteTree::Node& node : tree.nodes) {
        if (node.depth == 0) continue;
        const std::uint32_t before = tree.nodes[node.parent].step;
        const auto [entry, is_new] =
            numbers.try_emplace({node.depth, before, node.step}, passages.size());
        if (is_new) {
            passages.push_back(
                {{node.depth - 1, tree.steps[before]}, {node.depth, tree.steps[node.step]}});
        }
        passages[entry->second].patients += node.patients;
        passages[entry->second].endings += node.endings;
    }
    return passages;
}

/// The commonest stages at each step.
std::set<Place> named_places(const std::vector<Passage>& passages, const Rule& rule) {
    std::map<Place, std::size_t> totals;
    for (const Passage& passage : passages) totals[passage.to] += passage.patients;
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
    const std::vector<Passage> passages = count_passages(tree);
    const std::set<Place> named = named_places(passages, rule);
    const auto pooled = [&](const Place& own) {
        return named.contains(own) ? own : Place{own.first, {}};
    };
    std::map<Place, std::size_t> stops;
    std::map<std::pair<Place, Step>, std::size_t> links;
    for (const auto& [from, to, patients, endings] : passages) {
        const Place place = pooled(to);
        const std::size_t depth = to.first;
        stops[place] += patients;
        if (depth > 1) links[{pooled(from), place.second}] += patients;
        if (endings == 0 || depth == kStepsOfRoutes) continue;
        stops[{depth + 1, {kEnd}}] += endings;
        links[{place, {kEnd}}] += endings;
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
