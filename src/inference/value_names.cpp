#include "inference/value_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace pathsweep::inference {
namespace {

/// Two stages have the same codes if their distributions overlap by this much.
constexpr double kSameCodes = 0.8;
/// In standard deviations of the code's values, between the means of two stages.
constexpr double kClearDifference = 0.8;

/// By stage, then by main code.
template <class Cell>
using Table = std::vector<std::vector<Cell>>;

struct Values {
    double count = 0;
    double sum = 0;
    double squares = 0;
    std::size_t patients = 0;
    std::size_t last_patient = -1;

    [[nodiscard]] double mean() const { return sum / count; }
};

Table<double> code_shares(const CategoricalVariable& main, const Result& result) {
    Table<double> shares(result.pathway.stage_count, std::vector<double>(main.vocabulary.size()));
    for (std::size_t event = 0; event < main.codes.size(); ++event) {
        if (main.codes[event] != kMissingCode) ++shares[result.stages[event]][main.codes[event]];
    }
    for (std::vector<double>& row : shares) {
        const double total = std::max(std::reduce(row.begin(), row.end()), 1.0);
        for (double& share : row) share /= total;
    }
    return shares;
}

Table<Values> add_up(const EventLog& events, const NumericVariable& variable,
                     const Result& result) {
    const CategoricalVariable& main = events.categorical[0];
    Table<Values> table(result.pathway.stage_count, std::vector<Values>(main.vocabulary.size()));
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        for (auto event = events.offsets[patient]; event < events.offsets[patient + 1]; ++event) {
            const double value = variable.values[event];
            if (std::isnan(value) || main.codes[event] == kMissingCode) continue;
            Values& cell = table[result.stages[event]][main.codes[event]];
            ++cell.count;
            cell.sum += value;
            cell.squares += value * value;
            cell.patients += std::exchange(cell.last_patient, patient) != patient ? 1 : 0;
        }
    }
    return table;
}

/// The first mean less the second, in standard deviations of all the values.
double difference(const Values& first, const Values& second) {
    if (first.count == 0 || second.count == 0) return 0;
    const double count = first.count + second.count;
    const double mean = (first.sum + second.sum) / count;
    const double variance = (first.squares + second.squares) / count - mean * mean;
    return variance > 1e-9 * mean * mean ? (first.mean() - second.mean()) / std::sqrt(variance) : 0;
}

/// The other stage whose codes are most like this one's, if they are much the same; otherwise -1.
int twin_of(const Table<double>& shares, int stage) {
    int twin = -1;
    double most = kSameCodes;
    for (int other = 0; other < std::ssize(shares); ++other) {
        const double overlap = std::transform_reduce(
            shares[stage].begin(), shares[stage].end(), shares[other].begin(), 0.0, std::plus(),
            [](double first, double second) { return std::min(first, second); });
        if (other == stage || overlap <= most) continue;
        twin = other;
        most = overlap;
    }
    return twin;
}

}  // namespace

void name_by_values(const EventLog& events, Result& result) {
    // Comparing all pairs of stages is for pathways that a person could read.
    constexpr int kMostStages = 50;
    const int stages = result.pathway.stage_count;
    if (events.numeric.empty() || events.categorical.empty() || stages > kMostStages) return;
    const CategoricalVariable& main = events.categorical[0];
    const Table<double> shares = code_shares(main, result);
    std::vector<int> twins(stages);
    for (int stage = 0; stage < stages; ++stage) twins[stage] = twin_of(shares, stage);

    std::vector<StageName> names(stages);
    std::vector<double> evidence(stages);
    for (const NumericVariable& variable : events.numeric) {
        const Table<Values> table = add_up(events, variable, result);
        for (int stage = 0; stage < stages; ++stage) {
            for (std::size_t code = 0; twins[stage] >= 0 && code < shares[stage].size(); ++code) {
                const Values& own = table[stage][code];
                const Values& other = table[twins[stage]][code];
                const double apart = difference(own, other);
                const double strength = apart * apart * std::min(own.count, other.count);
                if (std::abs(apart) < kClearDifference || strength <= evidence[stage]) continue;
                evidence[stage] = strength;
                names[stage] = {{fmt::format("{} {} ({})", apart > 0 ? "higher" : "lower",
                                             main.vocabulary[code], variable.name)},
                                own.patients};
            }
        }
    }
    result.names.resize(stages);
    for (int stage = 0; stage < stages; ++stage) {
        if (result.names[stage].codes.empty()) result.names[stage] = names[stage];
    }
}

}  // namespace pathsweep::inference
