#include "pathsweep/automata/study.hpp"

#include <fmt/format.h>

#include <utility>

#include "pathsweep/core/parallel.hpp"

namespace pathsweep::automata {
namespace {

std::vector<Part> divide(const Study& study) {
    const std::vector<Trajectory>& trajectories = study.cohort.trajectories;
    const std::size_t named = study.options.cohort.target.size();
    const std::size_t targets = named > 1 ? named : 0;
    std::vector<Part> parts(1);
    for (std::size_t target = 0; target < targets; ++target) {
        parts.push_back({.kind = PartKind::target, .number = target});
    }
    for (std::size_t group = 0; group < study.groups.sizes.size(); ++group) {
        parts.push_back({.kind = PartKind::group, .number = group});
    }
    for (std::size_t at = 0; at < trajectories.size(); ++at) {
        parts.front().members.push_back(at);
        if (targets > 0 && trajectories[at].target != kNone) {
            parts[1 + trajectories[at].target].members.push_back(at);
        }
        if (!study.groups.labels.empty()) {
            parts[1 + targets + study.groups.labels[at]].members.push_back(at);
        }
    }
    std::erase_if(parts, [](const Part& part) { return part.members.empty(); });
    return parts;
}

template <class Use>
auto with_words_of(const Study& study, const Part& part, const Use& use) {
    const Words& all = study.cohort.words;
    return part.kind == PartKind::all ? use(all) : use(subset(all, part.members));
}

}  // namespace

Pruned prune(const Study& study, const Part& part, int fewest) {
    return with_words_of(study, part, [&](const Words& words) {
        return prune(part.learned, words, study.options.pruning, fewest);
    });
}

Study fit(const records::Records& records, const Options& options, std::uint64_t seed,
          const Control& control) {
    const EventLog& events = records.events;
    Study found{.options = options,
                .time_scale = events.time_scale,
                .alphabet = cohort::name_symbols(events, records.labels, options.symbols)};
    found.cohort = spell_cohort(events, found.alphabet, options.cohort, records.observation);
    control.report("grouping the patients");
    found.groups =
        find_groups(events, found.alphabet, found.cohort, options.groups, seed, control.threads);
    found.parts = divide(found);
    control.report("learning the automata");
    parallel_for(found.parts.size(), control.threads, [&](std::size_t at) {
        control.throw_if_cancelled();
        Part& part = found.parts[at];
        with_words_of(found, part,
                      [&](const Words& words) { part.learned = learn(words, options.learning); });
    });

    if (options.symbols.stages.empty() &&
        found.alphabet.of_event.size() < events.categorical.size()) {
        found.notes.emplace_back(
            "Only the first column of codes is used; --set method.all_codes=true takes them all.");
    }
    found.notes.insert(found.notes.end(), found.cohort.notes.begin(), found.cohort.notes.end());
    const int groups = found.groups.sizes.size();
    if (found.cohort.trajectories.size() == 1) {
        found.group_notes.emplace_back(
            "The cohort is a single patient: there is nobody to compare or to group them with.");
    } else if (groups == 0 && options.groups.count != 1) {
        found.group_notes.emplace_back(
            "There are no groups: the patients do not differ in the windows.");
    } else if (groups > 0 && groups < options.groups.count) {
        found.group_notes.push_back(
            fmt::format("{} groups were asked for, but the windows tell only {} apart.",
                        options.groups.count, groups));
    }
    return found;
}

}  // namespace pathsweep::automata
