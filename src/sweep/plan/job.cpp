// Reads a job file into a Plan.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <map>
#include <set>

#include "pathsweep/core/digest.hpp"
#include "pathsweep/methods/catalogue.hpp"
#include "pathsweep/metrics/codes.hpp"
#include "pathsweep/store/bytes.hpp"
#include "pathsweep/tables/published.hpp"
#include "pathsweep/tables/tables.hpp"
#include "sweep/plan/grid.hpp"
#include "sweep/plan/keys.hpp"
#include "sweep/plan/plan.hpp"
#include "sweep/task/automaton.hpp"

namespace pathsweep::sweep {
namespace {

using options::Binder;
using options::Declaration;
using options::Settings;

/// Part of every id. Change it when a generator, clustering, graph inference or a score changes.
constexpr std::string_view kRunnerVersion = "1";

/// Methods that learn nothing, with their labels. A score means little until it is above theirs.
constexpr std::array<std::pair<const char*, const char*>, 2> kFloors{
    {{"codes", "each code a stage"}, {"slices", "equal slices"}}};

std::vector<Declaration> with_rule(std::vector<Declaration> declared, const std::string& rule) {
    std::ranges::find(declared, "graph.rule", &Declaration::key)->value = {rule};
    return declared;
}

/// Records the edge rule that is used, in the place of "auto".
/// Returns the declarations with that rule.
std::vector<Declaration> resolve_run(RunVariant& run, const std::vector<Declaration>& declared,
                                     bool has_threshold) {
    const auto under = [&](Variant& variant, const std::vector<Declaration>& keys) {
        resolve(variant, keys, kRunnerVersion,
                {"graph.", "reference.", "run.reversed_truth", "run.keep_embeddings"});
    };
    const bool by_evidence = run.graph.rule == graph::Rule::evidence;
    std::vector<Declaration> settled = by_evidence ? with_rule(declared, "evidence") : declared;
    under(run, settled);
    Variant as_own;
    under(as_own, with_rule(declared, "auto"));
    run.identity_under_own_rule = has_threshold ? run.identity : as_own.identity;
    return settled;
}

/// Where the key that decides which others exist is an axis, each may suit only some of its values.
std::set<std::string> keys_if_swept(const Grid& grid, const std::string& chooser) {
    return grid.axes.contains(chooser) ? grid.keys() : std::set<std::string>();
}

/// A program takes any parameter, so one that some [[method]] names belongs to those that do.
Grid without_others_parameters(Grid shared, const std::vector<Settings>& blocks, std::size_t own) {
    for (const std::string& key : shared.keys()) {
        const auto has_it = [&](const Settings& block) { return block.contains(key); };
        if (key.starts_with("method.params.") && !has_it(blocks[own]) &&
            std::ranges::any_of(blocks, has_it)) {
            (void)shared.extract(key);
        }
    }
    return shared;
}

template <class Part>
void find_equals(std::vector<Part>& variants) {
    std::map<std::string_view, std::uint32_t> identities;
    std::map<std::string_view, std::uint32_t> fits;
    for (std::uint32_t index = 0; index < variants.size(); ++index) {
        Variant& variant = variants[index];
        variant.first_with_identity = identities.emplace(variant.identity, index).first->second;
        variant.first_with_fit = fits.emplace(variant.fit_identity, index).first->second;
    }
}

class JobReader {
public:
    JobReader(const Request& request, Inputs& inputs) : request_(request), inputs_(inputs) {}

    Plan read() {
        plan_.job.file = request_.job.string();
        plan_.job.directory = std::filesystem::current_path();
        plan_.job.text = read_file(source());
        for (const auto& [key, setting] : request_.overrides) {
            plan_.job.overrides.push_back(
                fmt::format("{}={}", key, setting.spelling.value_or(to_text(setting.value))));
        }
        options::JobFile file = read_settings();
        Grid grid = make_grid(std::move(file.settings), request_.overrides, problems_);
        for (const auto& axis : grid.axes) plan_.job.axes.push_back(axis.first);

        read_seeds(grid.extract("seed"));
        read_table_keys(grid.extract("table"));
        Grid of_data = grid.extract("data");
        for (const char* section : {"cohort", "study"}) {
            Grid part = grid.extract(section);
            of_data.fixed.merge(part.fixed);
            of_data.axes.merge(part.axes);
        }
        read_data(of_data);
        read_methods(std::move(file.methods), grid.extract("method"));
        add_floors();
        read_runs(grid);
        check_truth_is_there();
        problems_.throw_if_any();
        sort_into_kinds();
        refuse_if_too_many(1.0 * plan_.data.size() * plan_.seeds.size() * plan_.methods.size() *
                           plan_.runs.size());
        find_equals(plan_.data);
        find_equals(plan_.methods);
        find_equals(plan_.runs);
        return std::move(plan_);
    }

private:
    [[nodiscard]] const std::filesystem::path& source() const {
        return request_.job_copy.empty() ? request_.job : request_.job_copy;
    }

