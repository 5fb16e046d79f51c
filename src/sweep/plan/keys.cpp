#include "sweep/plan/keys.hpp"

#include "pathsweep/methods/catalogue.hpp"
#include "sweep/task/automaton.hpp"

namespace pathsweep::sweep {

using options::Binder;

std::int64_t declare_seed(Binder& binder) {
    std::int64_t seed = 1;
    // A store's numbers are doubles, which are exact up to here.
    binder.add("seed", seed, "Draws the records and starts the method").at_least(0).at_most(9e15);
    return seed;
}

TableKeys declare_table(Binder& binder) {
    TableKeys keys;
    Binder table = binder.section("table");
    table.add("published", keys.published, "A CSV file of figures that `table` prints beside ours");
    table.add("floors", keys.floors,
              "On labelled records, add the methods \"each code a stage\" and \"equal slices\"");
    table.add("tune_on", keys.tune_on,
              "Tables choose each method's settings on these datasets, such as \"seed=1,2\", and "
              "report on the others");
    table.add("tune_score", keys.tune_score,
              "The score that chooses; by default the table's first");
    return keys;
}

void declare_run(Binder& binder, RunVariant& variant) {
    Binder run = binder.section("run");
    run.add_choice("stage_count", variant.stage_count_given, {{"unknown", false}, {"given", true}},
                   "Whether methods may use the true number of stages");
    run.add("held_out", variant.held_out, "Without a truth, the share of patients not fitted on")
        .at_least(0)
        .below(1);
    run.add("reversed_truth", variant.reversed_truth,
            "Also score against the true graph with its edges turned round");
    run.add("keep_embeddings", variant.keep_embeddings, "Store each event's embedding");
    Layout& layout = variant.layout;
    run.add("ranks_per_task", layout.ranks_per_task, "Ranks that train one model together")
        .at_least(1)
        .no_effect_on_result();
    run.add("models_per_pass", layout.models_per_pass,
            "Models trained together; 0 means 1 on a CPU, and as many as suit a GPU")
        .at_least(0)
        .at_most(65'535)
        .no_effect_on_result();
    run.add("checkpoint_seconds", layout.checkpoint_seconds, "Time between a model's checkpoints")
        .above(0)
        .no_effect_on_result();
    Binder graph = binder.section("graph");
    graph::declare(graph, variant.graph);
    // With rules of their own, methods' graphs could not be compared.
    variant.graph = variant.graph.for_method(graph::Rule::evidence);
}

void declare_label(Binder& method, std::string& label) {
    method.add("label", label, "The method's name in tables").no_effect_on_result();
}

void declare_keys(Binder& binder) {
    declare_seed(binder);
    SourceOptions source;
    Binder data = binder.section("data");
    declare(data, source);
    declare_design(binder, source);
    Binder method = binder.section("method");
    MethodVariant variant;
    bind_variant(method, variant, methods::method_names().front());
    declare_label(method, variant.label);
    RunVariant run;
    declare_run(binder, run);
    declare_table(binder);
}

}  // namespace pathsweep::sweep
