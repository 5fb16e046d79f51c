#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "inference/codes.hpp"
#include "inference/findings.hpp"
#include "inference/guidance.hpp"
#include "inference/value_names.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/core/parallel.hpp"
#include "pathsweep/core/random.hpp"
#include "pathsweep/inference/fitting.hpp"
#include "pathsweep/inference/inference.hpp"
#include "pathsweep/metrics/scores.hpp"

namespace pathsweep::inference {
namespace {

constexpr double kCheckedShare = 0.75;

methods::Context context_of(const Options& options, int threads) {
    return {.seed = static_cast<std::uint64_t>(options.seed),
            .stage_count = options.stages > 0 ? std::optional(options.stages) : std::nullopt,
            .threads = threads,
            .device = options.device};
}

std::vector<Check> check_other_seeds(const EventLog& events, const Labels& stages,
                                     const Options& options, const Guide& guide,
                                     const Control& control) {
    if (options.checks == 0) return {};
    control.report("fitting again, to see how firm the stages are");
    // One GPU trains one fit at a time.
    const int together = options.device.gpu ? 1 : std::min(options.checks, control.threads);
    std::vector<Check> checks(options.checks);
    parallel_for(checks.size(), together, [&](std::size_t index) {
        methods::Context context = context_of(options, std::max(control.threads / together, 1));
        context.seed = derive_seed(context.seed, "check", index);
        context.guide = &guide;
        context.patient_share = kCheckedShare;
        context.progress = [&](double /*done*/) { control.throw_if_cancelled(); };
        context.stop = control.stop;
        Fitting again(events, {});
        again.fit(*options.method, context);
        const Labels other = again.stages(*options.method).labels;
        checks[index] = {.stages = stage_count(other),
                         .ami = metrics::ami(stages, other),
                         .overlaps = metrics::best_overlaps(stages, other)};
    });
    return checks;
}

/// With their groups of the result's stages in place of the method's own labels.
std::vector<Level> levels_of_stages(std::vector<Level> levels, const methods::StageKey& key) {
    for (Level& level : levels) {
        if (level.groups.empty()) continue;
        Labels groups(key.stage_count);
        for (std::size_t label = 0; label < key.stages.size(); ++label) {
            if (key.stages[label] < key.stage_count)
                groups[key.stages[label]] = level.groups[label];
        }
        level.groups = std::move(groups);
    }
    return levels;
}

methods::Fit apply(const model::Model& model, const EventLog& events, const Options& options,
                   int threads) {
    const std::string& own_version = options.method->traits().version;
    if (::strverscmp(model.method_version.c_str(), own_version.c_str()) > 0) {
        throw InputError(
            "",
            fmt::format("the model is from version {:?} of {}, and this build has {:?}",
                        model.method_version, options.method_name, own_version),
            "use a newer pathsweep");
    }
    methods::Context context = context_of(options, threads);
    context.model_version = model.method_version;
    try {
        return options.method->apply(model.parameters, events, context);
    } catch (const std::out_of_range&) {
        // A file of format 1 has no checksum that would have shown this earlier.
        throw InputError("", "the model is damaged: it lacks some of the method's parameters",
                         "restore it from a copy, or run 'pathsweep infer' again");
    }
}

}  // namespace

model::Model make_model(methods::Fit& fit, const EventLog& events, const Labels& stages,
                        const Options& options) {
    model::Model model{.settings = options.model_settings,
                       .method_version = options.method->traits().version,
                       .parameters = std::move(fit.model),
                       .stage_key = methods::make_stage_key(fit.output, stages)};
    for (const CategoricalVariable& variable : events.categorical) {
        model.variables.push_back(variable.name);
        model.vocabularies.push_back(variable.vocabulary);
    }
    for (const NumericVariable& variable : events.numeric) {
        model.numeric_variables.push_back(variable.name);
    }
    model.names.resize(model.stage_key.stage_count);
    return model;
}

void require_enough_events(const EventLog& events, const Options& options) {
    if (std::cmp_greater(options.stages, events.event_count())) {
        throw InputError("--stages", fmt::format("there are fewer than {} events", options.stages),
                         "ask for fewer stages");
    }
}

Result fit(const EventLog& events, const Options& options, const Control& control) {
    const methods::Method& method = *options.method;
    require_enough_events(events, options);
    if (takes_codes_as_stages(*options.method)) {
        Result result = stages_from_codes(events, options, {}, control.threads);
        methods::Fit own{.output = Labels(result.pathway.stage_count)};
        Labels& each = std::get<Labels>(own.output);
        std::iota(each.begin(), each.end(), 0);
        result.model = make_model(own, events, each, options);
        return result;
    }
    const Guidance guidance = read_guidance(events, options);
    const Renaming renaming(options.names);
    const std::string step = "fitting " + options.method_name;
    control.report(step);
    methods::Context context = context_of(options, control.threads);
    context.progress = [&](double done) { control.report(step, done); };
    context.stop = control.stop;
    context.guide = &guidance.guide;
    Fitting fitting(events, {});
    fitting.fit(method, context);
    if (std::holds_alternative<Matrix>(fitting.method_fit().output)) control.report("clustering");

    Result result{.stages = fitting.stages(method).labels,
                  .edge_rule = options.graph.for_method(method.traits().edge_rule)};
    control.throw_if_cancelled();
    result.pathway = fitting.pathway(method, result.stages, options.graph);
    {
        // The method's output is freed before the checks make their own.
        methods::Fit own = std::move(fitting).method_fit();
        result.model = make_model(own, events, result.stages, options);
        result.probabilities = std::move(own.probabilities);
        result.levels = levels_of_stages(std::move(own.levels), result.model.stage_key);
    }
    if (options.stages > 0 && result.pathway.stage_count != options.stages) {
        result.notes.push_back(fmt::format("{} stages were asked for, and the method found {}.",
                                           options.stages, result.pathway.stage_count));
    }
    result.checks = check_other_seeds(events, result.stages, options, guidance.guide, control);
    apply_guidance(guidance, result);
    name_by_values(events, result);
    renaming.apply(events, result);
    add_findings(events, result);
    return result;
}

Result label(const model::Model& model, const EventLog& events, const Options& options,
             const Control& control) {
    control.throw_if_cancelled();
    if (takes_codes_as_stages(*options.method)) {
        return stages_from_codes(events, options, model.names, control.threads);
    }
    EventLog recoded = events;
    Result result{.edge_rule = options.graph.for_method(options.method->traits().edge_rule),
                  .names = model.names,
                  .unseen = model::recode(model, recoded),
                  .notes = {"The stages and their names come from a model fitted earlier."}};
    methods::Fit own = apply(model, recoded, options, control.threads);
    control.throw_if_cancelled();
    result.stages = model.stage_key.stages_of(own.output, control.threads);
    result.probabilities = std::move(own.probabilities);
    result.pathway = graph::infer_pathway(events, result.stages, result.edge_rule);
    result.pathway.stage_count = std::max(result.pathway.stage_count, model.stage_key.stage_count);
    Renaming(options.names).apply(events, result);
    add_findings(events, result);
    return result;
}

}  // namespace pathsweep::inference
