#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pathsweep/cohort/cohort.hpp"
#include "pathsweep/inference/inference.hpp"
#include "pathsweep/records/events.hpp"
#include "pathsweep/sweep/sweep.hpp"

namespace pathsweep::sweep {

/// One task of a store, planned again from the job and the scripts that the store keeps.
class Rerun {
public:
    /// `task` is an id or its start. Of the request, `store`, `overrides`, `threads`, `device` and
    /// `say` are read. Throws an InputError if no job of the store gives that task any longer.
    Rerun(const Request& request, const std::string& task);
    ~Rerun();

    [[nodiscard]] const std::string& id() const;
    [[nodiscard]] const store::Job& job() const;
    [[nodiscard]] const std::string& method_name() const;
    /// All of the task's keys, defaults included.
    [[nodiscard]] const std::vector<options::Declaration>& settings() const;

    [[nodiscard]] bool has_real_records() const;
    [[nodiscard]] const records::Records& records() const;
    /// Without stages where there is none.
    /// The cohort of `records`, which are records() or a copy with other rows.
    [[nodiscard]] cohort::Cohort cohort_of(records::Records records) const;
    [[nodiscard]] const Truth& truth() const;

    struct Repeat {
        std::optional<inference::Result> result;  ///< an automaton has none
        store::Result scores;
        bool was_done = false;  ///< in the store; otherwise there is nothing to compare with
        /// How it differs from the stored result, in sentences. Empty if every bit agrees.
        std::vector<std::string> differences;
    };

    /// `log` gets all that a user's program prints. Throws what the method throws.
    [[nodiscard]] Repeat run(const Say& log) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace pathsweep::sweep
