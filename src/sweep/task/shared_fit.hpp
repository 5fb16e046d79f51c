#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "pathsweep/inference/fitting.hpp"
#include "pathsweep/inference/inference.hpp"
#include "pathsweep/store/result.hpp"
#include "sweep/plan/plan.hpp"

namespace pathsweep::sweep {

/// Tasks that share one fit, from their records to their scores.
class SharedFit {
public:
    /// Makes or finds the records.
    SharedFit(const Plan& plan, std::span<const std::uint32_t> tasks, int threads);
    SharedFit(const SharedFit&) = delete;
    SharedFit& operator=(const SharedFit&) = delete;

    /// Before fit(), for a method that runs a program, or trains where a GPU is to be used.
    void lend(methods::Workplace workplace, Device device = {});

    /// Either fit(), or have trainee() trained and adopt() the outcome.
    void fit(Checkpoints* checkpoints = nullptr, std::function<void(double)> progress = {});
    [[nodiscard]] methods::Trainee trainee() const {
        return {&fitting_->fitted_events(), context_};
    }
    void adopt(const methods::TrainingOutcome& trained);

    /// For time that was spent elsewhere: in a bundle, or before a checkpoint.
    void add_fit_time(double seconds, std::size_t bundle_size = 1);

    void evaluate(const Task& task, store::Result& result);

    [[nodiscard]] const EventLog& events() const { return *events_; }
    /// Null for records without one.
    [[nodiscard]] const Truth* truth() const { return truth_; }
    /// After evaluate(): the same stages and pathway as `infer` would hand them over, with the
    /// model.
    [[nodiscard]] inference::Result outcome(const Task& task,
                                            const inference::Options& options) const;

private:
    /// The stages and their pathway, without a model.
    [[nodiscard]] inference::Result staging(const Task& task, const Pathway& pathway) const;
    [[nodiscard]] const inference::Fitting& labeller() const {
        return refitting_ ? *refitting_ : *fitting_;
    }
    void fit_in(const methods::Context& context);
    [[nodiscard]] std::vector<std::size_t> choose_held_out(double share, std::uint64_t seed) const;
    void cluster(std::uint32_t method);
    void describe_records(const Task& task, store::Result& result) const;
    void describe_fit(const Pathway& pathway, store::Result& result) const;
    void score_against_truth(const RunVariant& run, const Pathway& pathway,
                             store::Result& result) const;

    const Plan& plan_;
    const methods::Method& method_;
    std::size_t task_count_;
    methods::Context context_;
    synthetic::Dataset drawn_;
    const EventLog* events_ = nullptr;
    const Truth* truth_ = nullptr;
    std::vector<double> frequencies_;
    std::optional<inference::Fitting> fitting_;
    std::optional<inference::Fitting>
        refitting_;  ///< on all patients, where the first cannot label them
    double fit_seconds_ = 0;
    double own_fit_seconds_ = 0;  ///< with the records' making, without the rest of the bundle

    std::optional<std::uint32_t> clustered_for_;
    cluster::Clustering stages_;
    std::optional<double> likelihood_;
    double cluster_seconds_ = 0;
};

}  // namespace pathsweep::sweep
