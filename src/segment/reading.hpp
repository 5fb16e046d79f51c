#pragma once

#include <optional>

#include "segment/steps.hpp"

// Chooses how to read a cohort's records.
namespace pathsweep::segment {

/// A reading, and some patients' records as it gives them.
struct Corpus {
    Reading reading;
    Steps steps;
};

/// A random share of the patients, ascending, or fewer where more would hardly sharpen a fit.
[[nodiscard]] std::vector<std::size_t> sample_patients(const EventLog& events, double share,
                                                       std::uint64_t seed);

/// Visit by visit, at the coarsest sampling rate that loses nothing of most runs of equal visits.
/// So writing every event several times changes no step.
[[nodiscard]] Corpus read_by_visit(const EventLog& events, std::span<const std::size_t> patients,
                                   bool reads_gaps);

/// Run by run, with weights that make a record count as so many independent `observations`. It
/// suits long records whose visits depend on each other in ways that the model leaves out. There is
/// none where records have fewer steps than that.
[[nodiscard]] std::optional<Corpus> read_by_run(const EventLog& events,
                                                std::span<const std::size_t> patients,
                                                const Corpus& by_visit, double observations);

}  // namespace pathsweep::segment
