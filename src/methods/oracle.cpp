// The ceiling: each event's likeliest stage under the process that drew the records.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "methods/makers.hpp"
#include "pathsweep/baselines/sequences.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/synthetic/generator.hpp"

namespace pathsweep::methods {
namespace {

/// Stands for an impossible start, move, end or event, so that any record can be labelled.
constexpr float kLeast = 1e-30F;

std::string laws_name(std::size_t variable) { return "laws" + std::to_string(variable); }

/// The chance to leave after each event of a stay; the last holds for all later ones.
Matrix chances_to_leave(const synthetic::Model& generator) {
    const double mean = generator.clinic.stay - 1;
    Matrix leave(1, mean > 0 ? mean + 6 * std::sqrt(mean) + 4 : 1);
    leave(0, 0) = generator.clinic.stay == 0 ? generator.advance : 1;
    if (mean <= 0) return leave;
    // The Poisson law's tail over its term at each age, from the oldest age down.
    double tail = 1 / (1 - mean / leave.columns);
    for (std::size_t age = leave.columns; age-- > 0;) {
        leave(0, age) = 1 / tail;
        if (age > 0) tail = 1 + tail * mean / age;
    }
    return leave;
}

NamedMatrices describe(const synthetic::Model& generator) {
    const int stages = generator.pathway.stage_count;
    std::vector<int> successors(stages);
    for (const Edge& edge : generator.pathway.edges) ++successors[edge.from];
    // The further row and column are the start and the end of a record.
    Matrix moves(stages + 1, stages + 1);
    std::ranges::fill(moves.values, kLeast);
    for (const int stage : generator.starts) moves(stages, stage) = 1.0 / generator.starts.size();
    for (const Edge& edge : generator.pathway.edges)
        moves(edge.from, edge.to) = 1.0 / successors[edge.from];
    for (int stage = 0; stage < stages; ++stage) {
        if (successors[stage] == 0) moves(stage, stages) = 1;
    }
    const synthetic::Clinic& clinic = generator.clinic;
    Matrix settings(1, 4);
    settings.values = {float(clinic.background), float(clinic.personal), float(clinic.repeat),
                       float(generator.max_events)};
    NamedMatrices model{
        {"moves", moves}, {"leave", chances_to_leave(generator)}, {"settings", settings}};
    for (std::size_t variable = 0; variable < generator.emissions.size(); ++variable) {
        Matrix& laws = model[laws_name(variable)] = generator.emissions[variable];
        if (generator.noise.empty()) continue;
        const Matrix& noise = generator.noise[variable];
        laws.values.insert(laws.values.end(), noise.values.begin(), noise.values.end());
        laws.rows += noise.rows;
    }
    return model;
}

/// Forward-backward over (stage, age of the stay), for each kind that the patient may be.
class TruthDecoder {
public:
    TruthDecoder(const NamedMatrices& model, const EventLog& events)
        : events_(events),
          moves_(model.at("moves")),
          leave_(model.at("leave").values),
          stages_(moves_.rows - 1),
          background_(model.at("settings")(0, 0)),
          personal_(model.at("settings")(0, 1)),
          repeat_(model.at("settings")(0, 2)),
          max_events_(model.at("settings")(0, 3)) {
        while (laws_.size() < events.categorical.size() &&
               model.contains(laws_name(laws_.size()))) {
            laws_.push_back(&model.at(laws_name(laws_.size())));
        }
    }

    void label(std::size_t patient, Labels& labels) {
        first_ = events_.offsets[patient];
        length_ = events_.offsets[patient + 1] - first_;
        Matrix chances(length_, stages_);
        double most = -std::numeric_limits<double>::infinity();
        for (int kind = 0; kind < (personal_ > 0 ? synthetic::kPatientKinds : 1); ++kind) {
            emit(kind);
            const double log_likelihood = forward();
            if (log_likelihood > most) {
                for (float& chance : chances.values) chance *= std::exp(most - log_likelihood);
                most = log_likelihood;
            }
            backward(std::exp(log_likelihood - most), chances);
        }
        std::ranges::copy(baselines::strongest(chances), labels.begin() + first_);
    }

private:
    [[nodiscard]] double chance_under(std::size_t law, std::size_t event) const {
        double chance = 1;
        for (std::size_t variable = 0; variable < laws_.size(); ++variable) {
            const std::size_t code = events_.categorical[variable].codes[event];
            if (code < laws_[variable]->columns) chance *= (*laws_[variable])(law, code);
        }
        return chance;
    }

    void emit(int kind) {
        entering_.clear();
        staying_.clear();
        for (std::size_t event = first_; event < first_ + length_; ++event) {
            const bool same = event > first_ &&
                              std::ranges::all_of(events_.categorical, [&](const auto& variable) {
                                  return variable.codes[event] == variable.codes[event - 1];
                              });
            double noise = 1e-250;
            if (background_ > 0) noise += background_ * chance_under(stages_, event);
            if (personal_ > 0) noise += personal_ * chance_under(stages_ + 1 + kind, event);
            for (std::size_t stage = 0; stage < stages_; ++stage) {
                const double own = std::max(1 - background_ - personal_, 0.0);
                entering_.push_back(own * chance_under(stage, event) + noise);
                staying_.push_back((1 - repeat_) * entering_.back() + (same ? repeat_ : 0));
            }
        }
    }