    [[nodiscard]] options::JobFile read_settings() const {
        options::JobFile file = options::read_job_file(source());
        const auto start_paths_from_job = [&](Settings& settings) {
            for (auto& entry : settings) entry.second.directory = request_.job.parent_path();
        };
        start_paths_from_job(file.settings);
        std::ranges::for_each(file.methods, start_paths_from_job);
        return file;
    }

    template <class Declare>
    void bind_each(const Grid& grid, const Declare& declare) {
        grid.for_each([&](Settings settings) {
            Binder binder(std::move(settings));
            problems_.attempt([&] { declare(binder); });
        });
    }

    void read_seeds(const Grid& grid) {
        boost::unordered_flat_set<std::int64_t> seen;
        bind_each(grid, [&](Binder& binder) {
            const std::int64_t seed = declare_seed(binder);
            binder.finish();
            if (seen.insert(seed).second) plan_.seeds.push_back(seed);
        });
    }

    void read_table_keys(const Grid& grid) {
        bind_each(grid, [&](Binder& binder) {
            const TableKeys keys = declare_table(binder);
            binder.finish();
            wants_floors_ = keys.floors;
            plan_.job.tune_on = keys.tune_on;
            plan_.job.tune_score = keys.tune_score;
            for (const std::string& condition : keys.tune_on)
                tables::check_tuning_condition(condition);
#ifndef PATHSWEEP_SYNTHETIC_ONLY  // it reads no CSV, but must run the jobs that name such a file
            if (!keys.published.empty())
                plan_.job.published = tables::read_published(keys.published);
#endif
        });
    }

    const Input& input_for(const SourceOptions& source, const std::string& key) {
        if (source.kind != SourceKind::encounters) plan_.job.access = Access::owner_only;
        if (!inputs_.contains(key))
            inputs_[key] = read_input(source, request_.threads, request_.say);
        return inputs_[key];
    }

    std::vector<Declaration> noted(Variant& variant, std::vector<Declaration> declared) const {
        if (request_.keeps_declarations) variant.declared = declared;
        return declared;
    }

    /// Values that differ may resolve alike, as when a method lacks the key of an axis.
    bool is_new(const Variant& variant) {
        store::ByteWriter key;
        for (const auto& [name, cell] : variant.settings) key(name, cell);
        return seen_variants_.insert(digest(key.bytes)).second;
    }

    void read_data(const Grid& grid) {
        LenientBinding binding;
        const std::set<std::string> optional = keys_if_swept(grid, "data.source");
        grid.for_each([&](Settings settings) {
            problems_.attempt([&] {
                DataVariant data;
                const auto declare_data = [&](Binder& binder) {
                    Binder section = binder.section("data");
                    declare(section, data.source = {});
                    declare_design(binder, data.source);
                };
                resolve(data,
                        noted(data, binding.bind(std::move(settings), optional, declare_data)), "");
                if (!is_new(data)) return;
                if (data.source.kind != SourceKind::synthetic) {
                    data.input = &input_for(data.source, data.identity);
                    data.identity = data.fit_identity = data.input->digest;
                }
                plan_.data.push_back(std::move(data));
            });
        });
        binding.report_unused("sources", problems_);
    }

    /// Methods without labels are told apart as "lda", "lda-2", and so on.
    std::string choose_label(std::size_t block, const Settings& settings, const std::string& own) {
        const std::string name = to_text(settings.at("method.name").value);
        const std::string owner = fmt::format("{} {}", block, name);
        std::string label = own.empty() ? name : own;
        for (int number = 2; label_owners_.emplace(label, owner).first->second != owner; ++number) {
            if (!own.empty()) {
                throw InputError(settings.at("method.label").place + ": method.label",
                                 fmt::format("two methods are called \"{}\"", own),
                                 "give each its own label");
            }
            label = fmt::format("{}-{}", name, number);
        }
        return label;
    }

    void read_methods(std::vector<Settings> blocks, const Grid& shared) {
        if (blocks.empty() && !shared.keys().contains("method.name")) {
            problems_.add({plan_.job.file, "this job has no method",
                           "add a [[method]] with a name, such as name = \"hmm\""});
            return;
        }
        if (blocks.empty()) blocks.emplace_back();
        LenientBinding binding;
        for (std::size_t block = 0; block < blocks.size(); ++block) {
            Grid grid = without_others_parameters(shared, blocks, block);
            grid.fixed.insert(blocks[block].begin(), blocks[block].end());
            std::set<std::string> optional = keys_if_swept(grid, "method.name");
            optional.merge(shared.keys());
            grid.for_each([&](const Settings& settings) {
                problems_.attempt([&] {
                    MethodVariant method;
                    const auto declare_method = [&](Binder& binder) {
                        Binder section = binder.section("method");
                        bind_variant(section, method);
                        declare_label(section, method.label);
                    };
                    auto declared = binding.bind(settings, optional, declare_method);
                    resolve(method, noted(method, std::move(declared)), method.traits.version,
                            {"method.cluster."});
                    if (!is_new(method)) return;
                    method.label = choose_label(block, settings, method.label);
                    plan_.job.files.merge(method.traits.files);
                    method.traits.files.clear();
                    plan_.methods.push_back(std::move(method));
                });
            });
        }
        binding.report_unused("methods", problems_);
    }

