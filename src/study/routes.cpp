#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <ranges>

#include "study/parts.hpp"

namespace pathsweep::study {
namespace {

/// A patient's features fit in one word.
constexpr std::size_t kMostFeatures = 64;

/// A stay as a path sees it.
std::int32_t place_in_path(const Stay& stay) { return stay.is_tied ? ~stay.stage : stay.stage; }

auto steps_of(std::span<const Stay> stays) {
    return stays | std::views::filter([](const Stay& stay) { return !stay.is_resumed; }) |
           std::views::transform(place_in_path);
}

/// Lets a record stand for its path in a hash table, so that no path is copied.
struct SamePath {
    const Stays* stays;

    std::size_t operator()(Index record) const {
        std::size_t hash = 0;
        for (const std::int32_t place : steps_of(stays->of(record)))
            boost::hash_combine(hash, place);
        return hash;
    }
    bool operator()(Index one, Index other) const {
        return std::ranges::equal(steps_of(stays->of(one)), steps_of(stays->of(other)));
    }
};

/// Counts each patient once for each item. One patient's turns must come together.
class Counter {
public:
    /// Items (0, 0) to (`known` - 1, 0) get those places.
    Counter(Tallies& tallies, std::size_t groups, Index known = 0) : tallies_(tallies) {
        tallies.groups = groups;
        for (Index item = 0; item < known; ++item) append({item, 0});
    }

    std::size_t place_of(Index first, Index second) {
        const auto key =
            static_cast<std::uint64_t>(first) << 32 | static_cast<std::uint32_t>(second);
        const auto [entry, is_new] = places_.try_emplace(key, last_.size());
        if (is_new) append({first, second});
        return entry->second;
    }

    void add(std::size_t item, Index patient, Index group) {
        if (std::exchange(last_[item], patient) == patient) return;
        ++tallies_.counts[item * tallies_.groups];
        if (group > 0) ++tallies_.counts[item * tallies_.groups + group];
    }

private:
    void append(std::pair<Index, Index> item) {
        tallies_.items.push_back(item);
        tallies_.counts.resize(tallies_.counts.size() + tallies_.groups);
        last_.push_back(kNone);
    }