    [[nodiscard]] std::size_t older(std::size_t age) const {
        return std::min(age + 1, leave_.size() - 1);
    }

    [[nodiscard]] double chance_to_end(std::size_t stage, std::size_t age) const {
        return length_ == max_events_ ? 1 : double{leave_[age]} * moves_(stage, stages_) + kLeast;
    }

    /// Leaves each event's states in forward_, summing to 1, and returns the log-likelihood.
    double forward() {
        const std::size_t ages = leave_.size();
        const std::size_t states = stages_ * ages;
        forward_.assign(length_ * states, 0);
        std::vector<double> leaving(stages_ + 1);
        leaving.back() = 1;
        double log_likelihood = 0;
        for (std::size_t step = 0; step < length_; ++step) {
            const std::span now(&forward_[step * states], states);
            for (std::size_t stage = 0; stage < stages_; ++stage) {
                for (std::size_t from = 0; from <= stages_; ++from) {
                    now[stage * ages] +=
                        leaving[from] * moves_(from, stage) * entering_[step * stages_ + stage];
                }
                for (std::size_t age = 0; step > 0 && age < ages; ++age) {
                    now[stage * ages + older(age)] +=
                        forward_[(step - 1) * states + stage * ages + age] * (1 - leave_[age]) *
                        staying_[step * stages_ + stage];
                }
            }
            log_likelihood += std::log(normalise(now));
            leaving.back() = 0;
            for (std::size_t stage = 0; stage < stages_; ++stage) {
                leaving[stage] = std::inner_product(leave_.begin(), leave_.end(),
                                                    &now[stage * ages], double{kLeast});
            }
        }
        double ending = 0;
        for (std::size_t state = 0; state < states; ++state) {
            ending += forward_[(length_ - 1) * states + state] *
                      chance_to_end(state / ages, state % ages);
        }
        return log_likelihood + std::log(ending);
    }

    void backward(double weight, Matrix& chances) {
        const std::size_t ages = leave_.size();
        const std::size_t states = stages_ * ages;
        std::vector<double> future(states);
        for (std::size_t state = 0; state < states; ++state)
            future[state] = chance_to_end(state / ages, state % ages);
        std::vector<double> earlier(states);
        for (std::size_t step = length_; step-- > 0; future.swap(earlier)) {
            normalise(future);
            const double* past = &forward_[step * states];
            const double total = std::inner_product(future.begin(), future.end(), past, 1e-300);
            for (std::size_t stage = 0; stage < stages_; ++stage) {
                double on_leaving = 0;
                for (std::size_t to = 0; to < stages_; ++to) {
                    on_leaving +=
                        moves_(stage, to) * entering_[step * stages_ + to] * future[to * ages];
                }
                for (std::size_t age = 0; age < ages; ++age) {
                    const std::size_t state = stage * ages + age;
                    chances(step, stage) += weight * past[state] * future[state] / total;
                    earlier[state] = (leave_[age] + kLeast) * on_leaving +
                                     (1 - leave_[age]) * staying_[step * stages_ + stage] *
                                         future[stage * ages + older(age)];
                }
            }
        }
    }

    static double normalise(std::span<double> values) {
        const double total = std::accumulate(values.begin(), values.end(), 1e-300);
        for (double& value : values) value /= total;
        return total;
    }

    const EventLog& events_;
    const Matrix& moves_;
    const std::vector<float>& leave_;
    std::size_t stages_;
    double background_;
    double personal_;
    double repeat_;
    std::size_t max_events_;
    std::vector<const Matrix*> laws_;

    std::size_t first_ = 0;
    std::size_t length_ = 0;
    std::vector<double> entering_;  ///< events x stages: the event's chance at the start of a stay
    std::vector<double> staying_;
    std::vector<double> forward_;
};

class Oracle final : public Method {
    Traits declare(options::Binder& /*method*/) override {
        return {.seconds = seconds_per_event(1e-6), .needs_generator = true};
    }

    [[nodiscard]] Fit fit(const EventLog& events, const Context& context) const override {
        if (context.generator == nullptr) {
            throw InputError("method.name", "oracle needs the generator that drew the records",
                             "use it in a sweep of synthetic data, or choose another method");
        }
        const NamedMatrices model = describe(*context.generator);
        return {.output = apply(model, events, context).output, .model = model};
    }

    [[nodiscard]] Fit apply(const NamedMatrices& model, const EventLog& events,
                            const Context& /*context*/) const override {
        TruthDecoder decoder(model, events);
        Labels labels(events.event_count());
        for (std::size_t patient = 0; patient < events.patient_count(); ++patient)
            decoder.label(patient, labels);
        return {std::move(labels)};
    }
};

}  // namespace

std::unique_ptr<Method> make_oracle() { return std::make_unique<Oracle>(); }

}  // namespace pathsweep::methods
