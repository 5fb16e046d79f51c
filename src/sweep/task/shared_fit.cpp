#include "sweep/task/shared_fit.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <map>

#include "pathsweep/core/random.hpp"
#include "pathsweep/core/stopwatch.hpp"
#include "pathsweep/metrics/codes.hpp"
#include "pathsweep/metrics/scores.hpp"
#include "sweep/task/findings.hpp"

namespace pathsweep::sweep {
namespace {

using store::Array;
using store::Result;

template <class T, class Range>
Array array_of(const Range& values) {
    return {std::vector<T>(values.begin(), values.end())};
}

Array array_of(Matrix matrix) {
    return {std::move(matrix.values), static_cast<std::int64_t>(matrix.columns)};
}

Array array_of(const Pathway& pathway) {
    std::vector<std::int32_t> ends;
    for (const Edge& edge : pathway.edges) ends.insert(ends.end(), {edge.from, edge.to});
    return {std::move(ends), 2};
}

/// A row for each pair of a stage and a main code that occurs, with its events.
Array count_stage_codes(const EventLog& events, const Labels& stages) {
    const auto& codes = events.categorical[0].codes;
    boost::unordered_flat_map<std::pair<std::int32_t, std::int32_t>, std::int32_t> counts;
    for (std::size_t event = 0; event < codes.size(); ++event) {
        if (codes[event] != kMissingCode) ++counts[{stages[event], codes[event]}];
    }
    std::vector<std::int32_t> rows;
    for (const auto& [pair, count] : std::map(counts.begin(), counts.end())) {
        rows.insert(rows.end(), {pair.first, pair.second, count});
    }
    return {std::move(rows), 3};
}

/// The bytes of each main code and its title, then a zero.
Array spell_codes(const EventLog& events, const Input* input) {
    const std::vector<std::string>& codes = events.categorical[0].vocabulary;
    std::vector<std::int32_t> bytes;
    for (std::size_t code = 0; code < codes.size(); ++code) {
        std::string name = codes[code];
        if (input != nullptr && code < input->titles.size() && !input->titles[code].empty()) {
            name += " " + input->titles[code];
        }
        for (const unsigned char byte : name) bytes.push_back(byte == 0 ? ' ' : byte);
        bytes.push_back(0);
    }
    return {std::move(bytes)};
}

void add_moves(Result& result, const Pathway& moves) {
    std::vector<float> rows;
    double total = 0;
    for (const Edge& move : moves.edges) {
        rows.insert(rows.end(),
                    {1.0F * move.from, 1.0F * move.to, static_cast<float>(move.weight)});
        total += move.weight;
    }
    result.cells["moves"] = total;
    result.arrays["moves"] = {std::move(rows), 3};
}

void add_graph_scores(Result& result, const std::string& prefix, const metrics::Scores& scores) {
    if (std::isnan(scores.ged)) return;
    result.cells[prefix + "ged"] = scores.ged;
    result.cells[prefix + "ged_exact"] = scores.ged_is_exact ? 1.0 : 0.0;
    result.cells[prefix + "ged_norm"] = scores.ged_norm;
    result.cells[prefix + "wlgk"] = scores.wlgk;
}

}  // namespace

SharedFit::SharedFit(const Plan& plan, std::span<const std::uint32_t> tasks, int threads)
    : plan_(plan),
      method_(*plan.methods[plan.task(tasks[0]).method].method),
      task_count_(tasks.size()) {
    const Stopwatch watch;
    const Task task = plan.task(tasks[0]);
    const DataVariant& data = plan.data[task.data];
    const RunVariant& run = plan.runs[task.run];
    if (data.input == nullptr) drawn_ = synthetic::generate(data.source.generator, task.seed);
    events_ = data.input == nullptr ? &drawn_.events : &data.input->events;
    if (data.has_truth()) truth_ = data.input == nullptr ? &drawn_.truth : &data.input->truth;
    frequencies_ = metrics::rank_frequencies(events_->categorical[0]);

    context_ = {.seed = plan.method_seed(task), .threads = threads};
    if (truth_ != nullptr && (run.stage_count_given || method_.traits().always_told_stage_count)) {
        context_.stage_count = truth_->pathway.stage_count;
    }
    if (method_.traits().needs_generator) context_.generator = &drawn_.model;
    fitting_.emplace(*events_, choose_held_out(run.held_out, context_.seed));
    own_fit_seconds_ = watch.seconds();
}

void SharedFit::lend(methods::Workplace workplace, Device device) {
    context_.workplace = std::move(workplace);
    context_.device = device;
}

void SharedFit::fit(Checkpoints* checkpoints, std::function<void(double)> progress) {
    methods::Context context = context_;
    context.checkpoints = checkpoints;
    context.progress = std::move(progress);
    fit_in(context);
}

void SharedFit::adopt(const methods::TrainingOutcome& trained) {
    methods::Context context = context_;
    context.trained = &trained;
    fit_in(context);
}

void SharedFit::fit_in(const methods::Context& context) {
    const Stopwatch watch;
    fitting_->fit(method_, context);
    if (!fitting_->covers_everyone()) {
        // A program must not go on from the checkpoints of its fit to other patients.
        methods::Context again = context_;
        if (!again.workplace.checkpoints.empty()) again.workplace.checkpoints /= ".all-patients";
        refitting_.emplace(*events_, std::vector<std::size_t>()).fit(method_, again);
    }
    add_fit_time(watch.seconds());
}

void SharedFit::add_fit_time(double seconds, std::size_t bundle_size) {
    fit_seconds_ += seconds;
    own_fit_seconds_ += seconds / bundle_size;
}

void SharedFit::evaluate(const Task& task, Result& result) {
    const RunVariant& run = plan_.runs[task.run];
    const Stopwatch own;
    if (clustered_for_ != task.method) cluster(task.method);
    const Stopwatch watch;
    const Pathway pathway =
        labeller().pathway(*plan_.methods[task.method].method, stages_.labels, run.graph);
    describe_records(task, result);
    describe_fit(pathway, result);
    add_moves(result, graph::count_moves(*events_, stages_.labels));
    if (const Input* input = plan_.data[task.data].input; input != nullptr || run.keep_embeddings) {
        result.arrays["stage_codes"] = count_stage_codes(*events_, stages_.labels);
        result.arrays["code_names"] = spell_codes(*events_, input);
    }
    if (run.keep_embeddings) {
        result.arrays["embedding"] = array_of(labeller().embedding());
        result.arrays["codes"] = {events_->categorical[0].codes};
    }
    if (truth_ != nullptr) score_against_truth(run, pathway, result);
    if (const DataVariant& data = plan_.data[task.data]; data.source.design) {
        add_findings(data, staging(task, pathway), result);
    }
    if (likelihood_) result.cells["held_out_likelihood"] = *likelihood_;
    result.cells["fit_seconds"] = fit_seconds_;
    result.cells["cluster_seconds"] = cluster_seconds_;
    result.cells["score_seconds"] = watch.seconds();
    result.cells["seconds"] = fit_seconds_ + cluster_seconds_ + watch.seconds();
    result.cells["own_seconds"] = own_fit_seconds_ / task_count_ + own.seconds();
}

inference::Result SharedFit::staging(const Task& task, const Pathway& pathway) const {
    const graph::Options& rule = plan_.runs[task.run].graph;
    if (inference::takes_codes_as_stages(method_)) {
        // fit() names these stages and finds lines of therapy. The plan owns the method.
        return inference::fit(*events_,
                              {.method = {std::shared_ptr<void>(), &method_}, .graph = rule});
    }
    return {.stages = stages_.labels, .pathway = pathway, .edge_rule = rule};
}

inference::Result SharedFit::outcome(const Task& task, const inference::Options& options) const {
    if (inference::takes_codes_as_stages(method_)) {
        inference::Options with_rule = options;
        with_rule.graph = plan_.runs[task.run].graph;
        return inference::fit(*events_, with_rule);
    }
    inference::Result result =
        staging(task, labeller().pathway(method_, stages_.labels, plan_.runs[task.run].graph));
    const std::vector<std::size_t>& held_out = labeller().held_out();
    Labels fitted;
    for (std::size_t patient = 0; patient < events_->patient_count(); ++patient) {
        if (std::ranges::binary_search(held_out, patient)) continue;
        const auto [begin, end] = events_->record(patient);
        fitted.insert(fitted.end(), result.stages.begin() + begin, result.stages.begin() + end);
    }
    methods::Fit own = labeller().method_fit();
    result.model = inference::make_model(own, *events_, fitted, options);
    if (held_out.empty()) result.probabilities = std::move(own.probabilities);
    return result;
}

std::vector<std::size_t> SharedFit::choose_held_out(double share, std::uint64_t seed) const {
    const std::size_t patients = events_->patient_count();
    if (truth_ != nullptr || share == 0 || patients < 2) return {};
    const auto wanted = std::clamp<std::size_t>(std::lround(share * patients), 1, patients - 1);
    return Random(derive_seed(seed, "held out")).sample(patients, wanted);
}

/// Tasks that differ only in their graph's keys follow each other, and share this too.
void SharedFit::cluster(std::uint32_t method) {
    const Stopwatch watch;
    clustered_for_.reset();
    stages_ = fitting_->stages(*plan_.methods[method].method);
    if (!fitting_->held_out().empty()) {
        likelihood_ =
            metrics::held_out_log_likelihood(*events_, stages_.labels, fitting_->held_out());
    }
    if (refitting_) stages_ = refitting_->stages(*plan_.methods[method].method);
    cluster_seconds_ = watch.seconds();
    clustered_for_ = method;
    const auto tried = stages_.search.extract("labels");
    if (tried.empty() || truth_ == nullptr) return;
    const Matrix& labels = tried.mapped();
    Matrix& amis = stages_.search["ami"] = Matrix(labels.rows, 1);
    for (std::size_t row = 0; row < labels.rows; ++row) {
        const Labels setting(labels.row(row).begin(), labels.row(row).end());
        amis(row, 0) = static_cast<float>(metrics::ami(truth_->stages, setting));
    }
}

void SharedFit::describe_records(const Task& task, Result& result) const {
    result.cells["patients"] = static_cast<double>(events_->patient_count());
    result.cells["events"] = static_cast<double>(events_->event_count());
    result.arrays["record_starts"] =
        array_of<std::int32_t>(std::span(events_->offsets).first(events_->patient_count()));
    result.arrays["code_frequencies"] = array_of<float>(frequencies_);
    if (plan_.data[task.data].input != nullptr) {
        result.arrays["input_rows"] = array_of<std::int32_t>(events_->rows);
    }
    if (const auto& real = plan_.runs[task.run].reference_frequencies; !real.empty()) {
        result.cells["kl"] = metrics::rank_divergence(frequencies_, real);
        result.arrays["reference_frequencies"] = array_of<float>(real);
    }
}

void SharedFit::describe_fit(const Pathway& pathway, Result& result) const {
    std::vector<float> weights;
    weights.reserve(pathway.edges.size());
    for (const Edge& edge : pathway.edges) weights.push_back(static_cast<float>(edge.weight));
    result.cells["stages"] = static_cast<double>(pathway.stage_count);
    result.arrays["labels"] = {stages_.labels};
    result.arrays["edges"] = array_of(pathway);
    result.arrays["edge_weights"] = {std::move(weights)};
    result.arrays["loss"] = {labeller().method_fit().loss_curve};
    for (const auto& [name, column] : stages_.search) {
        result.arrays["search_" + name] = array_of(column);
    }
}

void SharedFit::score_against_truth(const RunVariant& run, const Pathway& pathway,
                                    Result& result) const {
    const metrics::Scores scores = metrics::score(*truth_, stages_.labels, pathway);
    result.cells["ami"] = scores.ami;
    const metrics::MatchedScores matched =
        metrics::matched_scores(truth_->stages, stages_.labels, events_->offsets);
    result.cells["accuracy"] = matched.accuracy;
    result.cells["segment_f1"] = matched.segment_f1;
    result.cells["edit"] = matched.edit;
    if (!std::isnan(scores.edge_f1)) result.cells["edge_f1"] = scores.edge_f1;
    add_graph_scores(result, "", scores);
    if (run.reversed_truth) {
        add_graph_scores(result, "reversed_",
                         metrics::score(metrics::reversed(*truth_), stages_.labels, pathway));
    }
    result.cells["true_stages"] = static_cast<double>(truth_->pathway.stage_count);
    result.arrays["true_labels"] = {truth_->stages};
    if (!truth_->pathway.edges.empty()) result.arrays["true_edges"] = array_of(truth_->pathway);
}

}  // namespace pathsweep::sweep
