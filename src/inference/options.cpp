#include <fmt/format.h>

#include "pathsweep/inference/inference.hpp"
#include "pathsweep/methods/catalogue.hpp"

namespace pathsweep::inference {

Options bind_options(options::Binder& root) {
    Options chosen;
    options::Binder method = root.section("method");
    chosen.method = methods::bind_method(method, chosen.method_name);
    if (const options::Setting* name = method.given("name"))
        chosen.method_name = to_text(name->value);
    if (chosen.method->traits().needs_generator) {
        method.reject("name", chosen.method_name + " needs the generator of synthetic records",
                      "use it in a sweep, or choose another method");
    }
    root.add("stages", chosen.stages, "The number of stages; left out, the method chooses");
    if (root.given("stages") != nullptr && chosen.stages < 1) {
        root.reject("stages", fmt::format("there cannot be {} stages", chosen.stages),
                    "give 1 or more, or leave it out for the method to choose");
    }
    root.add("seed", chosen.seed, "Fixes every random choice").at_least(0);
    chosen.checks = chosen.method->traits().usual_checks;
    root.add("checks", chosen.checks, "Further fits with other seeds, compared with the first")
        .at_least(0)
        .at_most(100);
    options::Binder graph_section = root.section("graph");
    graph::declare(graph_section, chosen.graph);
    chosen.model_settings = model::kept_settings(root.declarations());
    return chosen;
}

Options make_options(const options::Settings& given) {
    options::Binder binder(given);
    Options chosen = bind_options(binder);
    binder.finish();
    return chosen;
}

}  // namespace pathsweep::inference
