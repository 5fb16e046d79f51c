#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pathsweep/options/settings.hpp"

namespace pathsweep::options {

/// One declared key: what --help, task ids and a store's settings are made from.
struct Declaration {
    std::string key;
    std::string help;
    std::string allowed;  ///< "at least 1", "ward or kmeans"; may be empty
    Value value;          ///< as given, or the default
    Value default_value;
    bool affects_result = true;
    bool is_neutral = false;  ///< it gives the results of the releases that lacked this key
};

struct BinderState;

/// Narrows the values of the key that was just declared. A value outside is reported, and the
/// field keeps its default so that later checks see something sound.
class Option {
public:
    Option& at_least(double bound);
    Option& at_most(double bound);
    Option& above(double bound);
    Option& below(double bound);
    Option& one_of(const std::vector<std::string>& names);
    /// For keys such as a thread count, which must not change a task's identity.
    Option& no_effect_on_result();
    /// For a key that an earlier release lacked: the value that gives that release's results.
    /// Tasks with this value keep their ids and seeds. Write it as a literal and never change it,
    /// whatever becomes of the default.
    Option& neutral_at(const Value& value);

private:
    friend class Binder;
    Option(BinderState& state, std::function<void()> restore_default);
    Option& require(bool holds, const std::string& allowed);
    [[nodiscard]] double number() const;

    BinderState* state_;
    std::size_t index_;
    std::function<void()> restore_default_;
};

/// Reads users' settings into fields as they are declared, and gathers every problem.
/// A field's value on entry is its default, so a preset is read first and the rest after it.
class Binder {
public:
    explicit Binder(Settings given = {});

    /// The same binder, for keys under "`name`.".
    [[nodiscard]] Binder section(std::string_view name) const;

    /// T is bool, int, std::int64_t, double, std::string, std::filesystem::path, or a std::vector
    /// of int, double or std::string. One value stands for a list of one. A Value takes any.
    /// A relative path in a job file starts from that file's folder.
    template <class T>
    Option add(std::string_view key, T& field, std::string_view help);

    template <class Enum>
    Option add_choice(std::string_view key, Enum& field,
                      std::initializer_list<std::pair<std::string_view, Enum>> choices,
                      std::string_view help) {
        std::vector<std::string> names;
        std::string chosen;
        for (const auto& [name, choice] : choices) {
            names.emplace_back(name);
            if (choice == field) chosen = name;
        }
        add(key, chosen, help).one_of(names);
        for (const auto& [name, choice] : choices) {
            if (name == chosen) field = choice;
        }
        return {*state_, [] {}};
    }

    /// What the user gave for the key, or null.
    [[nodiscard]] const Setting* given(std::string_view key) const;

    /// The keys that the user gave in this section, without its name, for keys of their own choice.
    [[nodiscard]] std::vector<std::string> given_keys() const;

    /// Reports a value that is impossible beside the others.
    void reject(std::string_view key, std::string cause, std::string remedy);

    /// Throws one InputError with every problem, keys that nothing declared among them.
    void finish() const;

    /// Of all sections, in the order declared.
    [[nodiscard]] const std::vector<Declaration>& declarations() const;

private:
    std::shared_ptr<BinderState> state_;
    std::string prefix_;
};

/// The candidate that takes the fewest edits to reach, or "" when none is close.
[[nodiscard]] std::string closest_name(std::string_view name,
                                       const std::vector<std::string>& candidates);

}  // namespace pathsweep::options
