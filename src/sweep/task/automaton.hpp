#pragma once

#include <string_view>

#include "pathsweep/store/result.hpp"
#include "sweep/plan/plan.hpp"

// The method `automaton`. It is planned like any other, but gives no stages and has its own scores.
namespace pathsweep::sweep {

/// Binds a method of the catalogue, or an automaton, as the section's "name" says.
void bind_variant(options::Binder& method, MethodVariant& variant,
                  std::string_view default_name = {});

/// From records to scores.
void run_automaton(const Plan& plan, const Task& task, int threads, store::Result& result);

}  // namespace pathsweep::sweep