    Tallies& tallies_;
    boost::unordered_flat_map<std::uint64_t, std::uint32_t> places_;
    std::vector<Index> last_;
};

/// Calls visit(step, stay, the stays of the step before) for each stay that is part of the path.
template <class Visit>
void walk(std::span<const Stay> stays, const Visit& visit) {
    std::span<const Stay> before;
    std::size_t first = 0;
    int step = 0;
    for (std::size_t at = 0; at < stays.size(); ++at) {
        if (stays[at].is_resumed) continue;
        if (at > 0 && !stays[at].is_tied) {
            before = stays.subspan(first, at - first);
            first = at;
            ++step;
        }
        visit(step, stays[at], before);
    }
}

/// Those that divide the cohort most evenly. What all or none have tells no groups apart.
std::vector<Feature> choose_features(const Routes& routes, std::size_t patients) {
    std::vector<Feature> features;
    const auto minority = [&](const Feature& feature) {
        const std::size_t with = routes.of(feature.measure).patients(feature.item);
        return std::min(with, patients - with);
    };
    for (const Measure measure : {Measure::reach, Measure::branch, Measure::path}) {
        for (std::size_t item = 0; item < routes.of(measure).items.size(); ++item) {
            if (minority({measure, item}) > 1) features.push_back({measure, item});
        }
    }
    std::ranges::stable_sort(features, std::greater(), minority);
    features.resize(std::min(features.size(), kMostFeatures));
    return features;
}

void count_pairs(const cohort::People& people, const Stays& stays, const Groups& groups,
                 Counter& branches, Routes& routes) {
    constexpr std::size_t kBits = 64;
    const std::size_t features = routes.features.size();
    std::array<std::vector<std::uint64_t>, 3> bits;
    for (const Measure measure : {Measure::reach, Measure::branch, Measure::path}) {
        bits[static_cast<int>(measure)].resize(routes.of(measure).items.size());
    }
    for (std::size_t at = 0; at < features; ++at) {
        const auto [measure, item] = routes.features[at];
        bits[static_cast<int>(measure)][item] = std::uint64_t{1} << at;
    }
    const auto& [of_stage, of_branch, of_path] = bits;
    routes.together.assign(features, std::vector<std::size_t>(features));
    // A word holds one feature of 64 patients, so that a pair takes one AND for all of them.
    for (std::size_t first = 0; first < people.ids.size(); first += kBits) {
        std::array<std::uint64_t, kMostFeatures> holders{};
        for (std::size_t patient = first; patient < std::min(first + kBits, people.ids.size());
             ++patient) {
            if (groups.of_patient[patient] == 0) continue;
            const auto [begin, end] =
                std::pair(people.records[patient], people.records[patient + 1]);
            std::uint64_t own = begin == end ? of_path.back() : 0;
            for (std::size_t record = begin; record < end; ++record) {
                own |= of_path[routes.path_of_record[record]];
                walk(stays.of(record), [&](int, const Stay& stay, std::span<const Stay> before) {
                    own |= of_stage[stay.stage];
                    for (const Stay& from : before) {
                        own |= of_branch[branches.place_of(from.stage, stay.stage)];
                    }
                });
            }
            for (; own != 0; own &= own - 1) {
                holders[std::countr_zero(own)] |= std::uint64_t{1} << (patient - first);
            }
        }
        for (std::size_t one = 0; one < features; ++one) {
            for (std::size_t other = 0; other <= one; ++other) {
                routes.together[other][one] = routes.together[one][other] +=
                    std::popcount(holders[one] & holders[other]);
            }
        }
    }
}

}  // namespace

void number_paths(const cohort::People& people, const Stays& stays, Routes& routes) {
    const SamePath same{&stays};
    const Index records = std::ssize(stays.offsets) - 1;
    // The table never grows, since growing would hash every path again.
    boost::unordered_flat_map<Index, Index, SamePath, SamePath> numbers(records, same, same);
    for (Index record = 0; record < records; ++record) {
        const auto [entry, is_new] = numbers.try_emplace(record, routes.examples.size());
        if (is_new) routes.examples.push_back(record);
        routes.path_of_record.push_back(entry->second);
    }
    // The empty path, if anybody has it, is the last.
    if (std::ranges::adjacent_find(people.records) != people.records.end()) {
        routes.examples.push_back(kNone);
    }
}

void count_routes(const cohort::People& people, const Stays& stays, const Groups& groups,
                  bool by_group, int stages, Routes& routes) {
    const std::size_t columns = by_group ? groups.sizes.size() : 1;
    Counter paths(routes.paths, columns, routes.examples.size());
    Counter reach(routes.reach, columns, stages);
    Counter with_lines(routes.with_lines, columns, kMostLines);
    Counter branches(routes.branches, columns);
    Counter lines(routes.lines, columns);
    for (Index patient = 0; patient < std::ssize(people.ids); ++patient) {
        const Index group = by_group ? groups.of_patient[patient] : 0;
        const auto [begin, end] = std::pair(people.records[patient], people.records[patient + 1]);
        if (begin == end) paths.add(routes.examples.size() - 1, patient, group);
        for (std::size_t record = begin; record < end; ++record) {
            paths.add(routes.path_of_record[record], patient, group);
            walk(stays.of(record), [&](int step, const Stay& stay, std::span<const Stay> before) {
                reach.add(stay.stage, patient, group);
                for (const Stay& from : before) {
                    branches.add(branches.place_of(from.stage, stay.stage), patient, group);
                }
                if (step >= kMostLines) return;
                with_lines.add(step, patient, group);
                lines.add(lines.place_of(step, stay.stage), patient, group);
            });
        }
    }
    if (columns < 3) return;
    routes.features = choose_features(routes, people.ids.size());
    count_pairs(people, stays, groups, branches, routes);
}

}  // namespace pathsweep::study
