#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pathsweep/automata/study.hpp"
#include "pathsweep/graph/graph.hpp"
#include "pathsweep/methods/method.hpp"
#include "pathsweep/sweep/sweep.hpp"
#include "sweep/plan/identity.hpp"
#include "sweep/plan/source.hpp"

// A job's tasks. Keys fall into four independent parts (data, method, the rest, the seed), so each
// variant of a part is checked once, and a task is four numbers.
namespace pathsweep::sweep {

struct DataVariant : Variant {
    SourceOptions source;
    const Input* input = nullptr;  ///< null for synthetic records

    [[nodiscard]] bool is_labelled() const { return input != nullptr && has_truth(); }
    [[nodiscard]] bool has_truth() const {
        return input == nullptr || !input->truth.stages.empty();
    }
};

struct MethodVariant : Variant {
    std::string label;
    /// One of these two is set. An automaton gives no stages, and has scores of its own.
    std::unique_ptr<methods::Method> method;
    std::optional<automata::Options> automaton;
    methods::Traits traits;  ///< of either
    std::uint32_t kind = 0;  ///< the scheduler's: one for each bundle key, or else for each label
};

/// How training is laid out on ranks. It is the same for the whole job, and no part of an id.
struct Layout {
    int ranks_per_task = 1;
    int models_per_pass = 0;  ///< 0 leaves it to the device
    double checkpoint_seconds = 120;

    bool operator==(const Layout&) const = default;
};

struct RunVariant : Variant {
    bool stage_count_given = false;
    double held_out = 0.2;
    bool reversed_truth = false;
    bool keep_embeddings = false;
    Layout layout;
    graph::Options graph;  ///< its rule is never automatic
    /// The identity for a method whose own edge rule this is, since ids spell that as
    /// "auto" (docs/store.md).
    std::string identity_under_own_rule;
    std::vector<double> reference_frequencies;
};

struct Task {
    std::uint32_t data = 0;
    std::uint32_t method = 0;
    std::uint32_t run = 0;
    std::int64_t seed = 0;
};

struct Plan {
    store::Job job;
    std::vector<DataVariant> data;
    std::vector<MethodVariant> methods;
    std::vector<RunVariant> runs;
    std::vector<std::int64_t> seeds;
    std::vector<const methods::Training*> kinds;  ///< null for a kind that does not train by steps

    [[nodiscard]] const Layout& layout() const { return runs.front().layout; }

    /// Every combination is a task. Row by row, the run changes fastest, then the method and seed.
    [[nodiscard]] std::size_t task_count() const {
        return data.size() * seeds.size() * methods.size() * runs.size();
    }
    [[nodiscard]] Task task(std::size_t row) const;
    /// The first row with the id of this one, and the first with its fit_id.
    [[nodiscard]] std::size_t first_with_id(std::size_t row) const {
        return first_row_with(row, &Variant::first_with_identity);
    }
    [[nodiscard]] std::size_t first_with_fit(std::size_t row) const {
        return first_row_with(row, &Variant::first_with_fit);
    }
    [[nodiscard]] std::size_t first_row_with(std::size_t row, std::uint32_t Variant::* first) const;

    /// What the method's random choices start from.
    [[nodiscard]] std::uint64_t method_seed(const Task& task) const;

    [[nodiscard]] std::string id(const Task& task) const;
    /// Equal for tasks that can share one fit.
    [[nodiscard]] std::string fit_id(const Task& task) const;
    /// Equal on two ranks only if they have the same tasks in the same order.
    [[nodiscard]] std::string fingerprint() const;
    /// For the whole fit, even where tasks share it.
    [[nodiscard]] double estimated_seconds(const Task& task) const;

    /// A row for each task: its id, its settings, and what else is known before it runs.
    [[nodiscard]] store::Table table() const;
};

/// Throws one InputError with every distinct problem. Real records are read into `inputs` unless
/// they are there already; the plan points into it.
[[nodiscard]] Plan make_plan(const Request& request, Inputs& inputs);

}  // namespace pathsweep::sweep