    void add_floors() {
        const auto gives_stages = [](const MethodVariant& variant) { return !variant.automaton; };
        if (!wants_floors_ || std::ranges::none_of(plan_.data, &DataVariant::is_labelled) ||
            std::ranges::none_of(plan_.methods, gives_stages)) {
            return;
        }
        for (const auto& [name, label] : kFloors) {
            if (std::ranges::count(methods::method_names(), name) == 0) continue;
            MethodVariant floor;
            Binder binder = Binder().section("method");
            bind_variant(binder, floor, name);
            declare_label(binder, floor.label = label);
            resolve(floor, noted(floor, binder.declarations()), floor.traits.version,
                    {"method.cluster."});
            if (std::ranges::count(plan_.methods, floor.identity, &Variant::identity) == 0 &&
                !label_owners_.contains(label)) {
                plan_.methods.push_back(std::move(floor));
            }
        }
    }

    void read_runs(const Grid& grid) {
        const std::set<std::string> keys = grid.keys();
        const bool has_reference = std::ranges::any_of(
            keys, [](const std::string& key) { return key.starts_with("reference."); });
        bind_each(grid, [&](Binder& binder) {
            RunVariant run;
            SourceOptions reference{.kind = SourceKind::table};
            Binder section = binder.section("reference");
            if (has_reference) declare(section, reference);
            if (reference.kind == SourceKind::synthetic) {
                section.reject("source", "the reference must be real records",
                               "set it to \"table\" or \"mimic\"");
            }
            Variant of_reference;
            resolve(of_reference, binder.declarations(), "");
            declare_run(binder, run);
            const std::vector<Declaration> declared = binder.declarations();
            declare_seed(binder);  // so that a misspelling of it gets its hint
            binder.finish();
            (void)noted(run,
                        resolve_run(run, declared, binder.given("graph.threshold") != nullptr));
            if (!is_new(run)) return;
            if (!plan_.runs.empty() && run.layout != plan_.layout()) {
                throw InputError(plan_.job.file + ": sweep",
                                 "run.ranks_per_task, run.models_per_pass and "
                                 "run.checkpoint_seconds make no new task, so they are no axes",
                                 "to compare their values, run each into a store of its own");
            }
            if (has_reference) {
                const Input& input = input_for(reference, of_reference.identity);
                run.reference_frequencies = metrics::rank_frequencies(input.events.categorical[0]);
                run.identity += input.digest;
                run.identity_under_own_rule += input.digest;
            }
            if (run.stage_count_given) {
                stage_count_place_ = binder.given("run.stage_count")->place + ": run.stage_count";
            }
            plan_.runs.push_back(std::move(run));
        });
    }

    void check_truth_is_there() {
        if (!stage_count_place_.empty() &&
            !std::ranges::all_of(plan_.data, &DataVariant::has_truth)) {
            problems_.add(
                {stage_count_place_, "\"given\" needs a truth, and these records have none",
                 "set it to \"unknown\", or name a truth in data.truth_column or data.truth"});
        }
        if (std::ranges::none_of(plan_.data, &DataVariant::input)) return;
        for (const MethodVariant& variant : plan_.methods) {
            if (!variant.traits.needs_generator) continue;
            problems_.add({plan_.job.file,
                           fmt::format("the method {} needs synthetic records", variant.label),
                           "remove it, or set data.source = \"synthetic\""});
        }
    }

    void sort_into_kinds() {
        std::map<std::pair<bool, std::string>, std::uint32_t> kinds;
        for (MethodVariant& variant : plan_.methods) {
            const methods::Training* training = variant.traits.training;
            const std::string name = training != nullptr ? training->bundle_key() : variant.label;
            const auto [kind, is_unseen] =
                kinds.emplace(std::pair(training != nullptr, name), kinds.size());
            if (is_unseen) plan_.kinds.push_back(training);
            variant.kind = kind->second;
        }
    }

    const Request& request_;
    Inputs& inputs_;
    Plan plan_;
    Problems problems_;
    boost::unordered_flat_set<std::string> seen_variants_;
    std::map<std::string, std::string> label_owners_;
    std::string stage_count_place_;
    bool wants_floors_ = true;
};

}  // namespace

Plan make_plan(const Request& request, Inputs& inputs) { return JobReader(request, inputs).read(); }

}  // namespace pathsweep::sweep
