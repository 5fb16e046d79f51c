#include "segment/steps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "pathsweep/core/random.hpp"

namespace pathsweep::segment {
namespace {

/// Fine enough to tell weekly visits from three-weekly ones. The classes span seconds to weeks.
constexpr float kGapRatio = 2.5F;

/// Writes records step by step.
class Writer {
public:
    explicit Writer(const std::vector<std::size_t>& first_tokens, std::size_t cutoff)
        : steps_{.first_tokens = first_tokens, .cutoff = cutoff}, term_end_(first_tokens.back()) {
        for (std::int32_t variable = 0; variable + 1 < std::ssize(first_tokens); ++variable) {
            variable_of_.resize(first_tokens[variable + 1], variable);
        }
    }

    [[nodiscard]] const Steps& steps() const { return steps_; }
    [[nodiscard]] std::size_t length() const { return steps_.size() - steps_.first_steps.back(); }

    void add_entry(std::int32_t token, float weight) {
        if (term_end_[token] <= steps_.first_terms.back()) {
            steps_.terms.push_back({token, variable_of_[token]});
            term_end_[token] = steps_.terms.size();
        }
        const std::int32_t term = term_end_[token] - 1 - steps_.first_terms.back();
        steps_.entries.push_back({token, term, weight});
    }

    void end_step(const Step& step) {
        steps_.first_entries.push_back(steps_.entries.size());
        steps_.about.push_back(step);
    }

    void end_record() {
        steps_.first_steps.push_back(steps_.size());
        steps_.first_terms.push_back(steps_.terms.size());
    }

    Steps finish() && { return std::move(steps_); }

private:
    Steps steps_;
    std::vector<std::int32_t> variable_of_;
    std::vector<std::size_t> term_end_;  ///< one past each token's latest term
};

std::vector<std::size_t> first_tokens_of(const Codebook& codebook) {
    std::vector<std::size_t> first_tokens{0};
    for (std::size_t token = 1; token <= codebook.size(); ++token) {
        if (token == codebook.size() || codebook[token].column != codebook[token - 1].column ||
            codebook[token].owner != codebook[token - 1].owner) {
            first_tokens.push_back(token);
        }
    }
    return first_tokens;
}

std::uint8_t class_of_gap(float gap, float usual_gap) {
    constexpr float kMiddle = kGapClasses / 2.0F;
    if (usual_gap <= 0 || gap == usual_gap || gap <= 0) return kMiddle;
    const float place = std::round(std::log(gap / usual_gap) / std::log(kGapRatio)) + kMiddle;
    return std::fmin(std::fmax(place, 0.F), kGapClasses - 1.F);
}

/// Codes of one time are far from independent: a panel of 30 tests is one decision. So each code
/// counts once, and n tokens of a column weigh as much as the fourth root of n. `tokens` ascend.
void write_step(const Reading& reading, std::span<const std::int32_t> tokens, Step step,
                Writer& writer) {
    const float weight =
        reading.stride == kWholeRuns ? reading.run_weight * std::sqrt(float(step.visits)) : 1;
    for (auto first = tokens.begin(); first != tokens.end();) {
        const auto last = std::find_if(first + 1, tokens.end(), [&](std::int32_t token) {
            return reading.codebook[token].column != reading.codebook[*first].column;
        });
        const float count = last - first;
        const float share = count == 1 ? 1 : std::pow(count, -0.75F);
        for (; first != last; ++first) writer.add_entry(*first, weight * share);
    }
    step.gap_class = class_of_gap(step.gap, reading.usual_gap);
    step.repeats = step.repeats && writer.length() > 0;
    writer.end_step(step);
}

}  // namespace

double Steps::weight() const {
    double sum = 0;
    for (const Entry& entry : entries) sum += entry.weight;
    return sum;
}

Steps make_steps(const EventLog& events, const Reading& reading,
                 std::span<const std::size_t> patients) {
    const Encoder encoder(events, reading.codebook);
    Writer writer(first_tokens_of(reading.codebook), reading.cutoff);
    std::vector<std::int32_t> tokens;
    std::vector<std::int32_t> step_tokens;
    for (const std::size_t patient : patients) {
        Step step{.visits = 0};
        for (const auto [first, end] : events.visits(patient)) {
            tokens.clear();
            for (std::size_t event = first; event < end; ++event)
                encoder.append(patient, event, tokens);
            if (end - first > 1) {
                std::ranges::sort(tokens);
                tokens.erase(std::ranges::unique(tokens).begin(), tokens.end());
            }
            const bool is_first = step.visits == 0;
            const bool repeats = !is_first && tokens == step_tokens;
            if (repeats && step.visits < reading.stride) {
                step.end_event = end;
                ++step.visits;
                continue;
            }
            if (!is_first) write_step(reading, step_tokens, step, writer);
            if (writer.length() == kLongestRecord) writer.end_record();
            const double gap = is_first ? 0 : events.times[first] - events.times[first - 1];
            step = {.first_event = first,
                    .end_event = end,
                    .gap = static_cast<float>(gap),
                    .repeats = repeats && !tokens.empty()};
            std::swap(tokens, step_tokens);
        }
        write_step(reading, step_tokens, step, writer);
        writer.end_record();
    }
    return std::move(writer).finish();
}

Steps sample_records(const Steps& all, std::size_t most_steps, std::size_t most_entries,
                     std::uint64_t seed) {
    if (all.size() <= most_steps && all.entries.size() <= most_entries) return all;
    std::vector<std::size_t> order(all.records());
    std::iota(order.begin(), order.end(), 0);
    Random(seed).shuffle(order);
    Writer writer(all.first_tokens, all.cutoff);
    for (const std::size_t record : order) {
        if (writer.steps().size() >= most_steps || writer.steps().entries.size() >= most_entries)
            break;
        for (auto step = all.first_steps[record]; step < all.first_steps[record + 1]; ++step) {
            for (const Entry& entry : all[step]) writer.add_entry(entry.token, entry.weight);
            writer.end_step(all.about[step]);
        }
        writer.end_record();
    }
    return std::move(writer).finish();
}

}  // namespace pathsweep::segment
