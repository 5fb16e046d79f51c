#include "sweep/task/automaton.hpp"

#include "pathsweep/automata/evaluation.hpp"
#include "pathsweep/core/digest.hpp"
#include "pathsweep/core/stopwatch.hpp"
#include "pathsweep/methods/catalogue.hpp"
#include "pathsweep/metrics/scores.hpp"
#include "pathsweep/publish/publish.hpp"

namespace pathsweep::sweep {
namespace {

constexpr const char* kName = "automaton";

methods::Traits traits_of(const automata::Options& options) {
    const double curve_seconds = options.groups.count == 0 ? 0.1 : 0;
    methods::Traits traits{
        .seconds = [=](std::size_t events) { return 3e-7 * events + curve_seconds; }};
    // An edit to the mapping reruns its tasks, and a bad mapping stops the job before they start.
    if (!options.symbols.mapping.empty()) (void)cohort::read_mapping(options.symbols.mapping);
    for (const auto& file : files_of(options.symbols)) traits.version += " " + file_digest(file);
    return traits;
}

}  // namespace

void bind_variant(options::Binder& method, MethodVariant& variant, std::string_view default_name) {
    const options::Setting* given = method.given("name");
    if (given == nullptr || to_text(given->value) != kName) {
        variant.method = methods::bind_method(method, default_name);
        variant.traits = variant.method->traits();
        return;
    }
    std::string name = kName;
    method.add("name", name, "Trajectory automata in place of stages");
    automata::declare(method, variant.automaton.emplace());
    variant.traits = traits_of(*variant.automaton);
}

void run_automaton(const Plan& plan, const Task& task, int threads, store::Result& result) {
    const DataVariant& data = plan.data[task.data];
    synthetic::Dataset drawn;
    if (data.input == nullptr) drawn = synthetic::generate(data.source.generator, task.seed);
    const EventLog& events = data.input == nullptr ? drawn.events : data.input->events;
    const Stopwatch watch;
    automata::Evaluation sums;
    try {
        sums = automata::evaluate(events, *plan.methods[task.method].automaton,
                                  plan.runs[task.run].held_out, task.seed, threads);
    } catch (const cohort::UnknownCode& error) {
        throw publish::with_hint(error);
    }

    const auto put = [&](const char* column, double value) { result.cells[column] = value; };
    for (const char* column : {"seconds", "own_seconds"}) put(column, watch.seconds());
    put("patients", events.patient_count());
    put("events", events.event_count());
    put("cohort_patients", sums.patients.size());
    put("groups", stage_count(sums.groups));
    put("states", sums.states);
    put("transitions", sums.transitions);
    put("learned_states", sums.learned_states);
    put("learned_transitions", sums.learned_transitions);
    put("coverage", 1.0 * sums.covered_patients / (sums.patients.size() - sums.held_out));
    put("step_coverage", 1.0 * sums.covered_steps / sums.steps);
    if (sums.held_out > 0) {
        put("acceptance", 1.0 * sums.accepted / sums.held_out);
        put("learned_acceptance", 1.0 * sums.accepted_before_pruning / sums.held_out);
    }
    result.arrays["labels"] = {sums.groups};
    if (data.input == nullptr || data.input->groups.empty()) return;
    Labels planted;
    for (const std::size_t patient : sums.patients) planted.push_back(data.input->groups[patient]);
    put("group_ami", metrics::ami(planted, sums.groups));
}

}  // namespace pathsweep::sweep
