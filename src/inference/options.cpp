#include <fmt/format.h>

#include "pathsweep/inference/inference.hpp"
#include "pathsweep/methods/catalogue.hpp"

namespace pathsweep::inference {

void declare_names(options::Binder& root, std::filesystem::path& names) {
    root.add("names", names, "A file of stage,name: renames stages, and joins those with one name");
}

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
    root.add("pin", chosen.pin, "A file of code,stage: these codes' events get that named stage");
    root.add("examples", chosen.examples, "A file of row,stage: known stages to learn from");
    for (const char* key : {"pin", "examples"}) {
        if (root.given(key) == nullptr) continue;
        if (!chosen.method->traits().takes_guide) {
            root.reject(key, fmt::format("the method {} cannot be guided", chosen.method_name),
                        "use the default method, segment");
        } else if (chosen.stages > 0) {
            root.reject(key, "a guided fit settles its own number of stages",
                        "leave out --stages, and join stages with --names");
        }
    }
    declare_names(root, chosen.names);
    if (!chosen.names.empty() && takes_codes_as_stages(*chosen.method)) {
        root.reject("names", "with the method codes, stages are named by their codes",
                    "rename or join the codes with --mapping");
    }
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
