#include "pathsweep/options/binder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "options/conversion.hpp"
#include "pathsweep/core/error.hpp"

namespace pathsweep::options {

struct BinderState {
    Settings given;
    std::vector<Declaration> declarations;
    std::vector<Problem> problems;

    [[nodiscard]] std::string place_of(const std::string& key) const {
        const auto found = given.find(key);
        return found == given.end() ? key : found->second.place + ": " + key;
    }
};

namespace {

std::size_t edit_distance(std::string_view first, std::string_view second) {
    std::vector<std::size_t> costs(second.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const char letter : first) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t index = 0; index < second.size(); ++index) {
            const std::size_t replaced = diagonal + (letter == second[index] ? 0 : 1);
            diagonal = costs[index + 1];
            costs[index + 1] = std::min({replaced, diagonal + 1, costs[index] + 1});
        }
    }
    return costs.back();
}

std::string remedy_for_unknown(const std::string& key, const std::vector<std::string>& known) {
    if (const std::string closest = closest_name(key, known); !closest.empty()) {
        return fmt::format("did you mean {}?", closest);
    }
    const std::string section = key.substr(0, key.find('.') + 1);
    std::vector<std::string> siblings = known;
    std::erase_if(siblings, [&](const std::string& name) { return !name.starts_with(section); });
    if (known.empty()) return "remove it";
    return fmt::format("remove it, or use one of {}",
                       fmt::join(siblings.empty() ? known : siblings, ", "));
}

}  // namespace

std::string closest_name(std::string_view name, const std::vector<std::string>& candidates) {
    std::string closest;
    std::size_t fewest_edits = std::min<std::size_t>(3, name.size() / 2 + 1);
    for (const std::string& candidate : candidates) {
        if (const std::size_t edits = edit_distance(name, candidate); edits < fewest_edits) {
            fewest_edits = edits;
            closest = candidate;
        }
    }
    return closest;
}

Option::Option(BinderState& state, std::function<void()> restore_default)
    : state_(&state),
      index_(state.declarations.size() - 1),
      restore_default_(std::move(restore_default)) {}

Option& Option::require(bool holds, const std::string& allowed) {
    Declaration& declared = state_->declarations[index_];
    declared.allowed += (declared.allowed.empty() ? "" : ", ") + allowed;
    // A default outside the range stands for "not set", so only given values are checked.
    if (!holds && state_->given.contains(declared.key)) {
        state_->problems.push_back({state_->place_of(declared.key),
                                    fmt::format("{} is not allowed", to_toml(declared.value)),
                                    "it must be " + allowed});
        state_->given.erase(declared.key);
        declared.value = declared.default_value;
        restore_default_();
    }
    return *this;
}

double Option::number() const { return to_number(state_->declarations[index_].value).value(); }

Option& Option::at_least(double bound) {
    return require(number() >= bound, fmt::format("at least {}", bound));
}

Option& Option::at_most(double bound) {
    return require(number() <= bound, fmt::format("at most {}", bound));
}

Option& Option::above(double bound) {
    return require(number() > bound, fmt::format("above {}", bound));
}

Option& Option::below(double bound) {
    return require(number() < bound, fmt::format("below {}", bound));
}

Option& Option::one_of(const std::vector<std::string>& names) {
    const std::string chosen = to_text(state_->declarations[index_].value);
    return require(std::ranges::find(names, chosen) != names.end(),
                   fmt::format("one of {}", fmt::join(names, ", ")));
}

Option& Option::no_effect_on_result() {
    state_->declarations[index_].affects_result = false;
    return *this;
}

Option& Option::neutral_at(const Value& value) {
    Declaration& declared = state_->declarations[index_];
    declared.is_neutral = to_toml(declared.value) == to_toml(value);  // so 0 stands for 0.0 too
    return *this;
}

Binder::Binder(Settings given) : state_(std::make_shared<BinderState>()) {
    state_->given = std::move(given);
}

Binder Binder::section(std::string_view name) const {
    Binder inner = *this;
    inner.prefix_.append(name).push_back('.');
    return inner;
}

template <class T>
Option Binder::add(std::string_view key, T& field, std::string_view help) {
    const T default_field = field;
    const std::string full_key = prefix_ + std::string(key);
    if (const Setting* setting = given(key)) {
        if (std::optional<T> converted = convert<T>(*setting)) {
            field = std::move(*converted);
        } else {
            reject(key, fmt::format("{} is the wrong kind of value", to_toml(setting->value)),
                   "it must be " + expected_form<T>());
            state_->given.erase(full_key);
        }
    }
    state_->declarations.push_back({.key = full_key,
                                    .help = std::string(help),
                                    .value = to_value(field),
                                    .default_value = to_value(default_field)});
    return {*state_, [&field, default_field] { field = default_field; }};
}

template Option Binder::add(std::string_view, Value&, std::string_view);
template Option Binder::add(std::string_view, bool&, std::string_view);
template Option Binder::add(std::string_view, int&, std::string_view);
template Option Binder::add(std::string_view, std::int64_t&, std::string_view);
template Option Binder::add(std::string_view, double&, std::string_view);
template Option Binder::add(std::string_view, std::string&, std::string_view);
template Option Binder::add(std::string_view, std::filesystem::path&, std::string_view);
template Option Binder::add(std::string_view, std::vector<int>&, std::string_view);
template Option Binder::add(std::string_view, std::vector<double>&, std::string_view);
template Option Binder::add(std::string_view, std::vector<std::string>&, std::string_view);

const Setting* Binder::given(std::string_view key) const {
    const auto found = state_->given.find(prefix_ + std::string(key));
    return found == state_->given.end() ? nullptr : &found->second;
}

std::vector<std::string> Binder::given_keys() const {
    std::vector<std::string> keys;
    for (const auto& [key, setting] : state_->given) {
        if (key.starts_with(prefix_)) keys.push_back(key.substr(prefix_.size()));
    }
    return keys;
}

void Binder::reject(std::string_view key, std::string cause, std::string remedy) {
    state_->problems.push_back(
        {state_->place_of(prefix_ + std::string(key)), std::move(cause), std::move(remedy)});
}

void Binder::finish() const {
    std::vector<std::string> known;
    known.reserve(state_->declarations.size());
    for (const Declaration& declared : state_->declarations) known.push_back(declared.key);
    std::vector<Problem> problems = state_->problems;
    for (const auto& [key, setting] : state_->given) {
        if (std::ranges::find(known, key) != known.end()) continue;
        problems.push_back({state_->place_of(key),
                            fmt::format("unknown key (set to {})", to_toml(setting.value)),
                            remedy_for_unknown(key, known)});
    }
    if (!problems.empty()) throw InputError(std::move(problems));
}

const std::vector<Declaration>& Binder::declarations() const { return state_->declarations; }

}  // namespace pathsweep::options
