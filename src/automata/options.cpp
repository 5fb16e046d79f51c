#include <algorithm>

#include "pathsweep/automata/study.hpp"

namespace pathsweep::automata {
namespace {

using options::Binder;

constexpr std::size_t kMostWindows = 100;

void declare_symbols(Binder& method, cohort::SymbolOptions& symbols) {
    method.add("mapping", symbols.mapping, "A table of code,symbol that groups the raw codes");
    method.add("stages_from", symbols.stages,
               "The folder that infer wrote for these events; its stages become the symbols");
    method.add("all_codes", symbols.all_codes, "Use every column of codes, not only the main one");
    if (!symbols.stages.empty() && (!symbols.mapping.empty() || symbols.all_codes)) {
        method.reject("stages_from", "the symbols cannot come both from stages and from codes",
                      "leave out the stages, or else the mapping and all_codes");
    }
}

void declare_cohort(Binder& method, CohortOptions& cohort) {
    method.add("index", cohort.index, "A code or symbol at which trajectories start");
    method.add("target", cohort.target, "A code or symbol at which trajectories end");
    method.add("require_target", cohort.require_target,
               "Leave out patients who reach no target, as the paper does");
    method.add("exclude", cohort.exclude, "A code or symbol that leaves a patient out");
    method.add("min_gap", cohort.min_gap, "The fewest days from the index to a target").at_least(0);
    method.add_choice("early_target", cohort.exclude_early, {{"pass", false}, {"exclude", true}},
                      "Whether a target inside the gap is passed by or leaves the patient out");
    method.add("history", cohort.history, "Days of record required before the index").at_least(0);
    method
        .add("follow_up", cohort.follow_up,
             "Leave out patients whose record ends sooner after the index; it cuts no trajectory")
        .at_least(0);
    cohort::declare_common(method, cohort);
    method.add("sort_ties", cohort.whole_visits, "Put an encounter's codes in one fixed order");
    method.add("collapse", cohort.collapse, "Collapse repeated encounters and symbols");
    if (cohort.min_gap > 0 && cohort.target.empty()) {
        method.reject("min_gap", "a gap needs a target", "name a target, or leave the gap out");
    }
    if (cohort.history > 0 && cohort.index.empty()) {
        method.reject("history", "a history needs an index code to come before",
                      "name an index code, or leave the history out");
    }
}

void declare_groups(Binder& method, GroupOptions& groups) {
    constexpr const char* kHelp = "The number of groups, or auto; 1 for none";
    const options::Setting* given = method.given("groups");
    if (given != nullptr ? std::holds_alternative<std::string>(given->value.data)
                         : groups.count == 0) {
        std::string automatic = "auto";
        method.add("groups", automatic, kHelp);
        if (automatic != "auto") {
            method.reject("groups", "\"" + automatic + "\" is no number of groups",
                          "give a whole number, or auto");
        }
        groups.count = 0;
    } else {
        method.add("groups", groups.count, kHelp).at_least(1).at_most(kMostGroups);
    }
    method.add("max_groups", groups.max_count, "The most groups that auto may choose")
        .at_least(2)
        .at_most(kMostGroups);
    method.add("windows", groups.windows,
               "The edges of the groups' windows, in days from the index");
    if (groups.windows.size() < 2 || groups.windows.size() > kMostWindows + 1 ||
        std::ranges::adjacent_find(groups.windows, std::greater_equal()) != groups.windows.end()) {
        method.reject("windows", "these are not the edges of 1 to 100 windows",
                      "give rising numbers, as in [-60, -30, 0, 30]");
    }
}

}  // namespace

void declare(Binder& method, Options& options) {
    LearnOptions& learning = options.learning;
    PruneOptions& pruning = options.pruning;
    method.add("classic", options.classic,
               "Angluin's learner: nothing is collapsed, reordered, pruned or grouped");
    if (options.classic) {
        options.cohort.whole_visits = options.cohort.collapse = pruning.enabled = false;
        learning.reorder = learning.merge_duplicates = learning.keep_apart = false;
        options.groups.count = 1;
    }
    method.add("k", learning.k, "The symbols that a state remembers").at_least(0);
    method.add("reorder", learning.reorder, "Reorder the less probable of two swapped paths");
    method
        .add("reorder_span", learning.reorder_span,
             "The most days between two events that change places; 0 is one encounter")
        .at_least(0);
    method.add("merge_duplicates", learning.merge_duplicates,
               "Merge a reordered path with the one that it now duplicates");
    method.add("keep_apart", learning.keep_apart, "Never merge a patient's trajectory into itself");
    method.add("prune", pruning.enabled, "Apply min_patients, min_probability and max_states");
    method.add("min_patients", pruning.min_patients, "Prune transitions of fewer patients")
        .at_least(1);
    method.add("min_probability", pruning.min_probability, "Prune less probable transitions")
        .at_least(0)
        .at_most(1);
    method.add("max_states", pruning.max_states, "Prune to this many states; 0 for no limit")
        .at_least(0);
    for (const char* key : {"min_patients", "min_probability", "max_states"}) {
        if (pruning.enabled || method.given(key) == nullptr || method.given("prune") != nullptr) {
            continue;
        }
        method.reject(key, "the classic learner prunes nothing",
                      "leave it out, or set method.prune=true");
    }
    declare_symbols(method, options.symbols);
    declare_cohort(method, options.cohort);
    declare_groups(method, options.groups);
}

}  // namespace pathsweep::automata
