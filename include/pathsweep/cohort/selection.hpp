#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "pathsweep/core/event_log.hpp"
#include "pathsweep/core/symbol.hpp"

namespace pathsweep::cohort {

/// What is left after one rule. The counts are exact, and so not fit to share.
struct AttritionStep {
    std::string kept;  ///< who passes it, as in "with an index code"
    std::size_t patients = 0;
    std::size_t episodes = 0;
    std::size_t events = 0;
};

struct Attrition {
    /// Such as "admissions". It is empty where a patient has one episode, and only patients count.
    std::string episode_name;
    std::vector<AttritionStep> steps;  ///< the first has everyone, and the last the cohort
    std::vector<Index> left_out_at;    ///< for each patient: a step, or kNone
};

/// Narrows episodes down rule by rule, and keeps the account. A patient is left for as long as one
/// of their episodes is.
class Selection {
public:
    /// Is given an episode's place among those that the selection began with. It may shorten the
    /// episode, and says whether that stays.
    using Rule = std::function<bool(std::size_t place, Episode& episode)>;

    /// `episodes` are ordered by patient. `everyone` describes them, as in "in the file".
    Selection(std::vector<Episode> episodes, std::string everyone, std::string episode_name = {});

    /// Adds a step to the attrition table.
    void keep(std::string description, const Rule& rule);
    /// For a change that leaves nobody out.
    void adjust(const std::function<void(Episode&)>& change);

    /// Those that are left, in order.
    [[nodiscard]] const std::vector<Episode>& episodes() const { return episodes_; }
    [[nodiscard]] const Attrition& attrition() const { return attrition_; }

private:
    void count(std::string description);

    std::vector<Episode> episodes_;
    std::vector<std::size_t> places_;
    Attrition attrition_;
};

}  // namespace pathsweep::cohort
