#pragma once

#include <cstddef>
#include <filesystem>

#include "pathsweep/methods/method.hpp"

// The files that a user's program reads and writes (docs/adding-a-method.md).
namespace pathsweep::methods {

/// As Parquet if the path ends in .parquet, and otherwise as CSV. Patients are numbered.
void write_events_for_program(const std::filesystem::path& path, const EventLog& events);

/// Stages if `dimensions` is 0, and otherwise points. Throws an InputError.
[[nodiscard]] Output read_output_of_program(const std::filesystem::path& path, std::size_t events,
                                            int dimensions);

}  // namespace pathsweep::methods
