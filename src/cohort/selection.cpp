#include "pathsweep/cohort/selection.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "pathsweep/core/patient_counter.hpp"

namespace pathsweep::cohort {

Selection::Selection(std::vector<Episode> episodes, std::string everyone, std::string episode_name)
    : episodes_(std::move(episodes)),
      places_(episodes_.size()),
      attrition_{.episode_name = std::move(episode_name)} {
    std::iota(places_.begin(), places_.end(), 0);
    attrition_.left_out_at.resize(episodes_.empty() ? 0 : episodes_.back().patient + 1);
    count(std::move(everyone));
}

void Selection::keep(std::string description, const Rule& rule) {
    std::size_t kept = 0;
    for (std::size_t at = 0; at < episodes_.size(); ++at) {
        // count() takes this back for whoever has an episode left.
        attrition_.left_out_at[episodes_[at].patient] = attrition_.steps.size();
        if (!rule(places_[at], episodes_[at])) continue;
        episodes_[kept] = episodes_[at];
        places_[kept++] = places_[at];
    }
    episodes_.resize(kept);
    places_.resize(kept);
    count(std::move(description));
}

void Selection::adjust(const std::function<void(Episode&)>& change) {
    std::ranges::for_each(episodes_, change);
}

void Selection::count(std::string description) {
    PatientCounter patients;
    std::size_t events = 0;
    for (const Episode& episode : episodes_) {
        patients.add(episode.patient);
        events += episode.events.size();
        attrition_.left_out_at[episode.patient] = kNone;
    }
    attrition_.steps.push_back({std::move(description), patients.count, episodes_.size(), events});
}

}  // namespace pathsweep::cohort
