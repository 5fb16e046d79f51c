#include "pathsweep/baselines/redundancy.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "pathsweep/baselines/sequences.hpp"

namespace pathsweep::baselines {
namespace {

/// Real tables have a few slips, so a rule may fail on this share of the occasions that test it.
constexpr double kSlips = 0.02;
/// Pairs of variables are compared on about so many events, which bounds the cost of wide tables.
constexpr std::size_t kComparedEvents = 200'000;

/// Predicts a value from a key, by the value that last came with that key.
class Lookup {
public:
    explicit Lookup(const CategoricalVariable& keys) : last_(keys.vocabulary.size() + 1) {}

    void add(std::int32_t key, std::int32_t value) {
        std::optional<std::int32_t>& last = last_[key - kMissingCode];
        ++(last ? tested_ : untested_);
        errors_ += last && *last != value ? 1 : 0;
        last = value;
    }

    /// Keys that seldom recur, such as row numbers, would seem to determine anything.
    [[nodiscard]] bool holds(std::size_t occasions) const {
        return tested_ > untested_ && !has_failed(occasions);
    }

    [[nodiscard]] bool has_failed(std::size_t occasions) const {
        return errors_ > kSlips * occasions;
    }

private:
    std::vector<std::optional<std::int32_t>> last_;
    std::size_t tested_ = 0;
    std::size_t untested_ = 0;
    std::size_t errors_ = 0;
};

template <class Value>
bool is_constant_within_patients(const EventLog& events, const std::vector<Value>& values) {
    const auto differ = [](Value first, Value second) {
        return first != second && !(std::isnan(first) && std::isnan(second));
    };
    std::size_t followed = 0;
    std::size_t changing = 0;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        const auto first = values.begin() + events.offsets[patient];
        const auto end = values.begin() + events.offsets[patient + 1];
        followed += end - first > 1 ? 1 : 0;
        changing += std::adjacent_find(first, end, differ) != end ? 1 : 0;
    }
    return followed > 0 && changing <= kSlips * followed;
}

bool follows_from_last_value(const EventLog& events, const CategoricalVariable& variable) {
    // A fixed sequence of many values is a pathway. Two or three that go round are bookkeeping.
    Lookup lookup(variable);
    std::size_t returns = 0;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        const std::size_t first = events.offsets[patient];
        for (std::size_t event = first + 1; event < events.offsets[patient + 1]; ++event) {
            lookup.add(variable.codes[event - 1], variable.codes[event]);
            returns += variable.codes[event] == variable.codes[first] ? 1 : 0;
        }
    }
    return returns > events.patient_count() && lookup.holds(events.patient_count());
}

bool follows_from(const CategoricalVariable& variable, const CategoricalVariable& other) {
    Lookup lookup(other);
    // Slips are measured against the changes of value, so that a rare flag is not taken for one.
    std::size_t changes = 0;
    const std::vector<std::int32_t>& codes = variable.codes;
    const std::size_t stride = codes.size() / kComparedEvents + 1;
    for (std::size_t event = 0; event < codes.size(); event += stride) {
        lookup.add(other.codes[event], codes[event]);
        // Nearly all pairs of a wide table are unrelated, which their first events show.
        if (lookup.has_failed(codes.size() / stride + 1)) return false;
        changes += event > 0 && codes[event] != codes[event - stride] ? 1 : 0;
    }
    return lookup.holds(changes);
}

}  // namespace

std::vector<bool> redundant_variables(const EventLog& events) {
    const std::vector<CategoricalVariable>& coded = events.categorical;
    std::vector<bool> redundant(coded.size() + events.numeric.size());
    const auto is_redundant = [&](std::size_t index) {
        if (index >= coded.size())
            return is_constant_within_patients(events, events.numeric[index - coded.size()].values);
        if (is_constant_within_patients(events, coded[index].codes)) return true;
        if (index > 0 && follows_from_last_value(events, coded[index])) return true;
        for (std::size_t other = 0; other < coded.size(); ++other) {
            if (other != index && !redundant[other] && follows_from(coded[index], coded[other]))
                return true;
        }
        return false;
    };
    // From the last, so that of two equivalent variables the first stays.
    for (std::size_t kept = redundant.size(), index = kept; kept > 1 && index-- > 0;) {
        redundant[index] = is_redundant(index);
        kept -= redundant[index] ? 1 : 0;
    }
    return redundant;
}

Matrix codebook_without_redundancy(const EventLog& events) {
    const std::vector<bool> redundant = redundant_variables(events);
    const Matrix all = make_codebook(events);
    Matrix kept(0, all.columns);
    for (std::size_t token = 0; token < all.rows; ++token) {
        if (redundant[static_cast<std::size_t>(all(token, 0))]) continue;
        kept.values.insert(kept.values.end(), all.row(token).begin(), all.row(token).end());
        ++kept.rows;
    }
    return kept.rows > 0 ? kept : all;
}

}  // namespace pathsweep::baselines
