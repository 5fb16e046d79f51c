#pragma once

#include <string>

#include "pathsweep/publish/automata.hpp"

namespace pathsweep::report {

[[nodiscard]] std::string states_csv(const publish::AutomataSummary& summary);
[[nodiscard]] std::string transitions_csv(const publish::AutomataSummary& summary);
[[nodiscard]] std::string automata_csv(const publish::AutomataSummary& summary);
[[nodiscard]] std::string groups_csv(const publish::AutomataSummary& summary);
[[nodiscard]] std::string bic_csv(const publish::AutomataSummary& summary);

}  // namespace pathsweep::report
